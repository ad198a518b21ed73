"""The features `shape` and `kernels`, against NumPy and on every interpreter."""

import itertools
import json
from array import array

import numpy as np
import pytest
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tinyml.core.buffers import ITEM_BYTES
from tinyml.core.generator import Generator
from tinyml.core.progress import Progress
from tinyml.ops import convolution
from tinyml.ops.cpython import convolution as lanes
from tinyml.signal.series import Series
from tinyml.models.features import kernels, shape
from tinyml.solvers.sensors.minirocket import fit_kernels
from tests.runtimes import run


def series_of(x, typecode="f"):
    """Its buffers are longer than it is, as a stream's may be."""
    channels = [array(typecode, [*channel, 77]) for channel in np.asarray(x).tolist()]
    return Series(channels, len(x[0]), typecode == "h")


def fit(examples, n_kernels=100, length=60, seed=0, callback=None, typecode="f"):
    given = [series_of(x, typecode) for x in examples]
    return fit_kernels(
        given, len(examples[0]), length, n_kernels, Generator(seed), Progress(callback)
    )


def walks(count, n_channels=3, seed=0):
    """Whole numbers, of many lengths, with channels up to a hundredfold apart."""
    chance = np.random.default_rng(seed)
    units = 10 ** (np.arange(n_channels)[:, None] % 3)
    steps = [chance.integers(-9, 10, (n_channels, chance.integers(20, 150))) for _ in range(count)]
    return [each.cumsum(axis=1) * units for each in steps]


# The same by other means


def box_totals(x, m):
    """Repeat each sample 2m times, and add up runs of those. Also gives the length of a run."""
    n = len(x)
    half = max(n, m)
    fine = np.pad(np.repeat(x, 2 * m), half, mode="edge")
    return np.array(
        [fine[mid : mid + 2 * half].sum() for mid in range(n, 2 * n * m, 2 * n)]
    ), 2 * half


