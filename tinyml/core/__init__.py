"""Private: buffers, input checks and the small formulas that every layer shares.

This file holds what every program needs, and is the one place that knows how interpreters
differ on buffers. It is a single file because each module costs a board most of a kilobyte.

A buffer is an `array`. Monty has none, so there it is a list, which holds doubles.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data, Row

try:
    from array import array

    INTERPRETER = sys.implementation.name
except ImportError:
    INTERPRETER = "monty"

MICROPYTHON = INTERPRETER == "micropython"
INFINITY = float("inf")
ITEM_BYTES = {"b": 1, "B": 1, "h": 2, "H": 2, "i": 4, "f": 4, "d": 8}


def packed(typecode: str, values: "Data") -> "Buffer":
    """A new buffer that holds `values`."""
    if INTERPRETER == "monty":
        return [value + 0.0 for value in values] if typecode in "fd" else list(values)
    return array(typecode, values)


def zeros(typecode: str, length: int) -> "Buffer":
    """A new buffer of zeros, made in one allocation of its final size."""
    if not MICROPYTHON:
        one: Data = packed(typecode, [0])
        buffer: Buffer = one * length
        return buffer
    # A range has a length, so the array is sized once. Integer stores wrap harmlessly.
    buffer = array(typecode, range(length))
    for k in range(length):
        buffer[k] = 0
    return buffer


def view(buffer: "Data", start: int, stop: int) -> "Buffer":
    """A part of a buffer, for reading at once. MicroPython copies nothing."""
    whole: Data = memoryview(buffer) if MICROPYTHON else buffer
    part: Buffer = whole[start:stop]
    return part


def sequence(X: "Data", name: str = "X") -> "tuple[Data, int]":
    """Something that iterates over the rows of X, and their number."""
    if hasattr(X, "iloc"):  # pandas iterates over column names
        X = X.values
    try:
        if not isinstance(X, (str, dict)):
            return X, X.n_rows if hasattr(X, "n_rows") else len(X)
    except TypeError:
        pass
    raise ValueError("%s must be a sequence, not %s" % (name, type(X).__name__))


def checked_row(row: "Data", width: int, number: int = 0, typecode: str = "f") -> "Row":
    """Row `number` as `width` finite floats, rounded as a buffer would round them."""
    if hasattr(row, "tolist"):
        row = row.tolist()
    try:
        if INTERPRETER != "monty" and not isinstance(row, (dict, set)):  # Monty never overflows
            values = tuple(packed(typecode, row if isinstance(row, list) else tuple(row)))
            total = sum(values)
            if total - total == 0 and len(values) == width:
                return values
    except (TypeError, ValueError, OverflowError):
        pass
    from tinyml.core.faults import inspected_row

    return inspected_row(row, width, number, typecode)


def shed() -> int:
    """With under 64 KB free, let go of the modules that only serve one step of some work.

    The next fit, load or save imports them again. Returns the free bytes; 0 off MicroPython.
    """
    if not MICROPYTHON:
        return 0
    gc = __import__("gc")
    gc.collect()
    for name in list(sys.modules) if gc.mem_free() < 65536 else ():
        parts = name.rsplit(".", 1)
        if (
            parts[0] in ("tinyml.core", "tinyml.solvers")
            or name == "tinyml.ops.vectors"
            or (parts[0][:7] == "tinyml." and parts[1][0] == "_")
        ):
            sys.modules.pop(name)
            delattr(sys.modules[parts[0]], parts[1])
    gc.collect()
    free: int = gc.mem_free()
    return free


class Room:
    """Surrounds imports. Code takes as much of a small heap as data does, and scatters it.

    This sheds what it can, and then collects garbage often, so that the new modules fill the
    holes and leave the free space in one piece.
    """

    def __enter__(self) -> None:
        self.threshold = None
        if 0 < shed() < 196608 and hasattr(__import__("gc"), "threshold"):
            self.threshold = __import__("gc").threshold()
            __import__("gc").threshold(512)

    def __exit__(self, *_: object) -> None:
        if self.threshold:
            __import__("gc").collect()
            __import__("gc").threshold(self.threshold)
