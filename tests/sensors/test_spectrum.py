"""The `spectrum` feature: its float path against SciPy, and its integer path against that."""

from array import array

import numpy as np
import pytest
from scipy import signal

from tinyml.ops import fixed_spectrum
from tinyml.signal.fourier import bit_reversed, fft
from tinyml.signal.integer_bands import IntegerBands
from tinyml.signal.series import Series
from tinyml.models.features.spectrum import from_record, layout
from tinyml.solvers.sensors.spectrum_design import design
from tests import runtimes
from tests.benchmark import chip_spectrum
from tests.device import spectrum as device
from tests.runtimes import chip

SCRIPT = (runtimes.ROOT / "tests/device/spectrum.py").read_text()
SHAPES = [(4, 3), (4, 4), (8, 5), (32, 32), (128, 100), (256, 3), (256, 256)]


def extract(spectrum, *channels, typecode="f"):
    buffers = [array(typecode, np.asarray(values).tolist()) for values in channels]
    return np.array(spectrum.extract(Series(buffers, len(buffers[0]), typecode == "h")))


def tone(n, cycles_a_sample, amplitude=1.0, phase=1.0):
    return amplitude * np.sin(2 * np.pi * cycles_a_sample * np.arange(n) + phase)


def noise(n, seed=0):
    return np.random.default_rng(seed).normal(size=n)


@pytest.mark.parametrize("n", [1, 2, 4, 64, 512])
def test_the_transform_is_numpys(n):
    z = noise(n) + 1j * noise(n, 1)
    shuffled = z[list(bit_reversed(n))]
    real, imag = shuffled.real.tolist(), shuffled.imag.tolist()
    fft(real, imag, n)
    assert np.allclose(np.array(real) + 1j * np.array(imag), np.fft.fft(z))


