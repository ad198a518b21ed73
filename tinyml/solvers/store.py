"""A fixed number of slots for labelled rows, shared fairly among the classes.

A row that finds no free slot takes one from the largest class, or from its own if none is larger.
So a class that arrives late grows to its share, and no stream of one class can starve the others.
"""

from tinyml.core import view, zeros

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.generator import Generator
    from tinyml.core.hints import Data, Ints

CLOCK = 0x3FFFFFFF  # stamps wrap, and stay small integers


class Store:
    """The slots below `count` are in use. `ids` has their classes; the owner keeps the rows."""

    def __init__(self, ids: "Ints") -> None:
        self.ids, self.stamps = ids, zeros("i", len(ids))
        self.counters = [0, 0]  # the count and the clock

    def place(self, c: int, k: int, chance: "Generator | None") -> int:
        """The slot for a row of class c, one of k. It displaces a random or the oldest row."""
        ids, stamps = self.ids, self.stamps
        slot, clock = self.counters
        if slot < len(ids):
            self.counters[0] += 1
        else:
            sizes = [0] * k
            for own in ids:
                sizes[own] += 1
            giver = c if sizes[c] == max(sizes) else sizes.index(max(sizes))
            if chance:
                slot = self.pick(giver, chance)
            else:
                longest = -1
                for at, own in enumerate(ids):
                    if own == giver and (clock - stamps[at]) & CLOCK > longest:
                        slot, longest = at, (clock - stamps[at]) & CLOCK
        ids[slot], stamps[slot] = c, clock
        self.counters[1] = clock + 1 if clock < CLOCK else 0
        return slot

    def pick(self, c: int, chance: "Generator") -> int:
        """A random slot of class c, or -1."""
        used = view(self.ids, 0, self.counters[0])
        size = sum(own == c for own in used)
        skip = chance.below(size) if size else 0
        for slot, own in enumerate(used):
            if own == c:
                if not skip:
                    return slot
                skip -= 1
        return -1

    def admit(self, c: int) -> None:
        """Renumber the classes around a new class c."""
        for slot in range(self.counters[0]):
            self.ids[slot] += self.ids[slot] >= c

    def dismiss(self, c: int, move: "Data") -> None:
        """Free class c's slots, keeping the others in order. `move(to, from)` copies a row."""
        count = 0
        for slot in range(self.counters[0]):
            own = self.ids[slot]
            if own != c:
                self.ids[count], self.stamps[count] = own - (own > c), self.stamps[slot]
                move(count, slot)
                count += 1
        self.counters[0] = count

    def fill(self, y: "Data", k: int, put: "Data") -> None:
        """Take a fair share of each class in y, evenly spaced. `put(slot, i)` copies row i."""
        sizes, quotas, room = [0] * k, [0] * k, len(self.ids)
        for c in y:
            sizes[c] += 1
        for rank, (size, c) in enumerate(sorted(zip(sizes, range(k)))):
            quotas[c] = min(size, room // (k - rank))
            room -= quotas[c]
        owed = [size // 2 for size in sizes]
        for i, c in enumerate(y):
            owed[c] += quotas[c]
            if owed[c] >= sizes[c]:
                owed[c] -= sizes[c]
                put(self.place(c, k, None), i)
