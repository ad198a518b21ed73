"""Awkward 16-bit series, and what the spectrum makes of them. It runs on every interpreter."""

from tinyml.core.buffers import packed
from tinyml.core.generator import Generator
from tinyml.signal.integer_bands import IntegerBands, ops
from tinyml.signal.series import Series
from tinyml.solvers.sensors.spectrum_design import design

LOW, HIGH = -32768, 32767


def awkward(n):
    """The loudest series of several shapes, a quiet one far from 0, and noise."""
    generator = Generator(n)
    return [
        [HIGH if i % 2 else LOW for i in range(n)],
        [HIGH if i % 4 < 2 else LOW for i in range(n)],
        [HIGH if 2 * i < n else LOW for i in range(n)],
        [LOW if i == n // 2 else HIGH for i in range(n)],
        [HIGH if i == 0 else LOW + i % 3 for i in range(n)],
        [LOW + generator.below(2) for _ in range(n - 2)] + [LOW + 1, LOW],
        [generator.below(256) * 256 + generator.below(256) + LOW for _ in range(n)],
    ]


def report_integers(shapes):
    """For each size and width, the transform's points and the powers of wide and narrow bands."""
    for size, width in shapes:
        bands = IntegerBands(size, size, packed("H", sorted({1, 2, size // 2, size // 2 + 1})))
        for values in awkward(width):
            samples = packed("h", [7] + values)
            low, spread = bands.extent(samples, 1, width + 1)
            bands.begin(width, low, spread)
            powers = list(bands.measure(samples, 1))
            digest = 0
            for point in bands.points:
                digest = (31 * digest + point) % 1000003
            print(low, spread, powers, digest)


def report_features():
    for length, rate in ((40, None), (100, 8000)):
        spectrum = design(1, length, rate, 4, 2)
        values = awkward(length)[-1]
        for typecode in "hf":
            row = spectrum.extract(Series([packed(typecode, values)], length, typecode == "h"))
            print(" ".join([str(level) for level in row]))


def in_machine_code():
    return "viper" in ops.__name__