@pytest.mark.parametrize(
    "length, n, n_frames",
    [(128, 128, 1), (100, 100, 1), (100, 37, 1), (100, 250, 1), (200, 200, 3)],
)
def test_the_levels_are_those_of_scipys_spectrogram(length, n, n_frames):
    spectrum = design(1, length, None, 6, n_frames)
    x = np.float32(5 * noise(n) + tone(n, 0.2, 30) + 100).astype(float)
    width = min(n, spectrum.width)
    taper = signal.windows.hann(2 * width + 1)[1::2]
    _, _, density = signal.spectrogram(
        x,
        window=taper,
        noverlap=width // 2,
        nfft=spectrum.size,
        detrend=lambda frames: frames - np.average(frames, -1, taper, keepdims=True),
        return_onesided=False,
    )
    bins = 2 * density[: spectrum.size // 2 + 1].T / spectrum.size
    powers = np.add.reduceat(bins, spectrum.edges[:-1], 1).reshape(n_frames, -1, 6).mean(1)
    expected = np.log(powers + np.ptp(x) ** 2 / 2**22).ravel()
    assert extract(spectrum, x) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("typecode", "fh")
@pytest.mark.parametrize("n", [50, 99, 128, 129, 300, 2000])
def test_a_tone_has_its_power_in_its_band_however_long_it_lasts(n, typecode):
    spectrum = design(1, 128)
    x = np.round(tone(n, 34 / 128, 1000) + 20000).astype(int)
    levels = extract(spectrum, x, typecode=typecode)
    band = np.searchsorted(spectrum.edges, 34) - 1
    assert levels[band] == pytest.approx(np.log(1000**2 / 2), abs=0.01)
    assert np.delete(levels, band).max() < levels[band] - 7


@pytest.mark.parametrize("length, rate", [(3, None), (24, None), (128, None), (1500, 8000)])
def test_integers_and_floats_agree(length, rate):
    spectrum, random = design(1, length, rate), np.random.default_rng(length)
    cases = device.awkward(length)
    for amplitude in (1, 3, 30, 1000, 32000):
        for n in (1, 2, length, random.integers(1, 2 * length)):
            x = tone(n, random.uniform(0, 0.5), amplitude) + noise(n) * random.integers(2)
            cases.append(np.round(x + random.uniform(-1, 1) * (32000 - amplitude)).astype(int))
    for x in cases:
        assert extract(spectrum, x, typecode="h") == pytest.approx(extract(spectrum, x), abs=0.06)


@pytest.mark.parametrize("size, width", [*SHAPES, (4096, 4096), (4096, 1025)])
def test_the_loudest_series_stay_in_small_integers(size, width):
    bands = IntegerBands(size, size, [1, size // 2 + 1])
    for x in device.awkward(width):
        bands.begin(width, *bands.extent(x, 0, width))
        assert bands.measure(x, 0)[0] < 1.01 * 2**29
        assert max(map(abs, bands.points)) < 1.01 * 2**28


def test_the_integer_sines():
    sines = [0] * 2049
    fixed_spectrum.fill_sines(sines, 2049, 0, 4096)
    assert sines == pytest.approx(16384 * np.sin(np.linspace(0, np.pi, 2049)), abs=1.5)
    assert (sines[0], sines[1024]) == (0, 16384)  # machine code does not multiply by these


@pytest.mark.parametrize("unit", [1e-25, 1e-6, 1e-3, 1e25])
def test_the_unit_only_adds_a_constant(unit):
    x, spectrum = tone(100, 0.1, 500) + noise(100), design(1, 100)
    expected = extract(spectrum, x) + 2 * np.log(unit)
    assert extract(spectrum, unit * x) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("typecode, value", [("h", 0), ("h", -32768), ("f", 0.98), ("f", 3e38)])
def test_constant_input(typecode, value):
    levels = extract(design(1, 100), [value] * 100, typecode=typecode)
    assert levels == pytest.approx([-42 * np.log(2)] * 8)
    clip = extract(design(1, 4000, 8000), [value] * 999, typecode=typecode)
    assert clip == pytest.approx([0] * 128, abs=1e-9)


def test_channels_are_apart_and_only_the_series_is_read():
    a, b = noise(60), 9 * noise(60, 1)
    buffers = [array("f", [*a, 1e9]), array("f", [*b, -1e9])]
    before = [buffer[:] for buffer in buffers]
    row = design(2, 60).extract(Series(buffers, 60, False))
    assert row == [*extract(design(1, 60), a), *extract(design(1, 60), b)]
    assert buffers == before


@pytest.mark.parametrize("rate", [8000, 16000, 44100])
def test_a_clip_keeps_its_order_and_ignores_silence_and_loudness(rate):
    block = design(1, rate, rate).hop
    n = 24 * block
    times = np.arange(n) / rate
    spectrum, rising = design(1, n, rate), signal.chirp(times, 300, times[-1], 3000)
    plain = extract(spectrum, rising)
    loudest = plain.reshape(8, -1).argmax(1)
    assert (np.diff(loudest) >= 0).all() and len(set(loudest)) > 5

    padded = np.r_[np.zeros(9 * block), 9000 * rising, np.zeros(3 * block + 7)]
    padded = np.round(padded + noise(len(padded)) + 2048).astype(int)
    assert extract(spectrum, padded, typecode="h") == pytest.approx(plain, abs=0.01)


def test_sound_in_one_frame_keeps_its_loudness():
    spectrum, x = design(1, 256, 8000), noise(256)
    assert extract(spectrum, 10 * x) - extract(spectrum, x) == pytest.approx(np.log(100), abs=1e-4)


def test_the_bands_are_even_in_log_frequency_or_in_mels():
    assert list(design(1, 512, 100, 7).edges) == [1, 4, 8, 16, 32, 64, 128, 257]
    hertz = np.array(design(1, 8000, 8000).edges[:-1], float) * 8000 / 256
    low, high = (2595 * np.log10(1 + f / 700) for f in (60, 4000))
    wanted = 700 * (10 ** (np.linspace(low, high, 17)[:-1] / 2595) - 1)
    assert hertz == pytest.approx(wanted, abs=8000 / 512)


@pytest.mark.parametrize("rate", [None, 25, 8000, 44100, 1e9])
def test_every_design_can_be_stored(rate):
    for length in (1, 2, 7, 100, 5000):
        for n_bands, n_frames in ((None, None), (1, 1), (40, 3), (256, 1)):
            spectrum = design(2, length, rate, n_bands, n_frames)
            record = spectrum.record()
            assert layout(record.sizes) == [("H", len(spectrum.edges))]
            copy = from_record(record)
            copy.check()
            row = extract(copy, noise(9), noise(9, 1))
            assert len(row) == spectrum.n_outputs and np.isfinite(row).all()
            assert row.tolist() == extract(spectrum, noise(9), noise(9, 1)).tolist()
            assert n_bands is None or len(row) == 2 * n_bands * n_frames


@pytest.mark.parametrize(
    "place, size", [(1, 9), (2, 96), (2, 8192), (3, 31), (3, 129), (4, 0), (5, 0), (6, 23), (7, 2)]
)
def test_a_bad_size_is_refused(place, size):
    sizes = design(1, 96).record().sizes
    sizes[place] = size
    with pytest.raises(ValueError, match="bad spectrum"):
        layout(sizes)


@pytest.mark.parametrize("place, edge", [(0, 0), (1, 1), (4, 2), (8, 66)])
def test_a_bad_edge_is_refused(place, edge):
    spectrum = design(1, 128)
    spectrum.edges[place] = edge
    with pytest.raises(ValueError, match="bad spectrum"):
        spectrum.check()


@pytest.mark.parametrize(
    "option", [{"rate": 0}, {"rate": "8k"}, {"n_bands": 0}, {"n_bands": 257}, {"n_frames": 1.5}]
)
def test_a_bad_option_is_refused_by_name(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        design(1, 100, **option)


def test_too_many_features_are_refused():
    with pytest.raises(ValueError, match="over 65535 features"):
        design(3, 100, None, 200, 200)


@pytest.mark.parametrize("runtime", [*runtimes.EVERY[1:], "armv6m"])
def test_every_interpreter_finds_the_same(runtime, tmp_path, capsys):
    """The integers exactly, in machine code where there is any, and the features closely."""
    has_twin = runtime in ("micropython", "single", "chip", "armv6m")
    shapes = [*SHAPES, (4096, 4096)] if runtime in runtimes.UNIX_PORTS else SHAPES
    device.report_integers(shapes)
    integers = capsys.readouterr().out
    device.report_features()
    features = np.array(capsys.readouterr().out.split(), float)

    source = SCRIPT + f"report_integers({shapes})\nprint('and')\nreport_features()\n"
    source += "assert in_machine_code()" if has_twin else ""
    if runtime == "armv6m":
        printed = chip.run(source, arch=runtime)
    else:
        printed = runtimes.run(runtime, source, tmp_path)
    their_integers, their_features = printed.split("and\n")
    assert their_integers == integers
    assert np.array(their_features.split(), float) == pytest.approx(features, abs=1e-3)


def test_nbytes_is_what_a_board_holds(tmp_path):
    source = """
import gc
from tinyml.solvers.sensors.spectrum_design import design
design(1, 8000, 8000)
gc.collect()
before = gc.mem_alloc()
spectrum = design(1, 8000, 16000)
gc.collect()
print(gc.mem_alloc() - before, spectrum.nbytes())
"""
    taken, told = map(int, runtimes.run("single", source, tmp_path).split())
    assert told < taken < told + 1000  # objects' headers are not counted


def test_the_instructions_on_the_chip():
    names = ["128 integers, 8 bands", "A second of 8 kHz sound, with no silence"]
    window, second = chip_spectrum.instructions(names)
    assert window <= 217_000 and second < 16_000_000
