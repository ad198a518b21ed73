"""The profile `listening-3`: U1 to U3."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from tests.conformance.generate import HAND, SPEC, integers, specimens, within
from tests.conformance.generate.files import head, rounding, stage
from tests.conformance.generate.integer_signals import band_sums
from tests.conformance.generate.specimens import array, file_of, given, made
from tests.conformance.generate.verdicts import Kind

ROOM = 2**25 - 1


class Listening(NamedTuple):
    """Its sizes in the file's order, and then its arrays."""

    rate: int = 8000
    size: int = 8
    width: int = 8
    frames: int = 3
    stride: int = 1
    depth: int = 96
    averaged: int = 1
    pause: int = 2
    background: int = 0
    edges: tuple = (1, 3, 5)
    threshold: float = 0.5

    def stage(self, d=1, m=None):
        m = given(m, max(self.frames, 1) * (len(self.edges) - 1))
        edges = array("H", len(self.edges), self.edges)
        return made(14, [d, m, *self[:9]], edges=edges, threshold=array("f", 1, self.threshold))

    def levels(self, frame):
        """U1."""
        heights = [Fraction(x) - Fraction(min(frame)) for x in frame.tolist()]
        e = max(e for e in range(-120, 65) if max(heights) * Fraction(2) ** e <= 65535)
        sums = band_sums(self.size, self.edges, [h * Fraction(2) ** e for h in heights], 65535)
        bits = [(P + 1).bit_length() - 1 for P in sums]
        return [16 * (64 - e) + 8 * b + 8 * (P + 1) // 2**b - 8 for P, b in zip(sums, bits)]

    def rows(self, samples):
        """U2, by the sample that completes each."""
        levels, rows = [[0] * (len(self.edges) - 1)] * self.frames, {}
        for count in range(1, len(samples) // self.width + 1):
            levels.append(self.levels(samples[(count - 1) * self.width : count * self.width]))
            if count % self.stride == 0:
                window = np.array(levels[-self.frames :])
                heights = np.maximum(window - (window.max() - self.depth), 0)
                rows[count * self.width - 1] = (heights - heights.sum(0) // self.frames).ravel()
        return rows

    def reports(self, outputs, unit=1):
        """U3: the class that each window reports, or None."""
        outputs = np.c_[np.zeros(len(outputs)), outputs] if outputs.shape[1] == 1 else outputs
        margins = outputs - outputs[:, [self.background]]
        found, rising, rest, last = [None] * len(outputs), None, self.pause, None
        for at in range(self.averaged - 1, len(outputs)):
            scores = margins[at + 1 - self.averaged : at + 1].sum(0).astype(float)
            scores[self.background] = -np.inf
            best, top = int(scores.argmax()), scores.max()
            if rising is not None:
                found[at], rising = (None, best) if top > last else (rising, None)
            elif top > self.averaged * self.threshold / unit:
                rising, rest = best if rest >= self.pause else None, 0
            else:
                rest += 1
            last = top
        return found


def linear(weights, in_bytes=False, bias=0):
    m, d = np.shape(weights)
    if in_bytes:
        return stage(24, [d, m], "biihf", weights, np.resize(bias, m), [], [], [0.25])
    return stage(16, [d, m], "f", np.c_[weights, np.resize(bias, m)])


def specimen(d=1, m=None, **sizes):
    return Listening(**sizes).stage(d, m)


class Listeners(Kind):
    """A listening stage is never alone."""

    def judge(self, detail, own, is_sound):
        parts = own, specimens.linear(max(own.m, 1), 1), specimens.head(m=2), specimens.labels(2)
        (self.opens if is_sound else self.refuses)(f"{self.noun} with {detail}", *parts)


def add_limits(suite):
    kind, own = Listeners(suite, "listening", specimen), specimen()
    kind.basics()
    kind.size("d", outside=[2])
    kind.size("m", outside=[7])
    kind.size("rate", [1], [0])
    kind.size("size", [4], [2, 6], width=3, edges=(1, 2))
    kind.size("size", [4096], width=4096)
    kind.size("size", outside=[8192], width=8192)
    kind.size("width", [5], [4, 9])
    kind.size("frames", [1, 255], [0, 256])
    kind.size("stride", [3], [0, 4])
    kind.size("depth", [1, 127], [0, 128])
    kind.size("averaged", [16], [0, 17])
    kind.size("pause", [0])
    kind.size("background", [1], [2])
    for count in (255, 256):
        wide = specimen(size=512, width=512, edges=range(1, count + 2))
        kind.judge(f"{count} bands", wide, count == 255)
    kind.item("edges", 0, [2], [0, 3])
    kind.item("edges", 2, [4], [3, 6])
    model, words = linear([[1] * 6]), head(1, [0, 1])
    kind.refuses("listening with no model", own)
    kind.refuses("listening with no head", own, model)
    kind.refuses("listening with a transform", own, rounding(6), model, *words)
    kind.refuses("listening with trees", own, specimens.trees(6, 1, mixed=0), *words)
    kind.refuses("listening with one class", own, model, *head(1, [0]))
    kind.refuses("listening with pairs", own, model, *head(1, [0, 1], rule=1))
    kind.refuses("listening in a file of version 2", own, model, *words, rule="F3", version=2)
    fits, passes = (linear([[0] * 6], True, ROOM + more) for more in (0, 1))
    kind.opens("listening with the largest sum", own, fits, *words, reply=[6, [0, 1], None])
    kind.refuses("listening with too large a sum", own, passes, *words)


def sound(seed, width, *sizes):
    """A frame of noise for each size."""
    frames = [integers(seed + k, -size, size, width) for k, size in enumerate(sizes)]
    return np.concatenate(frames).astype(float)


def add_windows(suite):
    usual, mixed = Listening(), sound(0, 8, 900, 30000, 2, 0, 0, 0, 0, 40, 500)
    padded = Listening(size=32, width=21, edges=(2, 3, 9, 17))
    for name, rule, catches, own, samples in (
        ("mixed", "U1", "a quiet frame's gain left in its levels", usual, mixed),
        ("padded", "U1", "a frame as wide as its transform", padded, sound(1, 21, 9, 800, 70, 5)),
        ("small", "U1", "samples rounded before they are doubled", usual, mixed / 2**15),
        ("tiny", "U1", "over 64 doublings", usual, mixed / 2**60),
        ("large", "U1", "samples that are never halved", usual, mixed * 37),
        ("shallow", "U2", "a window with no floor", usual._replace(depth=20), mixed),
        ("stride", "U2", "a row for each frame", usual._replace(frames=4, stride=3), mixed),
    ):
        rows, m = own.rows(samples), own.stage().m
        file = file_of(own.stage(), linear([[0] * m]), *head(1, [0, 1]))
        expected = [within(rows[k], 0) if k in rows else None for k in range(len(samples))]
        suite.add(
            "stream", f"listening-{name}", rule, catches, SPEC, [file, samples[:, None]], expected
        )


def add_words(suite):
    usual = Listening(size=4, width=4, edges=(1, 2, 3), threshold=40)
    samples = sound(7, 4, *(2 ** integers(0, 1, 10, 90)).tolist())
    for name, catches, own, k, in_bytes in (
        ("first", "the word taken for the background", usual, 2, False),
        ("second", "an output that keeps its sign", usual._replace(background=1), 2, False),
        ("averaged", "a sum judged as a mean", usual._replace(averaged=3, threshold=9), 2, False),
        ("no-pause", "a word reported before its peak", usual._replace(pause=0), 2, False),
        ("long-pause", "a word reported again", usual._replace(pause=5), 2, False),
        (
            "several",
            "the word that first passed",
            usual._replace(background=2, averaged=2),
            4,
            False,
        ),
        ("bytes", "a threshold without the unit", usual._replace(threshold=9.875), 2, True),
        ("bytes-several", "a margin that is an output", usual._replace(threshold=11), 3, True),
    ):
        rows, weights = own.rows(samples), integers(k, -2, 2, 1 if k == 2 else k, 6)
        outputs = np.array(list(rows.values())) @ weights.T
        reports = dict(zip(rows, own.reports(outputs, 0.25 if in_bytes else 1)))
        assert sum(c is not None for c in reports.values()) > 1, name
        file = file_of(own.stage(), linear(weights, in_bytes), *head(len(weights), [*range(k)]))
        expected = [reports.get(at) for at in range(len(samples))]
        suite.add("listen", name, "U3", catches, SPEC, [file, samples[:, None]], expected)
    assert usual._replace(threshold=2).reports(np.c_[[1, 3, 5, 4, 1, 3, 1, 1, 3, 3]]) == [
        1 if at in (3, 9) else None for at in range(10)
    ]
    for name, catches, bias, in_bytes, word in (
        ("at-threshold", "a score that equals the threshold taken", 40, False, None),
        ("at-threshold-bytes", "a sum that equals the threshold taken", 160, True, None),
        ("tie", "a tie that goes to the higher class", 161, True, 1),
    ):
        model = linear(np.zeros((3, 6)), in_bytes, np.array([0, bias, bias]))
        args = [file_of(usual.stage(), model, *head(3, [0, 1, 2])), np.zeros((12, 1))]
        suite.add("listen", name, "U3", catches, HAND, args, [None] * 7 + [word] + [None] * 4)


def add_cases(suite):
    for add in (add_limits, add_windows, add_words):
        add(suite.of("listening-3"))
