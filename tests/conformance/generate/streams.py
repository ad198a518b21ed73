"""Windows and events: a writer of their files, and the rows that docs/spec/signals.md asks of them.

A series is an array with a row for each sample. A feature has a `record` for the file, and gives
its `outputs` for a series, each with the error that is allowed in it.
"""

from fractions import Fraction
from math import ceil, floor, log, sqrt
from typing import NamedTuple

import numpy as np

from tests.conformance.generate import digits
from tests.conformance.generate.files import stage, tml

WITHOUT, ADD, ONLY = 0, 1, 2  # the rules for the magnitude
MAX_REST = 2**24
EPSILON = 2**-18  # the error that single precision is allowed, for each unit of a number's scale
LOG_ERROR = 0.001  # allowed in a spectrum's output


class Feature:
    """One that treats each channel alone."""

    def outputs(self, series):
        return [pair for x in series.T for pair in self.of_channel(x)]


class Stats(Feature):
    def record(self, d):
        return stage(48, [d, 6 * d])

    def of_channel(self, x):
        exact = [Fraction(value) for value in x.tolist()]
        mean = sum(exact) / len(x)
        deviation = sqrt(sum((value - mean) ** 2 for value in exact) / len(x))
        step = abs(np.diff(x)).sum() / max(len(x) - 1, 1)
        crossings = np.diff([value > mean for value in exact]).sum()
        values = [float(mean), deviation, x.min(), x.max(), step, crossings]
        return list(zip(values, self.errors(x, values), strict=True))

    def errors(self, x, values):
        """Whole samples are exact, but their mean may be rounded before the deviation is taken."""
        mean, deviation, low, high, step, _ = values
        size = EPSILON * abs(x).max()
        if (x != np.round(x)).any():
            assert low == high or abs(x - mean).min() > size, "rounding would decide a crossing"
            return [size] * 5 + [0]
        from_mean = np.hypot(deviation, mean * 2**-23) - deviation if deviation else 0
        return [size, EPSILON * deviation + from_mean, 0, 0, EPSILON * step, 0]


def boxes(x, m):
    """The heights in each point's box, at every whole position."""
    n, half = len(x), max(len(x), m)
    heights = np.pad(np.repeat(x, 2 * m), half, mode="edge")
    return [heights[(2 * p + 1) * n :][: 2 * half] for p in range(m)]


class Shape(Feature):
    def __init__(self, points):
        self.points = points

    def record(self, d):
        return stage(50, [d, d * self.points, self.points])

    def of_channel(self, x):
        return [(box.mean(), EPSILON * abs(x).max()) for box in boxes(x, self.points)]