def numpy_results(feature, x):
    """A row for each kernel."""
    bank, levels, rows = feature.bank, [], []
    for channel, exponent in zip(np.asarray(x, "f").astype(float), feature.exponents):
        whole = np.floor(np.ldexp(channel, exponent))
        totals, width = box_totals(
            np.clip(whole - whole[0], -65535, 65535).astype(int), bank.length
        )
        levels.append(totals // width)
    for k, heavy in enumerate(np.reshape(bank.taps, (-1, 3))):
        d, summed = bank.dilations[k // 12], bank.n_summed[k // 12]
        weights = np.zeros(8 * d + 1, int)
        weights[::d] = -1
        weights[d * heavy.astype(int)] = 2
        channels = np.reshape(bank.channels, (-1, 3))[k // 12, :summed]
        rows.append(sum(np.correlate(np.pad(levels[c], 4 * d, "edge"), weights) for c in channels))
    return np.array(rows)


def numpy_counts(feature, x):
    return (numpy_results(feature, x) > np.array(feature.bank.biases)[:, None]).sum(axis=1)


# Shape


@pytest.mark.parametrize("n, m", [(1, 1), (1, 8), (2, 5), (7, 8), (8, 8), (13, 100)])
def test_a_short_series_is_interpolated(n, m):
    x = np.random.default_rng(n).integers(-32768, 32768, (2, n))
    places = (np.arange(m) + 0.5) * n / m - 0.5
    expected = np.concatenate([np.interp(places, range(n), channel) for channel in x])
    for typecode in "hf":
        assert shape.Shape(2, m).extract(series_of(x, typecode)) == pytest.approx(expected)


@pytest.mark.parametrize("n, m", [(9, 8), (64, 8), (101, 7), (50, 1)])
def test_a_long_series_is_averaged(n, m):
    x = np.random.default_rng(n).integers(-32768, 32768, n)
    expected = np.repeat(x, m).reshape(m, n).mean(axis=1)
    assert shape.Shape(1, m).extract(series_of([x])) == pytest.approx(expected)


def test_a_fast_wiggle_does_not_pass_for_a_slow_one():
    """Every hundredth sample of this wave traces one slow turn, at full height."""
    wave = np.sin(2 * np.pi * 0.20125 * np.arange(800))
    assert np.abs(wave[50::100]).max() > 0.9
    assert np.abs(shape.Shape(1, 8).extract(series_of([wave]))).max() < 0.02


# Kernels


@pytest.mark.parametrize(
    "n_channels, length, n_kernels", [(1, 5, 1), (2, 33, 13), (3, 500, 100), (14, 71, 170)]
)
def test_kernels_agree_with_numpy(n_channels, length, n_kernels):
    examples = walks(4, n_channels)
    feature = fit(examples, n_kernels, length)
    feature.check()
    assert feature.bank.length == np.clip(length, 32, 100)
    extreme = np.random.default_rng(0).choice([-32768, 32767], (n_channels, 40))
    for x in (examples[0], examples[1][:, :1], examples[1][:, :2], extreme):
        expected = numpy_counts(feature, x).tolist()
        for typecode in "hf":
            row = feature.extract(series_of(x, typecode))
            assert row == [count / feature.bank.length for count in expected]
        for ops in (convolution, lanes):
            counts = [0] * n_kernels
            ops.count_above(feature.bank, feature.levels, counts)
            assert counts == expected


@pytest.mark.parametrize("unit", [1e-20, 1e-3, 1e20])
def test_floats_of_any_size_agree_with_numpy(unit):
    examples = [unit * (x + 5000.3) for x in walks(3)]
    feature = fit(examples)
    mean_ranges = np.mean([np.ptp(x, axis=1) for x in examples], axis=0)
    assert list(feature.exponents) == (11 - np.floor(np.log2(mean_ranges))).tolist()
    wild = examples[0].copy()
    wild[:, 5], wild[:, 9] = 3e38, -3e38
    for x in (examples[0], wild):
        feature.extract(series_of(x))
        assert list(feature.counts) == numpy_counts(feature, x).tolist()


def test_units_and_levels_change_nothing():
    examples = walks(5)
    moved = [x * [[1 / 1024], [1], [1024]] + [[3], [-20000], [0]] for x in examples]
    assert fit(moved).extract(series_of(moved[0])) == fit(examples).extract(series_of(examples[0]))


def test_the_biases_are_quantiles_of_all_the_examples():
    examples = walks(4)
    feature = fit(examples, 168, 100)
    ranks = np.arange(1, 169) * 377 % 987 * 100 // 987
    quantiles = [np.sort(numpy_results(feature, x))[range(168), ranks] for x in examples]
    matches = np.array(quantiles) == feature.bank.biases
    assert matches.any(axis=0).all() and matches.sum(axis=1).min() >= 168 / 4


def test_every_choice_of_taps_dilation_and_channel_is_used():
    bank = fit(walks(2, 20), None, 100).bank
    taps = sorted(map(tuple, np.reshape(bank.taps, (-1, 3))))
    assert taps == sorted(6 * list(itertools.combinations(range(9), 3)))
    assert set(bank.dilations) == {1, 2, 3, 4, 6, 8, 12}
    groups = [list(bank.channels_of(group)) for group in range(42)]
    assert set().union(*groups) == set(range(20))
    assert all(len(set(channels)) == len(channels) for channels in groups)


def test_the_seed_decides():
    first, again, other = (fit(walks(3), seed=seed).record().arrays for seed in (1, 1, 2))
    assert first == again != other


def test_flat_examples_give_zeros():
    feature = fit([np.full((2, 30), 9.81)])
    assert feature.extract(series_of(np.full((2, 47), -0.1))) == [0.0] * 100


@pytest.mark.parametrize("ticks", [1, 20])
def test_a_stopped_fit_ends_at_once_with_a_sound_model(ticks):
    feature = fit(walks(5), callback=lambda count: count >= ticks)
    feature.check()
    assert np.count_nonzero(feature.bank.biases) <= max(ticks - 5, 0)


def test_what_cannot_be_fitted_is_refused():
    with pytest.raises(ValueError, match="at least one example"):
        fit_kernels([], 1, 50, None, Generator(), Progress())
    with pytest.raises(ValueError, match="at most 10485 channels"):
        fit(walks(1, 10486), length=100)


def test_kernels_tell_a_pattern_from_its_reverse_at_any_place_and_speed():
    """The two have the same statistics and spectrum, and a louder channel holds only noise."""
    chance, examples, y = np.random.default_rng(0), [], np.arange(80) % 2
    for label in y:
        time = np.linspace(0, 1, chance.integers(50, 200)) - chance.uniform(0.1, 0.5)
        tooth = np.where((time > 0) & (time < 0.4), time, 0)[:: 1 - 2 * label]
        noise = chance.normal(size=(2, len(time)))
        examples.append([tooth + 0.02 * noise[0], 1000 * noise[1]])
    feature = fit(examples[:30], None, 100)
    X = [feature.extract(series_of(x)) for x in examples]
    model = make_pipeline(StandardScaler(), RidgeClassifier(50)).fit(X[:30], y[:30])
    assert model.score(X[30:], y[30:]) >= 0.95


# Records


def test_a_record_holds_all_of_a_feature():
    examples = walks(3)
    for module, feature in ((kernels, fit(examples)), (shape, shape.Shape(3, 5))):
        record = feature.record()
        assert module.layout(record.sizes) == [(a.typecode, len(a)) for a in record.arrays]
        series = series_of(examples[0])
        assert module.from_record(record).extract(series) == feature.extract(series)


def test_nbytes_counts_every_buffer():
    feature = fit(walks(3))
    fields = [*vars(feature).values(), *vars(feature.bank).values()]
    sizes = [len(a) * ITEM_BYTES[a.typecode] for a in fields if isinstance(a, array)]
    assert feature.nbytes() == sum(sizes)


@pytest.mark.parametrize(
    "module, sizes",
    [
        (shape, [2, 8]),
        (shape, [2, 8, 3]),
        (kernels, [1, 12]),
        (kernels, [1, 12, 8]),
        (kernels, [1, 12, 256]),
        (kernels, [65535, 12, 100]),
    ],
)
def test_bad_sizes_are_refused(module, sizes):
    with pytest.raises(ValueError, match="invalid model"):
        module.layout(sizes)


@pytest.mark.parametrize(
    "name, value",
    [
        *[("exponents", value) for value in (-101, 101)],
        *[("dilations", value) for value in (0, 8)],
        *[("n_summed", value) for value in (0, 4)],
        ("channels", 3),
        *[("taps", value) for value in (0, 9)],
        *[("biases", value) for value in (-(2**22) - 1, 2**22 + 1)],
    ],
)
def test_numbers_that_would_lead_machine_code_astray_are_refused(name, value):
    feature = fit(walks(1), 13, 64)
    getattr(feature if name == "exponents" else feature.bank, name)[-1] = value
    with pytest.raises(ValueError, match="invalid model: bad kernels"):
        feature.check()


# Other interpreters

SCRIPT = """
from tinyml.core.buffers import packed
from tinyml.core.generator import Generator
from tinyml.core.progress import Progress
from tinyml.models.features.shape import Shape
from tinyml.ops.twins import twin_of
from tinyml.signal.resampling import suits_twin, twin
from tinyml.signal.series import Series
from tinyml.solvers.sensors.minirocket import fit_kernels

def series(x, typecode="h", unit=1, repeat=1):
    n = repeat * len(x[0])
    channels = [packed(typecode, (c[i // repeat] * unit for i in range(n))) for c in x]
    return Series(channels, n, typecode == "h")

examples, extreme = {examples}, {extreme}
print(int(bool(twin_of("convolution") and twin) and suits_twin(Series([], 8192, True), 99, 14)))
feature = fit_kernels([series(x) for x in examples], 3, 99, 85, Generator(5), Progress())
print([list(numbers) for numbers in feature.record().arrays])

def show(exponents, given):
    for channel in range(3):
        feature.exponents[channel] = exponents[channel]
    feature.extract(given)
    print([list(feature.counts), Shape(3, 7).extract(given)])

for exponents, x, typecode, unit, repeat in {cases}:
    show(exponents, series((examples + [extreme])[x], typecode, unit, repeat))
"""
CASES = [  # exponents, which series, its type, its unit, and how often each sample is repeated
    ([5, 1, -2], 0, "h", 1, 1),
    ([5, 1, -2], 0, "f", 1, 1),
    ([45, 41, 38], 1, "f", 2.0**-40, 1),
    ([5, 1, -2], 2, "h", 1, 1),
    ([14, 0, -14], 3, "h", 1, 1),
    ([15, 100, -15], 3, "h", 1, 1),
    ([100, 0, -100], 3, "f", 2.0**80, 1),
    ([14, 0, 1], 3, "h", 1, 256),  # 8,192 samples, the most that machine code takes
]


@pytest.mark.parametrize("runtime", ["portable", "micropython", "single", "chip", "monty"])
def test_every_interpreter_gives_the_same_integers(runtime, tmp_path):
    examples = walks(3)
    examples[2] = examples[2][:, :1]
    extreme = np.random.default_rng(0).choice([-32768, 32767], (3, 32))
    extreme[:, :12] = [-32768] + 11 * [32767]
    lists = [x.tolist() for x in examples]
    cases = "[%s]" % ", ".join(  # a power is exact, and a decimal may not be
        f"({exponents}, {x}, {typecode!r}, {f'2.0**{np.log2(unit):.0f}' if unit != 1 else 1}, {n})"
        for exponents, x, typecode, unit, n in CASES
    )
    source = SCRIPT.format(examples=lists, extreme=extreme.tolist(), cases=cases)
    machine_code, arrays, *rows = map(json.loads, run(runtime, source, tmp_path).splitlines())
    assert machine_code == (runtime not in ("portable", "monty"))
    feature = fit(examples, 85, 99, seed=5)
    assert arrays == [list(numbers) for numbers in feature.record().arrays]
    for (counts, points), (exponents, which, _, unit, repeat) in zip(rows, CASES, strict=True):
        x = np.repeat([*examples, extreme][which], repeat, axis=1) * unit
        feature.exponents = exponents
        assert counts == numpy_counts(feature, x).tolist()
        expected = np.concatenate([np.divide(*box_totals(channel, 7)) for channel in x])
        assert points == pytest.approx(expected, abs=0.02 * unit)
