"""The profile `signals-3`: W10 to W12."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from tests.conformance.generate import HAND, SPEC, integers, specimens, stream_limits
from tests.conformance.generate.specimens import array, file_of
from tests.conformance.generate.streams import MAX_REST, Stats, as_series, expected_row
from tests.conformance.generate.verdicts import TINY, Kind


def specimen(
    d=2, m=None, length=40, hop=2, lead=3, tail=4, pause=5, margin=12, mends=1, **features
):
    features = {"magnitude": 0, "features": None, **features}
    own = specimens.stream(9, d, m, [length, hop, lead, tail, pause, margin, mends], **features)
    cells = {"shortest": array("H", 37), "longest": array("H", 37)}
    return own._replace(arrays={**own.arrays, "level": array("f", d, 0.5), **cells})


class Adaptive(NamedTuple):
    """`cells` has the shortest and longest of each cell that is not empty."""

    levels: tuple = (20,)
    cells: dict = {}  # noqa: RUF012
    length: int = 60
    hop: int = 2
    lead: int = 8
    tail: int = 10
    pause: int = 8
    margin: int = 12
    mends: int = 1

    def file(self):
        d = len(self.levels)
        own = specimen(d, None, *self[2:], features=[specimens.stats(d)]).holding(level=self.levels)
        for cell, (shortest, longest) in self.cells.items():
            own = own.holding(cell, shortest=shortest, longest=longest)
        return file_of(own)

    def mend(self, series):
        s = min(4 * self.hop, 64)
        for x in series.T if self.mends else ():
            for first in range(0, len(x), s):
                around, own = np.sort(x[max(first - s // 2, 0) : first + s + s // 2]), x[first:][:s]
                if len(around) >= 5:
                    low, high = around[1], around[-2]
                    own[own > high + 2 * (high - low)] = high
                    own[own < low - 2 * (high - low)] = low
        return series

    def knows(self, series):
        ranges, hop, levels = np.ptp(series, axis=0), self.hop, np.array(self.levels)
        strengths = (ranges > levels) * ranges / np.where(levels, levels, 1)
        if not strengths.any():
            return 1
        c, start, end = strengths.argmax(), series[:hop].mean(axis=0), series[-hop:].mean(axis=0)
        weights, x = np.minimum(2 * strengths / strengths[c], 1), series[:, c]
        shift, lean = (
            min(int(max(6 * weights * abs(own) / np.where(ranges, ranges, 1))), 5)
            for own in (end - start, series.max(axis=0) + series.min(axis=0) - 2 * start)
        )
        swings = np.array([np.ptp(x[k : k + hop + 1]) for k in range(0, len(x), hop)])
        duration = sum(5 * swings >= swings.max())
        return int(
            any(
                max(abs(cell // 6 - shift), abs(cell % 6 - lean)) <= 2
                and (2 * shortest + 1) // 3 <= duration <= 3 * longest
                for cell, (shortest, longest) in self.cells.items()
                if cell < 36
            )
        )

    def moves(self, recent, floors, is_open, has_paused):
        """It also changes the floors."""
        moving = []
        for c, x in enumerate(np.sort(recent, axis=0).T):
            inner = x[-2] - x[1] if len(x) >= 4 else 0
            swing = Fraction(inner if self.mends else x[-1] - x[0])
            moving.append(swing > max(self.levels[c], floors[c] * Fraction(self.margin, 4)))
            if not is_open and not (has_paused and moving[c]):
                floors[c] += (swing - floors[c]) / (
                    16 if has_paused and 4 * swing >= floors[c] else 4
                )
        return any(moving)

    def events(self, samples):
        """Each event's series and whether it is known, by the sample that reports it."""
        length, hop, lead, tail, pause = self[2:7]
        span, front, is_open, rest, found = 4 * hop, 0, False, MAX_REST, {}
        floors = [0] * len(self.levels)
        for end in range(hop, len(samples) + 1, hop):
            listed = samples[front:end]
            moves = self.moves(listed[-span:], floors, is_open, rest >= pause)
            starts, full = moves and rest >= pause, len(listed) + hop > length
            rest = min(rest + hop, MAX_REST)
            wanted = max(len(listed) - rest - span + tail, hop)
            has_ended = not moves and (full or (rest >= pause and wanted <= len(listed)))
            if is_open and (starts or has_ended or full):
                count = len(listed) - hop if starts else wanted if has_ended else len(listed)
                series = self.mend(listed[:count])
                known = self.knows(series) if starts or has_ended else int(36 in self.cells)
                least = np.array(floors, float) * (self.margin - 2) / 2
                known *= int(any(np.ptp(series, axis=0) > least))
                found[end - 1], is_open = (series.copy(), known), False
            if starts:
                front, is_open = max(front, end - min(lead, rest)), True
            elif full:
                front = max(front, end - max(lead, span))
            rest = 0 if moves else rest
        return found


def add_limits(suite):
    kind = Kind(suite, "adaptive events", specimen)
    stream_limits.events(kind)
    kind.size("margin", [0, 32], [33])
    kind.flag("mends")
    kind.item("level", 1, [TINY], [-1.0])
    kind.refuses("adaptive events in a file of version 2", specimen(), rule="F3", version=2)


