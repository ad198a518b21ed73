"""Locality-sensitive hashing (Indyk and Motwani, 1998; Datar and others, 2004). It is approximate.

A hash is floor(v / bin_width + offset), where v is a sampled coordinate of the row or its
projection on a random direction. A table's key combines `n_hashes` of them. The rows that share a
key with the query in any table are ranked exactly; if they are fewer than k, all rows are.
"""

from math import cos, floor, log, pi, sqrt

from tinyml.core import view, zeros
from tinyml.core.distances import COSINE
from tinyml.core.generator import Generator
from tinyml.core.storage import bytes_of, index_type
from tinyml.ops.portable import rows_of
from tinyml.ops.sorting import sort_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Layout, Row
    from tinyml.ops.search import Nearest, Search

PROJECTIONS, COORDINATES = 2, 3  # as the model file numbers its indexes


def lsh_layout(n: int, d: int, family: int, n_tables: int, n_hashes: int) -> "Layout":
    count = n_tables * n_hashes
    hashes = [("f", count * d) if family == PROJECTIONS else ("H", count), ("f", count)]
    tables = [("H", n * n_tables), (index_type(n), n * n_tables)]
    return hashes + [("f", count)] + tables + [("B", n), (index_type(n), n)]


class LSH:
    """`recipe` is the family, n_tables, n_hashes and seed. The same recipe gives the same index."""

    def __init__(
        self, search: "Search", n: int, recipe: "Data", bin_width: float, tick: "Data" = None
    ) -> None:
        family, self.n_tables, self.n_hashes, seed = recipe
        self.search, self.n, self.bin_width, self.ranked = search, n, bin_width, 0
        layout = lsh_layout(n, search.width, family, self.n_tables, self.n_hashes)
        self.nbytes = bytes_of(layout)
        buffers = [zeros(*shape) for shape in layout]
        self.axes, self.offsets, self.values, self.keys, self.order = buffers[:5]
        self.seen, self.candidates = buffers[5:]
        generator, self.directions = Generator(seed), None
        for h in range(len(self.offsets)):
            self.offsets[h] = generator.uniform()
        for at in range(len(self.axes)):
            if family == PROJECTIONS:  # a normal deviate, by Box and Muller
                radius = sqrt(-2.0 * log(generator.uniform()))
                self.axes[at] = radius * cos(2.0 * pi * generator.uniform())
            else:
                self.axes[at] = generator.below(search.width)
        if family == PROJECTIONS:
            self.directions = rows_of(self.axes, "f", search.width, len(self.offsets))
        for i in range(n):
            for table, key in enumerate(self._keys(search.row(i))):
                self.keys[i * self.n_tables + table], self.order[table * n + i] = key, i
            if tick:
                tick()
        for table in range(self.n_tables):
            sort_rows(self.order, table * n, table * n + n, self.keys, table, self.n_tables)

    def bins(self, row: "Row") -> "list[int]":
        """The value of every hash."""
        if self.search.metric == COSINE:
            length = sqrt(sum([value * value for value in row])) or 1.0
            row = tuple([value / length for value in row])
        if self.directions:
            values: Data = self.directions.dots(row, self.values)
        else:
            values = [row[axis] for axis in self.axes]
        width = self.bin_width
        return [
            floor(v / width + offset) if -1e9 * width < v < 1e9 * width else 0
            for v, offset in zip(values, self.offsets)
        ]

    def _keys(self, row: "Row") -> "list[int]":
        bins, keys = self.bins(row), []
        for start in range(0, len(bins), self.n_hashes):
            key = 0
            for value in bins[start : start + self.n_hashes]:
                key = (key * 1021 + value) % 65521
            keys.append(key)
        return keys

    def find(self, query: "Row", nearest: "Nearest") -> None:
        order, keys, seen, n_tables = self.order, self.keys, self.seen, self.n_tables
        count = 0
        for table, key in enumerate(self._keys(query)):
            at = table * self.n
            end = high = at + self.n
            while at < high:
                middle = (at + high) // 2
                if keys[order[middle] * n_tables + table] < key:
                    at = middle + 1
                else:
                    high = middle
            while at < end and keys[order[at] * n_tables + table] == key:
                if not seen[order[at]]:
                    seen[order[at]], self.candidates[count] = 1, order[at]
                    count += 1
                at += 1
        rows = view(self.candidates, 0, count)
        for i in rows:
            seen[i] = 0
        if count < nearest.k:
            self.ranked = self.n
            self.search.scan(query, self.n, nearest)
        else:
            self.ranked = count
            self.search.rank(query, rows, nearest)
