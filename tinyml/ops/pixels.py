"""The reference for the loops over a picture's bytes, in which a pixel's channels lie together."""

from tinyml.core.buffers import packed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Ints

RED, GREEN, BLUE = 19595, 38470, 7471  # their shares of grey in 65,536ths, as in ITU-R BT.601
GAIN_BITS = 12


def shrink(frame: "Sequence[int]", out: "Ints", plan: "Sequence[int]") -> None:
    """The mean of each square of factor x factor pixels. `line` bytes are one row of the frame."""
    height, width, n_channels, factor, line = plan
    area, run, k = factor * factor, factor * n_channels, 0
    for top in range(0, height * factor * line, factor * line):
        for corner in range(top, top + width * run, run):
            for first in range(corner, corner + n_channels):
                total = area // 2
                for start in range(first, first + factor * line, line):
                    for at in range(start, start + run, n_channels):
                        total += frame[at]
                out[k] = total // area
                k += 1


def to_grey(colours: "Sequence[int]", out: "Ints", n: int) -> None:
    """`out` may be `colours`."""
    for k in range(n):
        red, green, blue = colours[3 * k], colours[3 * k + 1], colours[3 * k + 2]
        out[k] = (RED * red + GREEN * green + BLUE * blue + 32768) >> 16


def total(pixels: "Sequence[int]", n: int) -> int:
    return sum([pixels[k] for k in range(n)])


def squares(pixels: "Sequence[int]", n: int, centre: int) -> int:
    return sum([(pixels[k] - centre) ** 2 for k in range(n)])


def to_levels(pixels: "Sequence[int]", out: "Ints", centre: int, gain: int) -> None:
    """(pixel - centre) * gain / 4096, rounded, and held from -127 to 127."""
    half = 1 << (GAIN_BITS - 1)
    levels = (((pixel - centre) * gain + half) >> GAIN_BITS for pixel in range(256))
    table = packed("b", [min(max(level, -127), 127) for level in levels])
    for k in range(len(out)):
        out[k] = table[pixels[k]]