def noise(*parts, d=1):
    """For each (count, size), so many samples from -size to size."""
    return np.concatenate([integers(k, -size, size, n, d) for k, (n, size) in enumerate(parts)])


def add_streams(suite):
    wavy = dict.fromkeys((0, 3), (6, 10))
    usual, click = Adaptive(cells=wavy), noise((80, 3))
    click[41] = 900
    in_event = noise((20, 3), (16, 200), (40, 3))
    in_event[25] = 9000
    units = noise((30, 2), (16, 60), (70, 2), d=2) * [1, 0]
    units[:, 1] = noise((30, 200), (40, 200), (16, 6000), (30, 200))[:, 0]
    rain = noise((20, 3), (140, 60), (16, 900), (40, 60), (30, 3), (16, 60), (30, 3))
    swell = noise(*[(24, size) for size in (4, 7, 10, 15, 22, 30)], (16, 400), (30, 30))
    fluke = np.resize([8, -8], (200, 1)) * np.repeat([[1], [4], [1]], [140, 16, 44], axis=0)
    for name, catches, own, samples in (
        ("click", "a lone sample taken for movement", usual, click),
        ("tap", "a lone sample passed over without mends", usual._replace(mends=0), click),
        ("glitch", "an event that is not mended", usual, in_event),
        ("units", "one level for all channels", usual._replace(levels=(20, 2000)), units),
        ("rain", "a floor that does not rise and fall quickly", usual, rain),
        ("rain-taught", "an endless event never known", Adaptive(cells={36: (1, 1)}), rain),
        ("swell", "a floor that does not follow rest", usual, swell),
        ("fluke", "an event that hardly passes the noise known", usual, fluke),
        ("no-margin", "a fixed margin", usual._replace(margin=0), swell),
    ):
        found, args = own.events(as_series(samples)), [own.file(), samples]
        events = [found.get(k) for k in range(len(samples))]
        rows = [event and expected_row(event[0], [Stats()]) for event in events]
        suite.add("stream", f"adaptive-{name}", "W10", catches, SPEC, args, rows)
        suite.add("heard", name, "W12", catches, SPEC, args, [e and e[1] for e in events])


def add_glitches(suite):
    for name, catches, hop, samples in (
        ("example", "a glitch that is kept", 2, [90, 1, 3, 2, 0]),
        ("four", "too few samples mended", 2, [90, 1, 3, 2]),
        ("both-sides", "only a high glitch mended", 2, [-90, 1, 3, 2, 90]),
        ("just-near", "a sample at twice the width mended", 2, [7, 1, 3, 2, -3]),
        ("just-far", "a sample past twice the width kept", 2, [8, 1, 3, 2, -4]),
        ("pair", "two like samples taken for glitches", 2, [90, 90, 1, 3, 2, 0]),
        ("beside", "a stretch without its sides", 2, [0] * 7 + [90, 0, 0, 0, 80] + [0] * 12),
        ("long-span", "a stretch over 64", 40, [90] + [0] * 95 + [80, 80]),
    ):
        own, series = Adaptive(hop=hop, length=400), as_series(samples)
        args, row = [own.file(), series.copy()], expected_row(own.mend(series), [Stats()])
        suite.add("summarise", f"mended-{name}", "W11", catches, SPEC, args, row)


def add_outlines(suite):
    """The ramp has the shift 5, the lean 5 and the duration 4; the bump 0, 5 and 2."""
    ramp, bump = np.array([0, 0, 30, 60, 90, 120, 120]), np.array([0, 0, 0, 300, 0, 0, 0])
    for name, catches, cell, durations, samples, known in (
        ("near", "a cell two grades off refused", 21, (4, 4), ramp, 1),
        ("far-shift", "a shift three grades off allowed", 17, (4, 4), ramp, 0),
        ("far-lean", "a lean three grades off allowed", 32, (4, 4), ramp, 0),
        ("short", "two thirds of the shortest refused", 35, (6, 9), ramp, 1),
        ("too-short", "under two thirds of the shortest allowed", 35, (7, 9), ramp, 0),
        ("long", "three times the longest refused", 35, (1, 1), ramp[2:] * 2, 1),
        ("too-long", "over three times the longest allowed", 35, (1, 1), ramp, 0),
        ("still", "rest taken for unknown", 0, (9, 9), ramp // 6, 1),
        (
            "weak-shift",
            "a weak channel's shift counted in full",
            5,
            (2, 2),
            np.c_[ramp // 2, bump],
            1,
        ),
        ("strong-shift", "a strong channel's shift left out", 5, (2, 2), np.c_[2 * ramp, bump], 0),
    ):
        series = as_series(samples)
        own = Adaptive((20,) * series.shape[1], {cell: durations}, hop=1, mends=0)
        assert own.knows(series) == known, name
        suite.add("known", name, "W12", catches, HAND, [own.file(), series], known)
    mending = Adaptive((20,), {5: (2, 2)}, hop=2, mends=1)
    args, catches = [mending.file(), as_series(bump)], "a lone jolt mended into rest, and so known"
    suite.add("known", "lone-jolt", "W12", catches, HAND, args, 0)


def add_cases(suite):
    for add in (add_limits, add_streams, add_glitches, add_outlines):
        add(suite.of("signals-3"))
