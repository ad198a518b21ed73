"""Stopping in time on MicroPython's WebAssembly build.

That build collects garbage only between calls from JavaScript, and each float operation leaves
some. So one long call fills the 2 GiB that it can have, and then the interpreter hangs.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tinyml.core.hints import T

LIMIT = 1700000000  # bytes in use. The rest is for the work between two checks, and for the error.
WRAP = 1 << 31  # from 1 GiB on, `id` and `mem_alloc` give this much too little
FULL = (
    "this call has all but filled WebAssembly's 2 GiB, as nothing is freed until Python returns to "
    "JavaScript. Split the work over several calls from JavaScript, each with one partial_fit, one "
    "fold or a few rows to predict; or use fewer rows or a smaller model"
)


class _Gauge:
    """Counting the bytes in use reads the whole heap, which can take a second, so it is put off.

    A new object takes the first free place. The way that its address has come since the last
    count therefore tells how much `room` may have been used up.
    """

    def __init__(self) -> None:
        self.address = 0
        self.room = 0

    def is_full(self) -> bool:
        address = id(object()) % WRAP
        self.room -= abs(address - self.address)
        self.address = address
        if self.room <= 0:
            room = LIMIT - __import__("gc").mem_alloc() % WRAP
            self.room = room if room > LIMIT // 20 else 0  # a little is not worth another count
        return self.room == 0


_gauge = _Gauge()


def check_heap() -> None:
    """Raise MemoryError if the heap is nearly full."""
    if _gauge.is_full():
        raise MemoryError(FULL)


def watched(function: "Callable[[object], T]") -> "Callable[[object], T]":
    """The function of a row, with a check of the room before each call."""

    def call(row: object) -> "T":
        check_heap()
        return function(row)

    return call
