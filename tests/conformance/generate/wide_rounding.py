"""The wide rounding of the models-3 profile."""

from tests.conformance.generate import HAND, specimens
from tests.conformance.generate.files import stage, tml
from tests.conformance.generate.verdicts import Kind


def wide_rounding(d=2, m=None):
    return specimens.rounding(d, m)._replace(kind=11)


def add_cases(suite):
    suite = suite.of("models-3")
    kind = Kind(suite, "a wide rounding", wide_rounding)
    kind.basics()
    kind.size("m", outside=[1, 3])
    kind.positive("scales")
    kind.refuses("a wide rounding in a file of version 2", kind.build(), rule="F3", version=2)
    kind.refuses("an 8-bit model after a wide rounding", kind.build(), specimens.network8())

    file = tml(stage(11, [1, 1], "ff", [10], [2]), start=b"\x89TML\x03\x00")
    for name, catches, values, levels in (
        ("halves", "halves rounded to even", [11, 9, 7], [1, 0, -1]),
        ("far", "saturating at a byte", [300, -300], [145, -155]),
        ("limits", "a level that wraps", [65545, -65527, 3e38, -3e38], [32767, -32768] * 2),
    ):
        rows, expected = [[value] for value in values], [[level] for level in levels]
        exact = {"near": expected, "within": 0}
        suite.add("transform", f"wide-rounding-{name}", "M8", catches, HAND, [file, rows], exact)
