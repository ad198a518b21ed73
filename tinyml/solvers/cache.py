"""A cache of kernel columns within a fixed number of bytes."""

from tinyml.ops.vectors import Shelf, scratch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Floats, Layout


class ColumnCache:
    """Keeps the columns in recent use (the clock algorithm), over the rows `index[:count]`.

    A column is always read from the cache, and so rounded alike whatever the cache's size.
    It holds its values `repeats` times over, for problems with several variables a row.
    """

    def __init__(self, rows: "Data", kernel: "Data", repeats: int, layout: "Layout") -> None:
        self.rows, self.kernel, self.repeats = rows, kernel, repeats
        self.shelf, self.room = Shelf(*layout[0]), layout[0][1]
        self.index, self.slot_of, self.row_in, self.used = [scratch(*s) for s in layout[1:]]

    def clear(self, count: int) -> None:
        """Start again, on `count` rows."""
        self.rows.select(self.index, count)
        self.length = count * self.repeats
        self.size = min(len(self.row_in), self.room // self.length)
        self.hand = self.last = -1
        for slot in range(self.size):
            self.used[slot], self.row_in[slot] = 0, 65535

    def column(self, i: int) -> "Floats":
        """Variable i's column. It stays valid through one further call."""
        rows, used, length = self.rows, self.used, self.length
        row = i % rows.count
        slot = self.slot_of[row]
        if slot >= self.size or self.row_in[slot] != row:
            while True:
                slot = self.hand = (self.hand + 1) % self.size
                if not used[slot] and slot != self.last:
                    break
                used[slot] = 0
            self.slot_of[row], self.row_in[slot] = slot, row
            at = slot * length
            query, out = rows.row(self.index[row]), self.shelf.spare(at, rows.count)
            self.shelf.put(at, rows.kernel_values(self.kernel, query, out), self.repeats)
        used[slot] = 1
        self.last = slot
        return self.shelf.get(slot * length, length)