class Spectrum(Feature):
    def __init__(self, size, width, edges, frames=1, floor_bits=20, clip=0):
        self.size, self.width, self.edges, self.frames = size, width, list(edges), frames
        self.floor_bits, self.clip = floor_bits, clip
        self.hop, self.bands = (width + 1) // 2, len(self.edges) - 1

    def record(self, d):
        sizes = [self.size, self.width, self.bands, self.frames, self.floor_bits, self.clip]
        return stage(49, [d, d * self.frames * self.bands, *sizes], "H", self.edges)

    def of_channel(self, x):
        levels = self.levels(self.trimmed(x) if self.clip else x)
        return [(level, LOG_ERROR) for level in levels - self.clip * levels.mean()]

    def trimmed(self, x):
        blocks = np.split(x, self.hop * np.arange(1, len(x) // self.hop))
        spreads = np.array([np.ptp(block) for block in blocks])
        quiet = min(spreads.min(), spreads.max() / 4)
        (heard,) = np.nonzero(spreads >= quiet + (spreads.max() - quiet) / 16)
        return np.concatenate(blocks[heard[0] : heard[-1] + 1])

    def levels(self, x):
        least, spread = 2.0**-self.floor_bits, np.ptp(x)
        if not spread:
            return np.full(self.frames * self.bands, log(least) + 2 * log(1 / 1024))
        w = min(len(x), self.width)
        travel = len(x) - w
        count = ceil((ceil(travel / self.hop) + 1) / self.frames) * self.frames
        starts = [f * travel // max(count - 1, 1) for f in range(count)]
        powers = [self.powers(x[start : start + w] - x.min(), spread) for start in starts]
        means = np.reshape(powers, (self.frames, -1, self.bands)).mean(1)
        return np.log(means.ravel() + least) + 2 * log(spread)

    def powers(self, heights, spread):
        d, w = heights / spread, len(heights)
        taper = np.sin(np.pi * (np.arange(w) + 0.5) / w) ** 2
        squares = abs(np.fft.rfft((d - d @ taper / (w / 2)) * taper, self.size)) ** 2
        sums = np.add.reduceat(squares[: self.edges[-1]], self.edges[:-1])
        return 16 * sums / (3 * self.size * w)


def held(value, limit):
    return max(-limit, min(value, limit))


class Kernels:
    """A group is (its dilation, how many channels it sums, the three channels that it lists)."""

    def __init__(self, length, exponents, groups, taps, biases):
        self.length, self.exponents, self.groups = length, exponents, groups
        self.taps, self.biases = taps, biases

    def record(self, d):
        arrays = [self.exponents, *zip(*self.groups), self.taps, self.biases]
        return stage(51, [d, len(self.taps), self.length], "bBBHBi", *arrays)

    def points(self, x, exponent):
        whole = [floor(held(value * 2.0**exponent, 2**100)) for value in x.tolist()]
        levels = [held(value - whole[0], 65535) for value in whole]
        return np.array([box.sum() // len(box) for box in boxes(levels, self.length)])

    def results(self, series):
        """Each kernel's, at each position."""
        points = [self.points(x, e) for x, e in zip(series.T, self.exponents, strict=True)]
        for k, heavy in enumerate(self.taps):
            dilation, summed, channels = self.groups[k // 12]
            z = sum(points[c] for c in channels[:summed])
            places = np.arange(self.length)[:, None] + (np.arange(9) - 4) * dilation
            weights = [2 if tap in heavy else -1 for tap in range(9)]
            yield z[places.clip(0, self.length - 1)] @ weights

    def outputs(self, series):
        pairs = zip(self.results(series), self.biases, strict=True)
        return [((results > bias).mean(), EPSILON) for results, bias in pairs]


class Trigger(NamedTuple):
    length: int = 16
    hop: int = 2
    lead: int = 4
    tail: int = 8
    pause: int = 6
    level: float = 50

    def events(self, samples):
        """Each event's series, by the number of the sample that reports it."""
        length, hop, lead, tail, pause, level = self
        span, front, is_open, rest, found = 4 * hop, 0, False, MAX_REST, {}
        for end in range(hop, len(samples) + 1, hop):
            listed = samples[front:end]
            moves = np.ptp(listed[-span:], axis=0).max() > level
            starts, full = moves and rest >= pause, len(listed) + hop > length
            rest = min(rest + hop, MAX_REST)
            wanted = max(len(listed) - rest - span + tail, hop)
            table = [
                (starts, len(listed) - hop),
                (not moves and full, min(wanted, len(listed))),
                (not moves and rest >= pause and wanted <= len(listed), wanted),
                (moves and full, len(listed)),
            ]
            counts = [count for applies, count in table if applies]
            if is_open and counts:
                found[end - 1], is_open = listed[: counts[0]], False
            if starts:
                front, is_open = max(front, end - min(lead, rest)), True
            elif full:
                front = max(front, end - max(lead, span))
            if moves:
                rest = 0
        return found


class Window(NamedTuple):
    length: int
    step: int

    def events(self, samples):
        ends = range(self.length, len(samples) + 1, self.step)
        return {end - 1: samples[end - self.length : end] for end in ends}


def model_file(cutter, d, features, rule=WITHOUT):
    """A file whose one stage is of kind 5 for a `Window`, and of kind 6 for a `Trigger`."""
    records = [feature.record({WITHOUT: d, ADD: d + 1, ONLY: 1}[rule]) for feature in features]
    m = sum(words[3] for words, _ in records)
    sizes = [rule, *(word for words, _ in records for word in words)]
    if isinstance(cutter, Window):
        words, level = stage(5, [d, m, *cutter, *sizes])
    else:
        words, level = stage(6, [d, m, *cutter[:-1], *sizes], "f", [cutter.level])
    return tml((words, b"".join(body for _, body in records) + level), start=b"\x89TML\x02\x00")


def as_series(samples):
    """In single precision. A flat list is one channel."""
    return np.float32(samples).astype(float).reshape(len(samples), -1)


def magnitudes(series):
    return as_series(np.linalg.norm(series, axis=1))


def expected_row(series, features, rule=WITHOUT, magnitudes=magnitudes):
    if rule != WITHOUT:
        series = np.c_[series, magnitudes(series)] if rule == ADD else magnitudes(series)
    values, errors = zip(*(pair for feature in features for pair in feature.outputs(series)))
    return {"near": digits(values, 9), "within": digits(errors, 2)}


def expected_stream(cutter, samples, *how):
    """For each sample, nothing or the `expected_row`."""
    found = cutter.events(samples)
    return [expected_row(found[k], *how) if k in found else None for k in range(len(samples))]
