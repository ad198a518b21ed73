"""Many small integers side by side in one big one, so that one addition adds them all.

A lane is an array's item, named by its typecode. Lanes may carry into each other on the way: only
the final values have to fit.
"""

from array import array
from operator import getitem, mul
from struct import unpack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence


class Lanes:
    """`count` signed lanes of one typecode."""

    def __init__(self, typecode: str, count: int) -> None:
        self.typecode, self.bits = typecode, 8 * array(typecode).itemsize
        self.size, self.form = count * self.bits // 8, "<%d%s" % (count, typecode.upper())
        self.ones = int.from_bytes(array(typecode, [1]) * count, "little")
        self.signs = self.ones << self.bits - 1

    def pack(self, values: "Iterable[int]") -> int:
        return (int.from_bytes(array(self.typecode, values), "little") ^ self.signs) - self.signs

    def unpack(self, *numbers: int) -> "Sequence[int]":
        """The lanes of each number in turn."""
        signs, size = self.signs, self.size
        parts = [((number + signs) ^ signs).to_bytes(size, "little") for number in numbers]
        return array(self.typecode, b"".join(parts))

    def unsigned(self, number: int) -> "tuple[int, ...]":
        """Lanes that are not negative, and so may use their top bit."""
        return unpack(self.form, number.to_bytes(self.size, "little"))


class Columns(Lanes):
    """Flat rows of integers, with a lane for each row.

    A query is taken as its difference from `base`, since in images and counts half of it is 0.
    """

    def __init__(
        self,
        typecode: str,
        levels: "Sequence[int]",
        base: "Sequence[int]",
        squares: "Sequence[int]",
    ) -> None:
        width = len(base)
        Lanes.__init__(self, typecode, len(levels) // width)
        self.base, self.columns = base, [self.pack(levels[j::width]) for j in range(width)]
        self.base_dots: int = sum(map(mul, self.columns, base))
        self.squares = self.pack(squares)
        self.base_distances = self.squares - 2 * self.base_dots

    def _beyond_base(self, query: "Sequence[int]", factor: int, start: int) -> int:
        """Columns that share a multiplier are added up first, and multiplied once."""
        sums: dict[int, int] = {}
        for value, low, column in zip(query, self.base, self.columns):
            if value != low:
                value = factor * (value - low)
                sums[value] = sums[value] + column if value in sums else column
        total: int = sum(map(mul, sums, sums.values()), start)
        return total

    def dots(self, query: "Sequence[int]") -> int:
        return self._beyond_base(query, 1, self.base_dots)

    def distances(self, query: "Sequence[int]", square: int) -> int:
        """Squared. `square` is the query's own squared length."""
        return self.base_distances + self.ones * square - self._beyond_base(query, 2, 0)


class LastingColumns(Columns):
    """For a model's bytes, which meet many queries: it keeps up to 16 MB of columns' products."""

    def __init__(self, levels: "Sequence[int]", width: int) -> None:
        rows = zip(*[iter(levels)] * width)
        base = [min(levels[j::width]) for j in range(width)]
        Columns.__init__(self, "i", levels, base, [sum(map(mul, row, row)) for row in rows])
        self.to_base = self.base_distances + self.ones * sum(map(mul, base, base))
        self.known: list[dict[int, int]] = [{low: 0} for low in base]
        self.room = (16 << 20) // (self.size + 100)

    def from_query(self, query: "Sequence[int]") -> int:
        """`distances`, as the sum of how much each feature adds to those from the base."""
        try:
            return sum(filter(None, map(getitem, self.known, query)), self.to_base)
        except KeyError:
            for value, low, column, known in zip(query, self.base, self.columns, self.known):
                if value not in known and self.room:
                    known[value] = (value - low) * (self.ones * (value + low) - 2 * column)
                    self.room -= 1
            return self.distances(query, sum(map(mul, query, query)))


def grid_of(values: "Iterable[float]", sample: "Iterable[float]") -> "dict[float, int] | None":
    """Each value's level, if all of them are small whole multiples of one power of two."""
    if any(value * 256.0 % 1.0 for value in sample):
        return None
    distinct = set(values)
    for power in range(9 if len(distinct) <= 2049 else 0):
        levels = {value: value * 2.0**power for value in distinct}
        if all(abs(level) <= 1024 and level.is_integer() for level in levels.values()):
            return {1.0: 1 << power} | {value: int(level) for value, level in levels.items()}
    return None
