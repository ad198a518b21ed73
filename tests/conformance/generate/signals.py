"""Rule P1, and the profile `signals`: windows, events and the four features, on floats."""

import random
from itertools import combinations

import numpy as np

from tests.conformance.generate import NAN, SPEC, eighths, error, integers
from tests.conformance.generate.files import stage, tml
from tests.conformance.generate.streams import (
    ADD,
    MAX_REST,
    ONLY,
    WITHOUT,
    Kernels,
    Shape,
    Spectrum,
    Stats,
    Trigger,
    Window,
    as_series,
    expected_row,
    expected_stream,
    model_file,
)

TAPS = list(combinations(range(9), 3))
BURST = 1000  # far above a trigger's level


def rows_of(samples):
    return np.reshape(samples, (len(samples), -1))


def recording(suite, name, rule, catches, samples, features, magnitude=WITHOUT):
    series = as_series(samples)
    args = [model_file(Trigger(), series.shape[1], features, magnitude), rows_of(samples)]
    expect = expected_row(series, features, magnitude)
    suite.add("summarise", name, rule, catches, SPEC, args, expect)


def stream(suite, name, rule, catches, samples, cutter, features, magnitude=WITHOUT):
    series = as_series(samples)
    args = [model_file(cutter, series.shape[1], features, magnitude), rows_of(samples)]
    expect = expected_stream(cutter, series, features, magnitude)
    suite.add("stream", name, rule, catches, SPEC, args, expect)


def touchy_kernels(samples, length, exponents, groups, count=None):
    """Kernels whose biases are their own results, or 1 less, so that the least error shows."""
    chance = random.Random(length)
    taps = [chance.choice(TAPS) for _ in range(count or 12 * len(groups))]
    kernels = Kernels(length, exponents, groups, taps, None)
    results = kernels.results(as_series(samples))
    kernels.biases = [chance.choice(own) - k % 2 for k, own in enumerate(results)]
    return kernels


def bursts(n, *places):
    """Sample k is k, which shows where an event was cut; but a burst is far above that."""
    samples = np.arange(n)
    samples[list(places)] += BURST
    return samples


def add_first_windows(suite):
    """Those of kind 1."""
    single = [2**24 + 1, 2**24, 2**24 + 1, 2**24]
    for name, catches, length, step, samples in (
        ("abutting", "a sample shared by two windows", 3, 3, integers(1, -9, 9, 10, 2)),
        ("overlapping", "a window that drops too much", 4, 3, integers(2, -9, 9, 14, 1)),
        ("small-gap", "a sample between two windows kept", 3, 4, integers(3, -9, 9, 12, 2)),
        ("wide-gap", "samples between two windows kept", 2, 7, integers(4, -9, 9, 17, 1)),
        ("huge-step", "a step held in 16 bits", 2, 2**16 + 1, [1, 5, 2, 8]),
        ("unfilled", "a row from too few samples", 5, 1, [1, 5, 2, 8]),
        ("long", "a length held in a byte", 260, 20, integers(5, -9, 9, 281, 1)),
        ("at-the-mean", "a sample at the mean counted as above it", 4, 4, [0, 1, 0, 3]),
        ("through-the-mean", "crossings counted by a product's sign", 4, 4, [0, 2, 4, 2]),
        ("negative", "a maximum that starts from 0", 3, 3, [-5, -2, -10]),
        ("sorted-as-text", "extremes found by sorting text", 4, 4, [9, 100, 20, 8]),
        ("constant", "a deviation that is not a number", 3, 3, [1001] * 3),
        ("far-from-zero", "a variance from a sum of squares", 4, 4, 10**6 + np.array([0, 3, 1, 4])),
        ("fractions", "samples cut to integers", 5, 2, eighths(7, 7, 2) + 1 / 64),
        ("single", "samples not rounded to single precision", 4, 4, single),
    ):
        series = as_series(samples)
        d = series.shape[1]
        args = [tml(stage(1, [d, 6 * d, length, step])), rows_of(samples)]
        expect = expected_stream(Window(length, step), series, [Stats()])
        suite.add("stream", f"window-{name}", "P1", catches, SPEC, args, expect)
    scaler, samples = stage(2, [6, 6, 0], "fff", [1] * 6, [2] * 6, [0, 0]), [[1], [4], [2], [5]]
    args = [tml(stage(1, [1, 6, 4, 1]), scaler), samples]
    expect = expected_stream(Window(4, 1), as_series(samples), [Stats()])
    suite.add("stream", "window-scaler", "P1", "a later stage applied", SPEC, args, expect)
    args = [tml(scaler), [[0] * 6]]
    suite.add("stream", "no-window", "P1", "a row taken for a sample", SPEC, args, error("input"))
    file = tml(stage(1, [2, 12, 2, 4]))
    for name, samples in bad_samples().items():
        args = [file, samples]
        suite.add("stream", f"window-{name}", "P1", "a bad sample", SPEC, args, error("input"))


