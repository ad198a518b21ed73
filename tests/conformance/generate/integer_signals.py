"""The profile `integer-signals`, from docs/spec/integer-signals.md, in Python's own integers."""

from math import isqrt

import numpy as np

from tests.conformance.generate import SPEC, integers, streams
from tests.conformance.generate.files import stage, tml
from tests.conformance.generate.signals import blocks, bursts, touchy_kernels
from tests.conformance.generate.streams import (
    ADD,
    EPSILON,
    ONLY,
    WITHOUT,
    Shape,
    Trigger,
    Window,
    as_series,
    expected_row,
    expected_stream,
    model_file,
)

LOW, HIGH = -32768, 32767


def magnitudes(series):
    squares = [sum(int(value) ** 2 for value in sample) for sample in series]
    nearest = [(isqrt(4 * square) + 1) // 2 for square in squares]
    return streams.magnitudes(series) if max(nearest) > HIGH else as_series(nearest)


class Stats(streams.Stats):
    def errors(self, x, values):
        """The sums are exact, so only the last steps round."""
        return [EPSILON * abs(value) for value in values[:5]] + [0]


def sine(a, h):
    u = (min(a, h - a) * 2**16 + (h >> 1)) // h
    q = u * u >> 15
    f = 2603 - (142 * q >> 15)
    f = 21165 - (f * q >> 15)
    f = 51472 - (f * q >> 15)
    found = (f * u + 32768) >> 16
    assert abs(found - 2**14 * np.sin(np.pi * a / h)) < 2
    return found


def turned(re, im, k, size):
    quarter = size // 4
    S = sine(2 * k, size)
    C = sine(2 * (quarter - k), size) if k <= quarter else -sine(2 * (k - quarter), size)
    return (re * C + im * S) >> 14, (im * C - re * S) >> 14


def transformed(pairs, size):
    """By recursion, which does the same sums as the specification's loops."""
    if len(pairs) == 1:
        return pairs
    evens, odds = transformed(pairs[::2], size), transformed(pairs[1::2], size)
    V = [turned(*odd, k * size // len(pairs), size) for k, odd in enumerate(odds)]
    return [(e[0] + sign * v[0], e[1] + sign * v[1]) for sign in (1, -1) for e, v in zip(evens, V)]


def shift_for(size, w):
    return next(shift for shift in range(1, 13) if 4**shift >= size * w)


def band_sums(size, edges, heights, spread):
    w, half = len(heights), size // 2
    d = [int(height) * (65535 // int(spread)) for height in heights]
    t = [(sine(2 * i + 1, 2 * w) ** 2 + 8192) >> 14 for i in range(w)]
    mean = 2 * sum(d[i] * t[i] >> 14 for i in range(w)) // w
    y = [(d[i] - mean) * t[i] >> shift_for(size, w) for i in range(w)] + [0] * (size - w)
    Z, squares = transformed(list(zip(y[::2], y[1::2])), size), []
    for k in range(half + 1):
        A, B = Z[k % half], Z[(half - k) % half]
        V = turned(A[1] + B[1], B[0] - A[0], k, size)
        squares.append(((A[0] + B[0] + V[0]) >> 7) ** 2 + ((A[1] - B[1] + V[1]) >> 7) ** 2)
    return [(sum(squares[start:stop]) + 32768) >> 16 for start, stop in zip(edges, edges[1:])]


class Spectrum(streams.Spectrum):
    def powers(self, heights, spread):
        w, top = len(heights), 65535 // spread * spread
        unit = 16 * 4 ** shift_for(self.size, w) / (3 * self.size * w * top**2)
        powers = unit * np.array(band_sums(self.size, self.edges, heights, spread))
        assert np.allclose(powers, super().powers(heights, spread), rtol=0.01, atol=1e-6)
        return powers


def as_bytes(samples):
    assert LOW <= np.min(samples) and np.max(samples) <= HIGH
    return np.asarray(samples, "<i2").tobytes()


def recording(suite, name, rule, catches, samples, features, magnitude=WITHOUT):
    series = as_series(samples)
    args = [model_file(Trigger(), series.shape[1], features, magnitude), as_bytes(samples)]
    expect = expected_row(series, features, magnitude, magnitudes)
    suite.add("summarise16", name, rule, catches, SPEC, args, expect)


def stream(suite, name, rule, catches, samples, cutter, features, magnitude=WITHOUT):
    series = as_series(samples)
    args = [model_file(cutter, series.shape[1], features, magnitude), as_bytes(samples)]
    expect = expected_stream(cutter, series, features, magnitude, magnitudes)
    suite.add("stream16", name, rule, catches, SPEC, args, expect)


def loud(seed, *shape):
    return integers(seed, LOW, HIGH, *shape)


def add_streams(suite):
    for length, step in ((2, 1), (5, 3), (3, 7)):
        samples, window = loud(length, 18, 2), Window(length, step)
        args = [tml(stage(1, [2, 12, length, step])), as_bytes(samples)]
        expect = expected_stream(window, as_series(samples), [Stats()])
        catches = "samples read as unsigned, or moved as floats"
        suite.add("stream16", f"window-{length}", "I1", catches, SPEC, args, expect)
    features = [Spectrum(8, 8, [1, 3, 5]), Shape(3), Stats()]
    catches = "sums that carry over from one window to the next"
    stream(suite, "features", "I1", catches, loud(1, 24, 2) // 2, Window(12, 6), features, ADD)
    for name, catches, samples, level in (
        ("events", "an event cut at the wrong samples", bursts(80, 9, 23, 28, 34, 39, 60), 50),
        ("wide-swing", "a swing held in 16 bits", [LOW] * 9 + [HIGH] * 17, 65534),
        ("at-level", "a swing that equals the level", [0] * 9 + [-50] * 17, 50),
        ("over-level", "a level rounded up", [0] * 9 + [51] * 17, 50.75),
        ("huge-level", "a level held in an integer", [LOW] * 9 + [HIGH] * 17, 2.0**64),
    ):
        stream(suite, name, "I1", catches, samples, Trigger(24, level=level), [Stats()])


def add_magnitudes(suite):
    halves = [[r, isqrt(r), extra] for r in (1, 4, 10000, 32761) for extra in (0, 1)]
    for name, catches, samples in (
        ("small", "a root rounded down", [[1, 1, 1], [0, 0, 0], [1, -1, 0], [-2, 2, 0]]),
        ("near-halves", "a root taken in single precision", halves),
        ("greatest", "floats taken too soon", [[HIGH, 181, 2, 1, 1], [1, 1, 1, 0, 0]]),
        ("too-great", "a magnitude of 32,768 in 16 bits", [[1, 1, 0], [HIGH, 128, 128]]),
        ("most-negative", "a magnitude of 32,768 in 16 bits", [[LOW, 0], [1, 1]]),
        ("past-31-bits", "a sum of squares in a signed integer", [[1, 1, 0], [LOW, LOW, 5]]),
        ("past-32-bits", "a sum of squares in 32 bits", [[LOW] * 4, [1, 1, 1, 0]]),
    ):
        features = [streams.Stats(), Shape(len(samples))]
        recording(suite, f"magnitude-{name}", "I2", catches, samples, features, ONLY)
    samples = [[1, 1], [2, 3], [30000, 30000], [1, 2], [2, 2], [3, 3]]
    catches = "floats kept after the great magnitude has passed"
    stream(suite, "magnitude-passing", "I2", catches, samples, Window(2, 1), [Shape(2)], ONLY)
    samples = np.c_[tone(32, 4, 9), np.full(32, LOW)]
    samples[1:, 1] = 0
    catches = "the other channels left as integers"
    features = [streams.Spectrum(32, 32, range(1, 18), floor_bits=22)]
    recording(suite, "magnitude-all-floats", "I2", catches, samples, features, ADD)


def add_stats(suite):
    for name, catches, samples in (
        ("example", "a deviation about the rounded mean", [-1, -4, -2, -4]),
        ("one", "a mean of no steps", [[LOW, HIGH]]),
        ("negative-mean", "a mean rounded towards zero", [0, -1, 0, 0, -1]),
        ("at-the-mean", "a sample at the mean counted as above it", [-3, -2, -3, 0]),
        ("full-scale", "a step or a square that overflows", [LOW, HIGH] * 6 + [LOW]),
        ("lopsided", "a square held in a signed integer", [HIGH] * 20 + [LOW]),
        ("near-zero-mean", "a mean from rounded sums", [HIGH] * 700 + [-HIGH] * 700 + [1]),
        ("nearly-constant", "a mean that rounds onto a sample", [HIGH] * 2000 + [HIGH - 1, HIGH]),
        ("channels", "channels out of order", loud(1, 50, 3)),
    ):
        recording(suite, f"stats-{name}", "I3", catches, samples, [Stats()])
    samples = [LOW, HIGH] * 16400
    recording(suite, "stats-long", "I3", "steps summed in a signed integer", samples, [Stats()])
    samples = [HIGH] * 65600 + [0, 5]
    recording(suite, "stats-longer", "I3", "a sum held in 32 bits", samples, [Stats()])


def add_resampling(suite):
    for n, m in ((1, 2), (3, 8), (23, 5)):
        catches = "a point rounded to an integer, or a height held in 16 bits"
        recording(suite, f"shape-{n}-to-{m}", "I4", catches, loud(n, n, 2), [Shape(m)])
    for name, catches, samples, exponent in (
        ("scaled-down", "a shift that rounds towards zero", integers(1, -99, 99, 9), -3),
        ("averaged", "a point rounded towards zero", [0, *integers(2, -20, 9, 22)], 0),
        ("full-scale", "levels held in 16 bits", [LOW, HIGH, *loud(3, 7)], 0),
        ("held", "levels not held at 65,535", loud(4, 12), 2),
        ("shift-17", "a shift that overflows", [0, 1, 0, LOW, 16384, -1, 0, HIGH, 0], 17),
        ("shift-64", "a shift's count that wraps round", integers(5, -2, 2, 9), 64),
        ("shift-minus-64", "a shift's count that wraps round", loud(6, 9), -64),
        ("far", "products not held at 2^100", [2, 1, 3, 0, -1, 5, 1, -7, 2], 100),
    ):
        kernels = touchy_kernels(samples, 9, [exponent], [(1, 1, [0] * 3)] * 2)
        recording(suite, f"kernels-{name}", "I4", catches, samples, [kernels])
    samples = [LOW] * 4000 + [HIGH] * 13000
    features = [Shape(3), touchy_kernels(samples, 9, [0], [(1, 1, [0] * 3)])]
    recording(suite, "large-areas", "I4", "an area held in 32 bits", samples, features)


def tone(n, period, height):
    return np.round(height * np.sin(2 * np.pi * np.arange(n) / period)).astype(int)


def add_sums(suite):
    for size in (4, 8, 64, 4096):
        table = [sine(2 * k, size) for k in range(size // 2 + 1)]
        suite.add("sines", f"size-{size}", "I5", "a library's sine", SPEC, [size], table)
    for name, catches, size, edges, x in (
        ("example", "sums on another scale", 4, [1, 2, 3], [0, 2, 0, 2]),
        ("bins", "a shift that rounds towards zero", 64, range(1, 34), loud(1, 64)),
        ("bands", "each bin rounded, and not the band", 64, [2, 9, 10, 30], loud(2, 64)),
        ("quiet", "a gain that is not whole", 16, range(1, 10), integers(3, -6, 7, 16)),
        ("gain-1", "a gain from 65,536", 8, range(1, 6), [0, LOW, -5, -999, 0, -77, LOW, -1]),
        ("odd-width", "a taper's angle rounded down", 32, range(1, 18), loud(4, 27)),
        ("padded", "a shift from the size alone", 32, range(1, 18), loud(5, 8)),
        ("just-over", "a shift rounded down", 32, range(1, 18), loud(6, 9)),
        ("two-samples", "a short frame", 256, [1, 50, 129], [5, -9]),
        ("highest-bin", "products held in 32 bits", 16, range(1, 10), [LOW, HIGH] * 8),
        (
            "square-wave",
            "squares summed in floats",
            128,
            range(1, 66),
            ([LOW] * 8 + [HIGH] * 8) * 8,
        ),
        ("many-bins", "a rounding that differs", 512, range(1, 258), loud(7, 500)),
        ("largest", "an edge held in a byte", 4096, [1, 200, 300, 1100, 2049], loud(8, 1100)),
    ):
        edges = list(edges)
        sums = band_sums(size, edges, np.array(x) - min(x), np.ptp(x))
        suite.add("bands16", name, "I6", catches, SPEC, [size, edges, as_bytes(x)], sums)


def add_spectra(suite):
    few = [1, 2, 3, 5]
    pure = Spectrum(32, 32, range(1, 18), floor_bits=22)
    trimmed = Spectrum(8, 8, few, 2, clip=1)
    for name, catches, samples, spectrum in (
        ("example", "a power on another scale", [0, 2, 0, 2], Spectrum(4, 4, [1, 2, 3], 1, 22)),
        ("tone", "powers found in floats", tone(32, 7, 9000), pure),
        ("gain-1", "a gain taken to fill 16 bits", tone(32, 5, 20000), pure),
        ("stretches", "a spread held in 16 bits", loud(1, 41, 2), Spectrum(8, 7, few, 3)),
        ("burst", "a gain for each frame", [0] * 12 + [90, -70, 5, 1], Spectrum(8, 8, few, 3)),
        ("short", "a shift from the full width", loud(2, 5), Spectrum(32, 32, [1, 5, 17], 2)),
        ("width-1", "a mean held in 16 bits", [LOW, HIGH, 9], Spectrum(4, 1, [1, 2, 3], 3)),
        ("constant", "a division by a spread of 0", [LOW] * 9, Spectrum(8, 8, few)),
        ("many-frames", "sums added in 32 bits", [LOW, HIGH] * 150, Spectrum(8, 8, few)),
        ("clip", "a threshold rounded down", blocks(0, 100, 101, 1601, 101, 100), trimmed),
        ("clip-noise", "a quarter rounded down", blocks(477, 478, 1607, 477, 470), trimmed),
        (
            "clip-widths",
            "a taper kept from another channel",
            np.c_[blocks(0, 0, 900, 0), blocks(700, 300, 500, 0)],
            trimmed,
        ),
    ):
        recording(suite, f"spectrum-{name}", "I7", catches, samples, [spectrum])


def add_cases(suite):
    for part in (add_streams, add_magnitudes, add_stats, add_resampling, add_sums, add_spectra):
        part(suite.of("integer-signals"))
