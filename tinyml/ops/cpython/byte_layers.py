"""CPython's twin of byte_layers.py, which works on a unit's weights at a time."""

import sys
from array import array
from operator import mul

from tinyml.ops.byte_layers import (
    MAX_WEIGHT,
    backward,
    count_of,
    output_errors,
    place_of,
    rectify,
    widen,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints

__all__ = (
    "backward",
    "count_of",
    "descend",
    "forward",
    "output_errors",
    "place_of",
    "rectify",
    "widen",
)

TOP_BYTE = 2 if sys.byteorder == "little" else 1


def forward(
    weights: "array[int]", total: int, inputs: "Ints", width: int, sums: "Ints", n: int
) -> None:
    levels, row = weights.tobytes()[TOP_BYTE::4], tuple(inputs)
    start = -128 * sum(row)
    for unit in range(n):
        sums[unit] = sum(map(mul, levels[unit * width : (unit + 1) * width], row), start)


def descend(
    weights: "array[int]", rate: int, inputs: "Ints", width: int, errors: "Ints", n: int
) -> None:
    """A unit's weights are the 32-bit lanes of one integer. Any that leaves its range shows."""
    order = sys.byteorder
    ones = int.from_bytes(array("i", [1]) * width, order)
    row = int.from_bytes(array("i", [x + 128 for x in inputs]), order) - 128 * ones
    beyond = ones * (0xFF << 24)
    with memoryview(weights).cast("B") as memory:
        for unit in range(n):
            if step := errors[unit] * rate + 512 >> 10:
                at = unit * width
                own = slice(4 * at, 4 * (at + width))
                lanes = int.from_bytes(memory[own], order) + step * row
                if lanes & beyond:
                    moved = [w + step * x for w, x in zip(weights[at : at + width], inputs)]
                    held = [0 if w < 0 else w if w < MAX_WEIGHT else MAX_WEIGHT for w in moved]
                    memory[own] = array("i", held).tobytes()
                else:
                    memory[own] = lanes.to_bytes(4 * width, order)
