"""A fixed number of slots for labelled rows, shared fairly among the classes.

A row that finds no free slot takes one from the largest class, or from its own if none is larger.
So a class that arrives late grows to its share, and no stream of one class can starve the others.
"""

from tinyml.core.buffers import SMALL_INT_MAX, copy, packed, view, zeros
from tinyml.core.labels import class_sizes
from tinyml.core.progress import commit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from tinyml.core.generator import Generator


def row_store_bytes(capacity: int) -> int:
    return 6 * capacity


class RowStore:
    """The slots below `count` are in use. It has their classes and ages; its owner has the rows.

    A slot's stamp is the `clock` when it was filled. The clock wraps, and so stays a small integer.
    """

    def __init__(self, capacity: int) -> None:
        self.ids = zeros("H", capacity)
        self.stamps = zeros("i", capacity)
        self.count = 0
        self.clock = 0

    def add(
        self, c: int, k: int, generator: "Generator | None", write: "Callable[[int], None]"
    ) -> None:
        """Take in a row of class c, one of k, which `write(slot)` stores.

        When all slots are in use it displaces a random row, or without a generator the oldest.
        """
        slot, clock = self.count, self.clock
        if slot == len(self.ids):
            sizes = class_sizes(self.ids, k)
            giver = c if sizes[c] == max(sizes) else sizes.index(max(sizes))
            slot = self.pick(giver, generator) if generator else self._oldest(giver)

        def change() -> None:
            write(slot)
            self.ids[slot], self.stamps[slot] = c, clock
            self.count = max(self.count, slot + 1)
            self.clock = clock + 1 if clock < SMALL_INT_MAX else 0

        commit(change)

    def _oldest(self, c: int) -> int:
        oldest, longest = 0, -1
        for slot, own in enumerate(self.ids):
            age = (self.clock - self.stamps[slot]) & SMALL_INT_MAX
            if own == c and age > longest:
                oldest, longest = slot, age
        return oldest

    def pick(self, c: int, generator: "Generator") -> int:
        """A random slot of class c, or -1."""
        used = view(self.ids, 0, self.count)
        size = sum(own == c for own in used)
        skip = generator.below(size) if size else 0
        for slot, own in enumerate(used):
            if own == c:
                if not skip:
                    return slot
                skip -= 1
        return -1

    def fill(self, ids: "Sequence[int]", k: int, write: "Callable[[int, int], None]") -> None:
        """Take an evenly spaced, fair share of each class. `write(slot, i)` stores row i."""
        sizes, quotas, room = class_sizes(ids, k), [0] * k, len(self.ids)
        for rank, (size, c) in enumerate(sorted(zip(sizes, range(k)))):
            quotas[c] = min(size, room // (k - rank))
            room -= quotas[c]
        owed = [size // 2 for size in sizes]
        for i, c in enumerate(ids):
            owed[c] += quotas[c]
            if owed[c] >= sizes[c]:
                owed[c] -= sizes[c]
                write(self.count, i)
                self.ids[self.count], self.stamps[self.count] = c, self.clock
                self.count += 1
                self.clock += 1

    def adding_class(self, c: int) -> "Callable[[], None]":
        """The change, for `commit`, that renumbers the classes around a new class c."""
        ids = packed("H", (own + (own >= c) for own in view(self.ids, 0, self.count)))
        return lambda: copy(self.ids, 0, ids, 0, len(ids))

    def removing_class(self, c: int, move: "Callable[[int, int], None]") -> "Callable[[], None]":
        """The change that frees class c's slots. `move(to, slot)` copies a row."""
        slots = packed("i", (slot for slot in range(self.count) if self.ids[slot] != c))
        ids = packed("H", (self.ids[slot] - (self.ids[slot] > c) for slot in slots))
        done = 0

        def change() -> None:
            nonlocal done  # so that a second run goes on where the first was cut short
            while done < len(slots):
                move(done, slots[done])
                self.ids[done], self.stamps[done] = ids[done], self.stamps[slots[done]]
                done += 1
            self.count = done

        return change
