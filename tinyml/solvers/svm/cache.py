"""A cache of kernel columns within a fixed number of bytes."""

from tinyml.core.buffers import ITEM_BYTES
from tinyml.core.platform import IN_WEBASSEMBLY, ON_BOARD
from tinyml.ops.columns import ColumnStore, scratch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Ints
    from tinyml.solvers.svm.gram import Gram

DEFAULT_BYTES = 4096 if ON_BOARD and not IN_WEBASSEMBLY else 48 << 20
NO_ROW = 65535


def _size(n_rows: int, column_bytes: int, cache_bytes: "float | None") -> "tuple[int, int]":
    """The whole columns that fit: at least two, and no more than exist. And the slots for them.

    A problem on fewer rows has shorter columns, and so can use more slots.
    """
    allowed = DEFAULT_BYTES if cache_bytes is None else int(cache_bytes)
    n_columns = max(2, min(n_rows, allowed // column_bytes))
    return n_columns, min(n_rows, 8 * n_columns)


def column_cache_bytes(n_rows: int, repeats: int, cache_bytes: "float | None") -> int:
    n_columns, n_slots = _size(n_rows, 4 * n_rows * repeats, cache_bytes)
    return 4 * n_columns * n_rows * repeats + (4 if n_slots > 255 else 3) * n_rows + 3 * n_slots


class ColumnCache:
    """Keeps the columns in recent use (the clock algorithm), over the rows `index[:count]`.

    A column is always read from the cache, and so rounded alike whatever the cache's size.
    It holds its values `repeats` times over, for problems with several variables a row.
    """

    def __init__(self, gram: "Gram", repeats: int, cache_bytes: "float | None") -> None:
        n = gram.n_rows
        n_columns, n_slots = _size(n, ITEM_BYTES[gram.typecode] * n * repeats, cache_bytes)
        self.gram = gram
        self.repeats = repeats
        self.room = n_columns * n * repeats
        self.store = ColumnStore(gram.typecode, self.room)
        self.index = scratch("H", n)
        self.slot_of: Ints = scratch("H" if n_slots > 255 else "B", n)
        self.row_in = scratch("H", n_slots)
        self.used = scratch("B", n_slots)
        self.count = self.length = self.n_slots = 0  # these three follow from each problem
        self.hand = self.last = -1  # the slots that the clock points at, and that was read last

    def clear(self, count: int) -> None:
        """Start again, on `count` rows."""
        self.gram.select(self.index, count)
        self.count = count
        self.length = count * self.repeats
        self.n_slots = min(len(self.row_in), self.room // self.length)
        self.hand = self.last = -1
        for slot in range(self.n_slots):
            self.used[slot], self.row_in[slot] = 0, NO_ROW

    def column(self, i: int) -> "Floats":
        """Variable i's column. It stays valid through one further call."""
        used, length = self.used, self.length
        row = i % self.count
        slot = self.slot_of[row]
        if slot >= self.n_slots or self.row_in[slot] != row:
            while True:
                slot = self.hand = (self.hand + 1) % self.n_slots
                if not used[slot] and slot != self.last:
                    break
                used[slot] = 0
            self.slot_of[row], self.row_in[slot] = slot, row
            out = self.store.spare(slot * length, self.count)
            self.store.put(slot * length, self.gram.column(self.index[row], out), self.repeats)
        used[slot] = 1
        self.last = slot
        return self.store.get(slot * length, length)