def bad_samples():
    return {
        "nan-first": [[NAN, 1]],
        "nan-last": [[1, 2], [3, 4], [5, NAN]],
        "infinite": [[1, 2], [{"real": "-inf"}, 4]],
        "too-big": [[1, 1e39]],
        "narrow": [[1, 2], [3]],
        "wide": [[1, 2, 3]],
    }


def add_series(suite):
    samples = integers(1, -40, 40, 21, 2)
    kernels = touchy_kernels(samples, 9, [0, 1], [(1, 2, (0, 1, 0))])
    spectrum = Spectrum(8, 8, [1, 2, 5])
    for name, features in (
        ("rising", [Stats(), spectrum, Shape(3), kernels]),
        ("falling", [kernels, Shape(3), spectrum, Stats()]),
    ):
        recording(suite, f"features-{name}", "W1", "features out of order", samples, features)
    catches = "samples not rounded to single precision"
    recording(suite, "single", "W1", catches, [2**24 + 1, 2**24, 2**24 + 1], [Stats()])
    catches = "a recording trimmed by the trigger, or cut to its length"
    recording(suite, "whole", "W1", catches, bursts(40, 20), [Stats()])
    file = model_file(Trigger(), 2, [Stats()])
    for name, samples in bad_samples().items():
        for op in ("summarise", "stream"):
            suite.add(op, name, "W1", "a bad sample", SPEC, [file, samples], error("input"))
    suite.add("summarise", "empty", "W1", "a row from nothing", SPEC, [file, []], error("input"))


