"""The picture stage of the models-3 profile. Its levels are worked out by hand, or from V3."""

from math import isqrt

import numpy as np

from tests.conformance.generate import HAND, SPEC, specimens
from tests.conformance.generate.verdicts import Kind


def picture(height=2, width=2, factor=1, channels=1, d=None, m=None):
    d = specimens.given(d, (height // max(factor, 1)) * (width // max(factor, 1)) * channels)
    sizes = [d, specimens.given(m, d), height, width, factor, channels]
    return specimens.made(15, sizes, span=specimens.array("f", 2))


def levels_of(pixels):
    """V3, for bytes."""
    pixels, n = np.array(pixels, int), len(pixels)
    gaps = pixels - (pixels.sum() + n // 2) // n
    gain = 2**21 // isqrt(256 * (int((gaps**2).sum()) // n + 1))
    return np.clip((gaps * gain + 2048) // 4096, -127, 127).tolist()


def add_cases(suite):
    suite = suite.of("models-3")
    kind = Kind(suite, "a picture", picture)
    kind.basics()
    kind.size("m", outside=[3, 5])
    kind.size("d", outside=[3, 5])
    kind.size("channels", [3], [2, 4])
    kind.size("factor", [2], [0, 3], d=1)
    kind.size("width", [128], [129], height=128)
    kind.size("width", [1024], [1025], height=1024, factor=64)
    for span, is_sound in (([-5, 40], True), ([1, 1], False), ([0, -1], False)):
        kind.judge(f"the span {span}", picture().holding(span=span), is_sound)
    kind.refuses("a picture in a file of version 2", picture(), rule="F3", version=2)
    kind.opens("an 8-bit model after a picture", picture(), specimens.network8(4))

    def add(name, catches, source, stage, rows, levels):
        args, exact = [specimens.file_of(stage), rows], {"near": levels, "within": 0}
        suite.add("transform", f"picture-{name}", "V3", catches, source, args, exact)

    rows, levels = [[10, 10, 30, 30], [110, 110, 130, 130]], [[-32, -32, 32, 32]] * 2
    add("light", "levels that change with the light", HAND, picture(), rows, levels)
    rows = [[7] * 4, [0.5] * 4, [-3e38] * 4]
    add("flat", "dividing by a deviation of 0", HAND, picture(), rows, [[0] * 4] * 3)
    rows = [
        [0, 0.25, 0.5, 1],
        [1000, 1001, 1002, 1004],
        [-3e38, -1.5e38, 1e35, 3e38],
        [0, 1, 2, 256],
    ]
    levels = [levels_of([0, 64, 128, 255])] * 3 + [levels_of([0, 1, 2, 255])]
    add("stretched", "numbers that are taken for bytes", SPEC, picture(), rows, levels)
    chance = np.random.default_rng(0)
    rows = [chance.integers(low, high, 36).tolist() for low, high in ((0, 256), (99, 103), (0, 40))]
    rows += [[255] + [0] * 35, [0] + [255] * 35]
    catches = "a mean, a deviation or a level that is rounded or held in another way"
    add("bytes", catches, SPEC, picture(3, 4, 1, 3), rows, [*map(levels_of, rows)])
    for span, row, levels in (
        ([0, 255], [0, 100, 200.5, 300], [-127, -28, 73, 127]),
        ([10, 61], [0, 11, 40, 60], [-127, -123, 22, 122]),
    ):
        stage = picture().holding(span=span)
        add(f"span-to-{span[1]}", "standardising in spite of a span", HAND, stage, [row], [levels])
