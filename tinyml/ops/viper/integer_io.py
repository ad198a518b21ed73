"""`take` and `largest` of integer.py in machine code, which every 8-bit predictor needs."""

from array import array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tinyml.ops.hints import Boxed as object
    from tinyml.ops.hints import micropython, ptr8, ptr32


class _Slices:
    def __getitem__(self, part: slice) -> slice:
        return part


_ALL = _Slices()[:]  # made once, since each [:] allocates
_type: "Callable[[object], type]" = type  # a global is found sooner than a builtin


@micropython.viper
def _take_each(row: object, out: object, width: int) -> int:
    levels = ptr8(out)
    for j in range(width):
        value = row[j]
        levels[j] = int(value)  # TypeError, unless it is an integer; but a huge one is cut short
        if out[j] != value:
            return 0
    return 1


@micropython.viper
def _has_signs(byte: ptr8, end: int, row: object) -> int:
    """Whether a buffer of `end` bytes reads as signed. Its first byte from 128 up tells."""
    first = int(byte)
    end += first
    while int(byte) ^ end:
        if byte[0] >> 7:
            return 1 if int(row[int(byte) - first]) < 0 else 0
        byte = ptr8(int(byte) + 1)
    return 1


@micropython.viper
def take(row: object, out: object, width: object) -> int:
    if _type(row) is array:
        try:
            out[_ALL] = row
            return int(_has_signs(out, width, row))
        except ValueError:
            pass  # its items are wider than bytes
    try:
        return int(_take_each(row, out, width))
    except (TypeError, OverflowError):
        return 0


@micropython.viper
def largest(values: ptr32, n: int, floor: int) -> int:
    sign = 1
    sign <<= 30
    digits = sign - 1
    best = -1
    for r in range(n):
        value = values[r]
        value = (value & digits) - (value & sign)
        if value > floor:
            best = r
            floor = value
    return best