def add_magnitudes(suite):
    for name, catches, samples, rule in (
        ("added", "the magnitude anywhere but last", integers(1, -9, 9, 6, 3), ADD),
        ("alone", "the channels kept beside the magnitude", integers(2, -9, 9, 6, 5), ONLY),
        ("one-channel", "a magnitude that keeps its sign", [-3, 4, 0, -8], ADD),
        ("not-rounded", "the magnitude of floats rounded", [[1, 1, 1], [0, 0, 0]], ONLY),
        ("single", "a root not rounded to single precision", [[4096, 0], [4096, 1]], ONLY),
        ("large", "squares taken in integers", [[50000, -70000], [2**31, 5]], ONLY),
    ):
        features = [Stats(), Shape(len(samples))]
        recording(suite, f"magnitude-{name}", "W2", catches, samples, features, rule)
    samples = integers(3, -9, 9, 20, 1) * np.array([3, -4])
    seen = np.c_[samples, 5 * abs(samples[:, 0]) // 3]
    for rule, exponents, group in (
        (ADD, [0, 1, 2], (1, 2, (2, 0, 1))),
        (ONLY, [1], (1, 1, [0] * 3)),
    ):
        kernels = touchy_kernels(seen[:, -len(exponents) :], 9, exponents, [group])
        features = [kernels, Spectrum(8, 6, [1, 3, 5])]
        catches = "a feature that does not see the magnitude"
        recording(suite, f"magnitude-{rule}-features", "W2", catches, samples, features, rule)
    for place in (0, 200, 400):
        sample = [1] * place + [4096] + [1] * (400 - place)
        catches = "squares not added from the least up"
        recording(suite, f"magnitude-order-{place}", "W2", catches, [sample], [Shape(1)], ONLY)
    huge, catches = [3e38, -3e38], "an infinite magnitude passed on"
    for op, name, cutter, samples in (
        ("summarise", "recording", Trigger(), [[0, 0], huge]),
        ("stream", "window", Window(2, 1), [huge, [0, 0]]),
        ("stream", "event", Trigger(), [[0, 0], huge] + [[0, 0]] * 20),
    ):
        args = [model_file(cutter, 2, [Shape(1)], ONLY), samples]
        suite.add(op, f"magnitude-overflow-{name}", "W2", catches, SPEC, args, error("input"))


def add_windows(suite):
    for length, step, rule in ((2, 1, WITHOUT), (5, 2, ADD), (4, 4, ONLY), (3, 5, WITHOUT)):
        samples, window = integers(length, -99, 99, 14, 2), Window(length, step)
        catches = "a window at the wrong time, or of the wrong samples"
        name = f"features-{length}-every-{step}"
        stream(suite, name, "W3", catches, samples, window, [Shape(length)], rule)
    samples = integers(1, -99, 99, 30, 2)
    kernels = touchy_kernels(samples[:12], 9, [0, 0], [(1, 2, (0, 1, 0))])
    features = [Spectrum(8, 8, [1, 3, 5]), kernels, Stats()]
    catches = "sums that carry over from one window to the next"
    stream(suite, "features-afresh", "W3", catches, samples, Window(12, 6), features)
    for name, feature in zip(("spectrum", "kernels", "stats"), features):
        catches = "too little room for a feature's work"
        stream(suite, f"{name}-alone", "W3", catches, samples[:12], Window(12, 6), [feature])


def add_events(suite):
    def add(name, catches, samples, features=None, magnitude=WITHOUT, **sizes):
        trigger, features = Trigger(**{"length": 40, **sizes}), features or [Stats()]
        stream(suite, f"event-{name}", "W4", catches, samples, trigger, features, magnitude)

    example = [0] * 10 + [9, 9] + [0] * 8
    sizes = {"length": 20, "hop": 1, "lead": 2, "tail": 5, "pause": 3, "level": 5}
    add("example", "an event cut at the wrong samples", example, **sizes)
    add("at-level", "a swing that equals the level", [0] * 9 + [-50] + [0] * 20)
    add("over-level", "a level cut to an integer", [0] * 9 + [50.5] + [0] * 20, level=50.25)
    add("level-0", "rest taken for movement", [7] * 9 + [8] + [7] * 20, level=0)
    add("slow", "a swing taken from single steps", [0] * 8 + list(range(0, 80, 8)) + [80] * 20)
    add("too-slow", "a look of more than four hops", np.arange(50) * 7)
    add("at-once", "a pause awaited after a reset", bursts(30, 0))
    add("first-look", "a look before a hop has passed", bursts(30, 1), hop=3, lead=9)
    add("longest-pause", "a rest that starts under 2^24", bursts(50, 0, 45), pause=MAX_REST)
    add("longest-tail", "an event longer than the list", bursts(50, 9), tail=MAX_REST)
    add("unfinished", "an event reported as the stream ends", bursts(14, 9))
    add("long-tail", "an event reported before its tail", bursts(44, 9), tail=20)
    add("exact-tail", "an event reported a look late", bursts(44, 9), tail=17, lead=5)
    add("short-tail", "an event shorter than a hop", bursts(30, 9), lead=1, tail=1, hop=3)
    add("short-lead", "a look at samples that were dropped", [0] * 9 + [99] * 20, lead=1)
    add("long-lead", "a lead lost when the list is full", bursts(64, 39), lead=15)
    add("full-at-rest", "a look's samples lost when the list is full", [0] * 40 + [99] * 20)
    slow = [0] * 36 + list(range(0, 80, 8)) + [80] * 20
    add("full-short-lead", "less than a span kept when the list is full", slow, lead=1)
    add("full-moving", "the rest of a long event reported", bursts(90, *range(5, 60, 5), 75))
    add("full-resting", "an event lost when the list is full", bursts(60, 5, 12, 19), pause=30)
    for gap in (12, 14, 16):
        add(f"gap-{gap}", "a pause that is a look out", bursts(50, 9, 9 + gap))
    add("tail-cut", "a tail that runs into the next event", bursts(60, 9, 25), tail=24)
    add("lead-cut", "a lead that runs into the last event", bursts(50, 9, 23), lead=12)
    for channel in range(3):
        samples = np.array([[0, 500, -900]] * 26)
        samples[7, channel] -= 60
        add(f"channel-{channel}", "a swing sought in one channel, or across them", samples)
    turned = [[300, 400]] * 9 + [[400, 300]] * 17
    add("turned", "a swing taken in the magnitude", turned, [Shape(2)], ONLY)
    nudged = [[300, 400]] * 9 + [[336, 448]] * 17
    add("nudged", "a swing taken in the magnitude too", nudged, [Shape(2)], ADD)
    samples = bursts(60, 9, 12, 35)
    kernels = touchy_kernels(np.c_[samples, samples][6:20], 9, [0, 0], [(1, 1, (1, 0, 0))])
    features = [kernels, Spectrum(8, 8, [1, 3, 5]), Shape(3)]
    add("features", "a level read from before the features' arrays", samples, features, ADD)
    samples, features = integers(1, -99, 99, 40), [Spectrum(8, 8, [1, 3, 5]), Stats()]
    add("brimful", "a full list spoiled by a feature's work", samples, features, length=20)
    for seed in range(12):
        chance = random.Random(seed)
        hop = 1 + seed % 3
        lead, tail, pause = (chance.randint(1, most * hop) for most in (7, 12, 6))
        length = max(lead, 4 * hop) + 2 * hop + seed // 3 * chance.randint(1, 6 * hop)
        samples = bursts(90 * hop, *chance.sample(range(90 * hop), 10))
        sizes = {"length": length, "hop": hop, "lead": lead, "tail": tail, "pause": pause}
        add(f"many-{seed}", "a trigger that loses its place", samples, **sizes)


def add_stats(suite):
    for name, catches, samples in (
        ("example", "the sample deviation", [1, 4, 2, 5]),
        ("one", "a mean of no steps", [[-7, 3]]),
        ("two", "steps divided by the number of samples", [2, -5]),
        ("channels", "statistics before channels", integers(1, -99, 99, 9, 3)),
        ("at-the-mean", "a sample at the mean counted as above it", [0, 1, 0, 3]),
        ("through-the-mean", "crossings counted by a product's sign", [2, 4, 2, 0, 2, 2, 3, 1]),
        ("negative", "a maximum that starts from 0", [-5, -2, -10]),
        ("far-from-zero", "a mean that rounds onto a sample", 2**23 + np.array([1, 0, 1, 1])),
    ):
        recording(suite, f"stats-{name}", "W5", catches, samples, [Stats()])


def add_shapes(suite):
    recording(suite, "shape-example", "W6", "samples picked, not averaged", [0, 6, 12], [Shape(2)])
    for n, m, catches in (
        (1, 3, "a step before the first or after the last"),
        (2, 7, "a first step that stops at the start"),
        (5, 8, "ends that are lined up, not boxes"),
        (6, 6, "a series changed where it fits"),
        (7, 1, "a single point that is not the mean"),
        (12, 4, "boxes that overlap"),
        (23, 5, "a part of a step left out"),
        (3, 260, "a number of points held in a byte"),
    ):
        samples = integers(n, -99, 99, n, 1 if m > 8 else 2)
        recording(suite, f"shape-{n}-to-{m}", "W6", catches, samples, [Shape(m)])


def add_spectra(suite):
    def add(name, catches, samples, *sizes, **more):
        recording(suite, f"spectrum-{name}", "W7", catches, samples, [Spectrum(*sizes, **more)])

    def noise(n, d=1):
        return integers(n, -99, 99, n, d)

    tone = np.round(1000 * np.sin(np.arange(64) * np.pi / 4)).astype(int)
    add("example", "a power on another scale", [0, 2, 0, 2], 4, 4, [1, 2, 3], floor_bits=22)
    add("bins", "a wrong transform", noise(32), 32, 32, range(1, 18))
    add("bands", "a band's mean, or its upper edge", noise(64), 64, 64, [2, 3, 7, 20, 30])
    add("padded", "a taper as wide as the transform", noise(8), 32, 8, [1, 2, 5, 9, 17])
    add("odd-width", "half an odd width rounded down", noise(26), 8, 7, range(1, 6))
    add("width-1", "a frame of one sample", noise(5), 4, 1, [1, 2, 3])
    add("short", "a short series padded before it is tapered", noise(5), 16, 16, [1, 3, 9], 2)
    add("order", "bands before stretches or channels", noise(40, 2), 8, 8, [1, 2, 4, 5], 3)
    add("many-stretches", "a stretch with no frame", noise(11), 8, 8, [1, 3, 5], 5)
    for n in (9, 12, 13, 16, 17, 23):
        add(f"frames-{n}", "frames a fixed hop apart, or miscounted", noise(n), 8, 8, [1, 3, 5])
    for n in (12, 13, 20, 21):
        add(f"stretches-{n}", "a stretch's frames miscounted", noise(n), 8, 8, [1, 3, 5], 2)
    for bits in (0, 7, 22):
        catches = "a floor that is a limit, or in the samples' unit"
        add(f"floor-{bits}", catches, tone, 32, 32, [1, 3, 6, 10, 17], floor_bits=bits)
    add("constant", "the logarithm of 0", [[5, 1]] * 6 + [[5, 2]], 8, 8, [1, 3, 5], 2, floor_bits=9)
    add("one-sample", "the logarithm of 0", [3], 8, 8, [1, 5])
    add("faint", "a small spread taken for none", noise(8) * 2.0**-30, 8, 8, [1, 3, 5])
    add("far-from-zero", "an offset that leaks into a band", noise(16) + 2**23, 16, 12, [1, 2, 9])
    add("burst", "a spread taken frame by frame", [0] * 12 + [90, -70, 5, 1], 8, 8, [1, 3, 5], 3)
    add("largest", "an edge held in a byte", noise(300), 4096, 1024, [1, 200, 300, 1100, 2049])


def blocks(*spreads, extra=()):
    """Blocks of four samples that have these spreads, and then any extra samples."""
    block = [[0, s, s // 3, s // 2] if k % 2 else [s // 4, 0, s, 0] for k, s in enumerate(spreads)]
    return [*np.ravel(block), *extra]


def add_clips(suite):
    both = np.c_[blocks(0, 0, 50, 90, 9), blocks(700, 300, 1, 0, 0)]
    for name, catches, samples in (
        ("ends", "silence kept, or dropped from the middle", blocks(0, 1, 90, 0, 70, 2, 0)),
        ("at-threshold", "a block at the threshold not heard", blocks(0, 99, 100, 1600, 100, 99)),
        ("noisy", "the quietest block not taken for noise", blocks(100, 199, 200, 1700, 199)),
        ("no-silence", "noise above a quarter of the loudest", blocks(474, 475, 1600, 474, 470)),
        ("all-heard", "a quiet block dropped from a steady sound", blocks(900, 1600, 800)),
        ("faint", "a threshold that is not relative", np.array(blocks(0, 9, 90, 70, 1)) / 1024),
        (
            "offsets",
            "loudness measured from 0",
            np.add(blocks(1, 90, 70, 2), np.repeat([500, 0], 8)),
        ),
        ("remainder", "the last samples left out", blocks(0, 90, 0, extra=[0, 0, 70])),
        ("long-last-block", "a short last block", blocks(0, 90, 70, extra=[1, 0])),
        ("one-heard", "a frame wider than what is kept", blocks(0, 1, 90, 2, 0)),
        ("one-block", "a series shorter than a block", [5, -9, 2]),
        ("constant", "a series with no block heard", [4] * 13),
        ("channels", "channels trimmed or levelled together", both),
    ):
        spectrum = Spectrum(8, 7 if name == "ends" else 8, [1, 2, 3, 5], 2, clip=1)
        recording(suite, f"clip-{name}", "W8", catches, samples, [spectrum])
    samples, spectrum = [900] * 4 + blocks(90, 70), Spectrum(8, 8, [1, 2, 3, 5], 1, 6, clip=1)
    recording(suite, "clip-floor", "W8", "a spread taken before the trimming", samples, [spectrum])


def add_kernels(suite):
    def add(name, catches, samples, length=9, exponents=(0,), groups=None, count=None):
        kernels = touchy_kernels(samples, length, exponents, groups or [(1, 1, [0] * 3)] * 2, count)
        recording(suite, f"kernels-{name}", "W9", catches, samples, [kernels])

    pulse = [0, 0, 0, 0, 1, 0, 0, 0, 0]
    example = Kernels(9, [0], [(1, 1, [0] * 3)], [(0, 4, 8)], [0])
    recording(suite, "kernels-example", "W9", "the wrong weights", pulse, [example])
    biases = [-(2**22), -(2**16), -2, -1, 1, 2, 2**16, 2**22]
    extreme = Kernels(9, [0], example.groups, example.taps * len(biases), biases)
    recording(suite, "kernels-biases", "W9", "a result at its bias counted", pulse, [extreme])

    add("fractions", "a level rounded towards zero", eighths(1, 9, reach=9))
    add("scaled-up", "the exponent ignored", eighths(2, 9) / 8 + 1 / 3, exponents=[5])
    add("scaled-down", "an exponent read as unsigned", integers(3, -99, 99, 9), exponents=[-3])
    for e in (-100, 100):
        samples = integers(4, -99, 99, 9) * 2.0**-e
        add(f"exponent-{e}", "a power of two made by a shift", samples, exponents=[e])
    add("averaged", "a point rounded towards zero", [0, *integers(5, -20, 9, 22)])
    add("stretched", "a short series not interpolated", [3, -40, 25, -8], 17)
    add("one-sample", "a series of one sample", [7], count=13)
    add("offset", "levels held before the first is taken off", integers(6, -9, 9, 9) + 10**6)
    wide = [5, 65539, 65540, 65541, -65529, -65530, -65531, 10**6, -(10**6)]
    add("held", "levels not held at 65,535", wide)
    add("held-fraction", "a first level rounded towards zero", [-4.5, *wide[1:]])
    add("held-first", "levels held after they are averaged", integers(7, -99999, 99999, 20))
    add("large-areas", "areas summed in single precision", [0, *integers(8, 65000, 65535, 900)])
    add("long-areas", "areas summed in 32 bits", [0] + [65535] * 16399)
    for name, sign in (("above", 1), ("below", -1)):
        samples = sign * np.array([1, 2, 0.5, 1e30, 1, 0.75, 3, 1.5, -1e30])
        add(f"far-{name}", "products not held at 2^100", samples, exponents=[100])
    groups = [(1, 1, (2, 0, 1)), (3, 2, (1, 0, 2)), (2, 3, (0, 1, 2)), (3, 3, (1, 1, 2))]
    samples = integers(9, -99, 99, 31, 3)
    add("groups", "a group's channels or dilation", samples, 25, [0, -1, 2], groups, 41)
    groups = [(31, 3, [0] * 3), (1, 1, [0] * 3)]
    samples = integers(10, -65535, 65535, 40)
    add("longest", "a count held in a signed byte, or a sum in 16 bits", samples, 255, [0], groups)
    samples, groups = integers(11, -9, 9, 3, 260), [(1, 2, (257, 130, 0))]
    add("many-channels", "a channel's number held in a byte", samples, 9, [0] * 260, groups)


def add_cases(suite):
    add_first_windows(suite)
    for part in (add_series, add_magnitudes, add_windows, add_events):
        part(suite.of("signals"))
    for part in (add_stats, add_shapes, add_spectra, add_clips, add_kernels):
        part(suite.of("signals"))
