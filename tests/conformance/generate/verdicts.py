"""Adding `open` cases: files that must open, and files that must be refused."""

import re

import numpy as np

from tests.conformance.generate import SPEC, error
from tests.conformance.generate.specimens import HEAD, STREAMS, Stage, completed, file_of

TINY = 2.0**-126  # the least single that no processor takes for 0
LARGEST = float(np.finfo("f").max)
MAX_WORD = 2**30 - 1


def reply_for(parts):
    """A row's width, the classes and no unknown label, for a file with `specimens.labels`."""
    stages = [part for part in parts if isinstance(part, Stage)]
    first, last = stages[0], stages[-1]
    width = first.m if first.kind in STREAMS else first.d
    return [width, list(range(last.m)) if last.kind == HEAD else [], None]


class Verdicts:
    """`what` describes a file in a few words, from which the case also takes its name."""

    def __init__(self, suite, rule=None):
        self.suite = suite
        self.rule = rule  # for all its cases, in place of F2 to F4

    def opens(self, what, *parts, reply=None):
        self._add(what, "F2", f"refusing {what}", file_of(*parts), reply or reply_for(parts))

    def refuses(self, what, *parts, rule="F4", version=None):
        self.refuses_bytes(what, file_of(*parts, version=version), rule)

    def refuses_bytes(self, what, data, rule="F3"):
        self._add(what, rule, f"accepting {what}", data, error("file"))

    def _add(self, what, rule, catches, data, expect):
        name = re.sub(r"[^\w.+-]+", "-", re.sub(r"^an? |'", "", what)).strip("-")
        self.suite.add("open", name, self.rule or rule, catches, SPEC, [data], expect)


class Kind(Verdicts):
    """The cases of one kind of stage or feature. `build` is its function in specimens.py."""

    def __init__(self, suite, noun, build):
        super().__init__(suite)
        self.noun = noun
        self.build = build

    def judge(self, detail, stage, is_sound):
        add = self.opens if is_sound else self.refuses
        add(f"{self.noun} with {detail}", *completed(stage))

    def size(self, name, inside=(), outside=(), **others):
        """Values of one size on each side of its limits, beside these other sizes."""
        for value in [*inside, *outside]:
            sizes = {name: value, **others}
            self.judge(listed(sizes), self.build(**sizes), value in inside)

    def flag(self, name, **others):
        self.size(name, [1], [2], **others)

    def values(self, name, inside=(), outside=(), **sizes):
        """An array that is full of a sound value, or has a bad one at one of its ends."""
        stage = self.build(**sizes)
        for value in inside:
            self.judge(listed({name: value, **sizes}), stage.holding(**{name: value}), True)
        for at in sorted({0, len(stage.arrays[name]) - 1}):
            self.item(name, at, (), outside, **sizes)

    def item(self, name, at, inside=(), outside=(), **sizes):
        """Values for one place in an array."""
        stage = self.build(**sizes)
        place = name if len(stage.arrays[name]) == 1 else f"{name}[{at}]"
        for value in [*inside, *outside]:
            changed = stage.holding(at, **{name: value})
            self.judge(listed({place: value, **sizes}), changed, value in inside)

    def positive(self, name):
        self.values(name, [TINY], [0.0, -1.0])

    def basics(self, counts_its_sizes=True):
        """The checks that all kinds share."""
        stage = self.build()
        self.judge("nothing amiss", stage, True)
        if counts_its_sizes:
            self.judge("a spare size", stage._replace(sizes=[*stage.sizes, 0]), False)
        if counts_its_sizes and len(stage.sizes) > 2:
            self.judge("a size too few", stage._replace(sizes=stage.sizes[:-1]), False)
        reals = [name for name, own in stage.arrays.items() if own.dtype.kind == "f"]
        for name in reals:
            self.item(name, 0, outside=[np.inf])
            self.item(name, len(stage.arrays[name]) - 1, outside=[np.nan])
        if self.suite.profile:
            what = f"{self.noun} in a file of version 1"
            self.refuses(what, *completed(stage), rule="F3", version=1)


def listed(values):
    return ", ".join(f"{name} {shown(value)}" for name, value in values.items())


def shown(value):
    if isinstance(value, list):
        return f"of {len(value)} layers" if len(value) > 3 else str(value)
    return f"{value:.8g}" if isinstance(value, float) else str(value)
