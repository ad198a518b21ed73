"""A RowStore that holds rows of bytes, and allocates nothing to pick one or take one in."""

from tinyml.core.buffers import SMALL_INT_MAX, copy, zeros
from tinyml.core.progress import commit
from tinyml.ops.twins import fastest
from tinyml.solvers.neighbors.row_store import RowStore

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.generator import Generator
    from tinyml.core.hints import Ints
    from tinyml.ops import byte_layers as ops
else:
    ops = fastest("byte_layers")


class ByteStore(RowStore):
    """Slot i's row starts at rows[i * width]. New rows come from the buffer `incoming`."""

    def __init__(self, capacity: int, incoming: "Ints") -> None:
        RowStore.__init__(self, capacity)
        self.width = len(incoming)
        self.rows = zeros("b", capacity * self.width)
        self.incoming = incoming
        self.slot = self.c = self.stamp = 0  # of the row on its way in
        self.write = self._write  # bound now, since the heap may be locked later

    def pick(self, c: int, generator: "Generator") -> int:
        size = ops.count_of(self.ids, self.count, c)
        return ops.place_of(self.ids, self.count, c, generator.below(size)) if size else -1

    def take_in(self, c: int, k: int, generator: "Generator") -> None:
        """`add`, for the incoming row."""
        slot = self.count
        if slot == len(self.ids):
            giver, largest = c, ops.count_of(self.ids, slot, c)
            for other in range(k):
                size = ops.count_of(self.ids, slot, other)
                if size > largest:
                    giver, largest = other, size
            slot = self.pick(giver, generator)
        self.slot, self.c, self.stamp = slot, c, self.clock
        commit(self.write, 0)

    def _write(self) -> None:
        slot, rows, incoming = self.slot, self.rows, self.incoming
        at = slot * self.width
        for j in range(self.width):
            rows[at + j] = incoming[j]
        self.ids[slot], self.stamps[slot] = self.c, self.stamp
        self.count = max(self.count, slot + 1)
        self.clock = self.stamp + 1 if self.stamp < SMALL_INT_MAX else 0

    def put(self, slot: int, rows: "Ints", i: int) -> None:
        """Copy row i of a buffer of rows."""
        copy(self.rows, slot * self.width, rows, i * self.width, self.width)

    def move(self, to: int, slot: int) -> None:
        self.put(to, self.rows, slot)
