"""Buffers of a fixed size. A buffer is an `array`; in Monty, which has none, a list of doubles."""

from tinyml.core.platform import IN_MONTY, INTERPRETER, ON_BOARD

if not IN_MONTY:
    from array import array
if ON_BOARD:
    import gc

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, MutableSequence, Sequence
    from typing import Any, Literal, overload

    from tinyml.core.hints import FloatCode, Floats, IntCode, Ints, T

INFINITY = float("inf")
FLOAT_MAX = 3.4028235e38  # the largest 32-bit float
FLOAT_TINY = 1e-37  # about the smallest that keeps all its digits
FLOAT_EPSILON = 1.2e-7  # its step, relative to its size
# A column's spread, relative to its size, under which it lies too far from 0:
FAR = 0.02  # for dot products and gradient steps
NARROW = 1e-4  # for a 32-bit float, which has about a thousand values left for it
SMALL_INT_MAX = 0x3FFFFFFF  # past this, a 32-bit board allocates for each integer
MAX_BYTE_WIDTH = 8192  # of a row of bytes whose sums stay within that
BIG_BUFFER = 256  # bytes
FEW_ZEROS = 64
ITEM_BYTES = {"b": 1, "B": 1, "h": 2, "H": 2, "i": 4, "f": 4, "d": 8}

if TYPE_CHECKING:

    @overload
    def packed(typecode: IntCode, values: Iterable[int]) -> Ints: ...
    @overload
    def packed(typecode: FloatCode, values: Iterable[float]) -> Floats: ...
    @overload
    def packed(typecode: str, values: Iterable[float]) -> MutableSequence[Any]: ...


def packed(typecode: str, values: "Iterable[float]") -> "Ints | Floats":
    """A new buffer that holds `values`."""
    if IN_MONTY:
        return [value + 0.0 for value in values] if typecode in "fd" else list(values)
    return array(typecode, values)


def tidy() -> None:
    """On a board, collect the garbage that float arithmetic leaves.

    What is allocated next then lands low in the heap, and the free space stays in one piece.
    """
    if ON_BOARD:
        gc.collect()


class _Zeros:
    """Zeros that take no room. They have a length, so MicroPython sizes an array of them once.

    It takes 400 instructions to store each, so only the first `given` are.
    """

    def __init__(self, length: int, given: int) -> None:
        self.length = length
        self.given = given

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> "Iterator[int]":
        return (0 for _ in range(self.given))


if TYPE_CHECKING:

    @overload
    def zeros(typecode: IntCode, length: int) -> Ints: ...
    @overload
    def zeros(typecode: FloatCode, length: int) -> Floats: ...
    @overload
    def zeros(typecode: str, length: int) -> MutableSequence[Any]: ...


def zeros(typecode: str, length: int) -> "Ints | Floats":
    """A new buffer of zeros, made in one allocation of its final size."""
    if ON_BOARD:
        if length * ITEM_BYTES[typecode] >= BIG_BUFFER:
            tidy()
        done = min(length, FEW_ZEROS) if INTERPRETER == "micropython" else length
        buffer = array(typecode, _Zeros(length, done))
        while done < length:
            copy(buffer, done, buffer, 0, min(done, length - done))
            done *= 2
        return buffer
    if IN_MONTY:
        return [0.0 if typecode in "fd" else 0] * length
    return array(typecode, [0]) * length


if TYPE_CHECKING:

    @overload
    def view(buffer: MutableSequence[T], start: int, stop: int) -> MutableSequence[T]: ...
    @overload
    def view(buffer: Sequence[T], start: int, stop: int) -> Sequence[T]: ...


def view(buffer: "Any", start: int, stop: int) -> "Sequence[object]":
    """A part of a buffer, for reading at once. A board copies nothing."""
    whole: Sequence[object] = memoryview(buffer) if ON_BOARD else buffer
    return whole[start:stop]


def copy(
    target: "MutableSequence[T]", at: int, source: "Sequence[T]", start: int, count: int
) -> None:
    """Copy `count` items between buffers of one typecode. The two parts may overlap."""
    target[at : at + count] = view(source, start, start + count)


def rounded(value: float) -> float:
    """The value as a float buffer gives it back: a stored 0.1 is not 0.1."""
    return packed("f", [value])[0]


def index_type(count: int) -> "Literal['H', 'i']":
    """The smallest typecode for the numbers up to `count`."""
    return "H" if count < 65536 else "i"


def index_bytes(count: int) -> int:
    """The bytes of `numbered(count)`."""
    return ITEM_BYTES[index_type(count)] * count


def numbered(count: int) -> "Ints":
    """A new buffer of the numbers below `count`."""
    return packed(index_type(count), range(count))


def as_bytes(row: "Sequence[float]") -> "Ints | None":
    """The row as a buffer of signed bytes. None if it is not bytes, or if its sums may overflow."""
    whole = tuple(map(int, row))
    if whole == tuple(row) and min(whole) >= -128 and max(whole) < 128:
        return packed("b", whole) if len(whole) <= MAX_BYTE_WIDTH else None
    return None
