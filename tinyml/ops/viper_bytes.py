"""`take` and `largest` of integer.py in machine code, which every 8-bit predictor needs.

viper.py says how such code is written. The other viper modules take their types from here.
"""

# Viper calls any Python value an `object`, and turns one into a pointer as it is passed.
# mypy: disable-error-code="arg-type, attr-defined, call-overload, empty-body, index"

from array import array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import T

    class micropython:
        @staticmethod
        def viper(function: T) -> T:
            """MicroPython's compiler acts on this name itself, so there is nothing to import."""
            return function

    class ptr8:
        """Viper's cast of a buffer or an address."""

        def __init__(self, target: object) -> None: ...
        def __int__(self) -> int: ...
        def __getitem__(self, at: int) -> int: ...
        def __setitem__(self, at: int, value: int) -> None: ...

    ptr16 = ptr8
    ptr32 = ptr8


class _Slices:
    def __getitem__(self, part: slice) -> slice:
        return part


_ALL = _Slices()[:]  # made once, since each [:] allocates
_type = type  # a global is found sooner than a builtin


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
