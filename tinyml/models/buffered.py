"""What windows and events share: gathering samples, singly or in blocks."""

from tinyml.core.buffers import packed
from tinyml.core.checks import sequence
from tinyml.core.delay import delayed, import_module
from tinyml.core.platform import IN_MONTY, ON_BOARD, SINGLE
from tinyml.signal.buffer import SampleBuffer, holds_integers, take_one
from tinyml.models.stage import Stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Values
    from tinyml.signal import blocks
else:
    blocks = delayed("tinyml.signal.blocks")

MAX_VALUES = 1 << 20  # in a stream's buffers

VIEW = None if IN_MONTY else memoryview


class BufferedStream(Stream):
    """Gathers samples until it holds `due` of them, and then takes a `look` at them."""

    due: int

    def __init__(self, n_channels: int, n_outputs: int, length: int, has_magnitude: bool) -> None:
        """A board takes lists of integers as integers, unless that would round a magnitude."""
        self.n_inputs = n_channels
        self.n_outputs = n_outputs
        self.length = length
        self.samples = SampleBuffer(n_channels, length)
        self.samples.takes_lists = ON_BOARD and not has_magnitude
        self.view: object = None  # a board's last memoryview: to check it again would allocate
        self.reset()

    def look(self) -> "list[float] | None":
        """A row, if one is complete. It drops the samples that are done with, and sets `due`."""
        raise NotImplementedError

    def prepare(self) -> None:
        """Several channels' blocks are often lists. A sound's are arrays, which need no more."""
        if self.n_inputs > 1:
            import_module("tinyml.signal.blocks")

    def reset(self) -> None:
        self.samples.clear()
        self.latest = None
        self.unknown_rows = ()

    def gather(self, sample: object) -> bool:
        return take_one(self.samples, sample, self.due - 1)

    def push(self, sample: object, number: int = 0) -> "list[float] | None":
        samples = self.samples
        if not take_one(samples, sample, samples.capacity):
            samples.append(sample, number)
        return None if samples.length < self.due else self._next_row()

    def checked(self, block: object) -> "Values":
        """A block as one flat buffer. An array of integers is that already."""
        is_typed = type(block) is not VIEW or block is self.view
        if is_typed and holds_integers(block) and not len(block) % self.n_inputs:
            return block
        flat = blocks.interleaved(block, self.n_inputs, self.samples.takes_lists)
        self.view = block if ON_BOARD and type(block) is VIEW else None
        return flat

    def fill(self, flat: "Values", at: int) -> int:
        """Take a checked block's samples from `at` on, until a look is due. Returns how many."""
        count = max(0, min(len(flat) // self.n_inputs - at, self.due - self.samples.length))
        self.samples.extend(flat, at, count)
        return count

    def push_block(self, block: object) -> "Sequence[Values]":
        flat = self.checked(block)
        samples, at, stop = self.samples, 0, len(flat) // self.n_inputs
        rows: list[Values] | None = None  # no list is made until it is needed
        self.unknown_rows = ()
        while at < stop:
            at += self.fill(flat, at)
            if samples.length >= self.due and self._next_row() and self.latest:
                rows = rows or []
                if not self.latest_is_known:
                    self.unknown_rows = list(self.unknown_rows) + [len(rows)]
                rows.append(self.latest)
        return rows or ()

    def is_row(self, given: object) -> bool:
        return sequence(given, "row 0")[1] == self.n_outputs != self.n_inputs

    def _next_row(self) -> "list[float] | None":
        row = self.look()
        if row:
            self.latest = packed("f" if SINGLE else "d", row)
        return row

    def nbytes(self) -> int:
        return 4 * self.n_inputs * self.length
