"""The reference for rounding a row to levels, with which every 8-bit prediction starts."""

from math import floor

from tinyml.core.buffers import FLOAT_MAX, packed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeAlias

    from tinyml.core.hints import Floats, Ints, Values

    # The centres and scales, as 32-bit floats; room for five more, which the twins use; the
    # number of columns; and the limit. A board pays for each argument, so they come as one.
    Grid: TypeAlias = tuple[Values, Values, Floats, int, int]

PLAIN_ROWS: "tuple[type[Values], ...]" = (list, tuple, type(packed("f", ())))


def round_row(row: object, grid: "Grid", out: "Ints") -> int:
    """out = floor((row - centres) / scales + 1/2), held from -limit to limit - 1.

    `out` has bytes if the limit is 128, and else 16 bits. Returns 1 if the row is a list, tuple or
    array of the right length, whose items are finite as 32-bit floats. Otherwise it returns 0.
    """
    centres, scales, _, width, limit = grid
    if not (isinstance(row, PLAIN_ROWS) and len(row) == width):
        return 0
    try:
        floats = packed("f", row)
    except (TypeError, ValueError, OverflowError):
        return 0
    for j, x in enumerate(floats):
        if not abs(x) <= FLOAT_MAX:
            return 0
        gap = x - centres[j]
        place = gap / scales[j] + 0.5
        if -limit < place < limit:
            level = floor(place)
            if level == place and _falls_short(gap, level - 0.5, scales[j]):
                level -= 1
            out[j] = level
        else:
            out[j] = -limit if place < 0 else limit - 1
    return 1


def _falls_short(gap: float, steps: float, scale: float) -> bool:
    """Whether gap < steps * scale, which single precision may have rounded to a tie.

    The scale is split into two halves of 12 bits, whose products lose nothing.
    """
    spread = 4097.0 * scale
    head = spread - (spread - scale)
    return gap - steps * head < steps * (scale - head)
