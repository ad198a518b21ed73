"""Locality-sensitive hashing (Indyk and Motwani, 1998; Datar and others, 2004). It is approximate.

A hash is floor(v / bin_width + offset), where v is a sampled coordinate of the row or its
projection on a random direction. A table's key combines `n_hashes` of them. The rows that share a
key with the query in any table are ranked exactly; if they are fewer than k, all rows are.
"""

from math import floor, sqrt

from tinyml.core.buffers import index_bytes, index_type, view, zeros
from tinyml.core.distances import COSINE
from tinyml.core.generator import Generator
from tinyml.ops.sorting import sort_rows
from tinyml.ops.twins import rows_of
from tinyml.indexes.recipe import BY_PROJECTIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Row, Values
    from tinyml.core.progress import Progress
    from tinyml.ops.search import Nearest, NeighborSearch
    from tinyml.indexes.recipe import IndexRecipe


def lsh_bytes(n: int, d: int, recipe: "IndexRecipe") -> int:
    per_hash = (4 * d if recipe.kind == BY_PROJECTIONS else 2) + 8
    per_table = recipe.n_hashes * per_hash + 2 * n + index_bytes(n)
    return recipe.n_tables * per_table + n + index_bytes(n)


class LSH:
    """Over the first n rows of `search`. Each table lists them in the order of their keys."""

    def __init__(
        self, search: "NeighborSearch", n: int, recipe: "IndexRecipe", progress: "Progress"
    ) -> None:
        self.search = search
        self.n = n
        self.n_tables = recipe.n_tables
        self.n_hashes = recipe.n_hashes
        self.bin_width = recipe.bin_width
        self.nbytes = lsh_bytes(n, search.width, recipe)
        self.ranked = 0  # the distances that the last search computed
        count, projects = self.n_tables * self.n_hashes, recipe.kind == BY_PROJECTIONS
        directions = zeros("f", count * search.width if projects else 0)
        self.axes = zeros("H", 0 if projects else count)
        self.offsets = zeros("f", count)
        self.values = zeros("f", count)
        self.keys = zeros("H", n * self.n_tables)
        self.order = zeros(index_type(n), n * self.n_tables)
        self.seen = zeros("B", n)
        self.candidates = zeros(index_type(n), n)

        generator = Generator(recipe.seed)
        for h in range(count):
            self.offsets[h] = generator.uniform()
        for at in range(len(directions)):
            directions[at] = generator.normal()
        for h in range(len(self.axes)):
            self.axes[h] = generator.below(search.width)
        self.directions = rows_of(directions, search.width, count) if projects else None
        for i in range(n):
            for table, key in enumerate(self._keys(search.row(i))):
                self.keys[i * self.n_tables + table] = key
                self.order[table * n + i] = i
            progress.tick()
        for table in range(self.n_tables):
            sort_rows(self.order, table * n, table * n + n, self.keys, table, self.n_tables)

    def bins(self, row: "Row") -> "list[int]":
        """The value of every hash."""
        if self.search.metric == COSINE:
            length = sqrt(sum([value * value for value in row])) or 1.0
            row = tuple([value / length for value in row])
        if self.directions:
            values: Values = self.directions.dots(row, self.values)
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
