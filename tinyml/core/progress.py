"""Work that takes time: telling the user how far it is, being stopped, and running out of room."""

from tinyml.core.delay import delayed
from tinyml.core.platform import IN_WEBASSEMBLY, ON_BOARD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tinyml.core import webassembly
    from tinyml.core.hints import Callback
else:
    webassembly = delayed("tinyml.core.webassembly")

MAX_STEPS = 1000000  # a count of steps stops here, so that no learning rate dwindles to nothing
SPARE_BYTES = 512  # for the slices and numbers that a change makes and drops


class Progress:
    """Solvers call `tick` after each piece of work, and end early once it says to stop."""

    def __init__(self, callback: "Callback | None" = None) -> None:
        if isinstance(callback, (list, tuple)) or hasattr(callback, "dtype"):  # fit(X, y, weights)
            raise ValueError("progress must be a function; there is no sample_weight")
        self.callback = callback
        self.count = 0
        self.stopped = False

    def tick(self) -> bool:
        """Call the user's function. True, from then on, once it has asked to stop."""
        if IN_WEBASSEMBLY:
            webassembly.check_heap()
        if self.callback is not None and not self.stopped:
            self.count += 1
            self.stopped = bool(self.callback(self.count))
        return self.stopped


def commit(change: "Callable[[], None]", spare_bytes: int = SPARE_BYTES) -> None:
    """Make a change of several steps whole, even if Ctrl-C cuts into it.

    All that it keeps must be allocated already, and running it again must do no harm. If the heap
    has no `spare_bytes` for what it makes and drops, the MemoryError comes before it starts.
    """
    if ON_BOARD and spare_bytes:
        ([None] * (spare_bytes // 4)).clear()  # which frees them at once
    try:
        change()
    except BaseException:
        change()
        raise


def shortage(message: str, size: int) -> MemoryError:
    """The error for work that could not get `size` bytes. It says if that many are free."""
    if IN_WEBASSEMBLY:
        webassembly.check_heap()  # whose error has the better advice
    elif ON_BOARD:
        gc = __import__("gc")
        gc.collect()
        if gc.mem_free() > 2 * size:
            message += (
                ". %d bytes are free, but perhaps not in one piece: against fragmentation, make "
                "each Matrix first, and keep rows in it instead of in lists" % gc.mem_free()
            )
    return MemoryError(message)
