"""CPython's twin of histograms.py.

A node's rows are gathered by one `itemgetter`. Of two large siblings only the smaller is added up:
the other's histograms are their parent's less those. A root that has every row adds up slices of
rows that were sorted by bin beforehand.
"""

from array import array
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import accumulate, compress, pairwise, repeat
from operator import itemgetter, mul, sub
from typing import TypeAlias, TypeVar

from tinyml.matrix import Matrix
from tinyml.ops.cpython.vectors import store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints, Values

__all__ = ("Histograms",)

T = TypeVar("T")
Histogram: TypeAlias = "tuple[Values, Values, Sequence[int]]"

LARGE = 512  # the rows of a node whose histograms are worth keeping for its children


class Picker:
    """Some row numbers, which can be picked out of any column."""

    def __init__(self, numbers: Sequence[int]) -> None:
        self.numbers = numbers
        self.getter = itemgetter(*numbers)

    def pick(self, column: Sequence[T]) -> Sequence[T]:
        if len(self.numbers) == 1:
            return [column[self.numbers[0]]]
        picked: tuple[T, ...] = self.getter(column)
        return picked


class Node:
    """Its rows, their weighted residuals and weights, and the histograms made so far."""

    def __init__(
        self, numbers: Sequence[int], products: "Values", weights: "Values | None"
    ) -> None:
        self.rows = Picker(numbers)
        self.products = self.rows.pick(products)
        self.weights = None if weights is None else self.rows.pick(weights)
        self.known: dict[int, Histogram] = {}


class Division:
    """A divided node's histograms, and its smaller side, which is gathered when first needed."""

    def __init__(self, known: dict[int, Histogram], small_rows: list[int]) -> None:
        self.known = known
        self.small_rows = small_rows
        self.small: Node | None = None


class SortedColumn:
    """Every row in order of bin, and each bin's slice of them."""

    def __init__(
        self, numbers: list[int], bins: bytes, size: int, weights: "Values | None"
    ) -> None:
        self.rows = Picker(sorted(numbers, key=bins.__getitem__))
        self.counts = _counts(bins, size)
        self.slices = [slice(*ends) for ends in pairwise(accumulate(self.counts, initial=0))]
        self.totals: Values = self.counts if weights is None else self.sums(weights)

    def sums(self, values: "Values") -> list[float]:
        in_order = self.rows.pick(values)
        return [sum(in_order[part]) for part in self.slices]


class Histograms:
    def __init__(
        self, X: Matrix, bins: "Ints", n_bins: "Ints", order: "Ints", weights: "Values | None"
    ) -> None:
        n = X.n_rows
        self.X = X
        self.bins = bins
        self.columns: list[bytes] = []
        self.n_bins = n_bins
        self.order = order
        self.weights = None if weights is None else list(weights)
        self.numbers = list(range(n))  # so that the sorted columns share their integers
        self.sorted: dict[int, SortedColumn] = {}

    def take(self, residuals: "Values") -> None:
        if not self.columns:
            n = self.X.n_rows
            self.columns = [bytes(self.bins[at : at + n]) for at in range(0, len(self.bins), n)]
        self.residuals = residuals
        self.products = list(map(mul, residuals, self.weights)) if self.weights else residuals
        self.families: dict[tuple[int, int], Division] = {}

    def open(self, start: int, stop: int) -> bool:
        self.start, self.stop = start, stop
        self.family = family = self.families.pop((start, stop), None)
        if family and family.small_rows[0] == self.order[start]:
            self.node, self.family = self._smaller(family), None
        else:
            self.node = Node(self.order[start:stop], self.products, self.weights)
        residuals = self.residuals
        first = residuals[self.order[start]]
        return any(residuals[i] != first for i in self.node.rows.numbers)

    def of(self, feature: int) -> Histogram:
        node, family = self.node, self.family
        if feature not in node.known and family and feature in family.known:
            sums, totals, counts = family.known[feature]
            less_sums, less_totals, less_counts = self._added_up(self._smaller(family), feature)
            counts = list(map(sub, counts, less_counts))
            totals = list(map(sub, totals, less_totals)) if self.weights else counts
            node.known[feature] = list(map(sub, sums, less_sums)), totals, counts
        return self._added_up(node, feature)

    def divide(self, feature: int, first_right: int) -> tuple[float, float]:
        rows, start, stop = self.node.rows, self.start, self.stop
        bins = bytes(rows.pick(self.columns[feature]))
        goes_left = b"\1" * first_right + b"\0" * (256 - first_right)
        goes_right = b"\0" * first_right + b"\1" * (256 - first_right)
        left = list(compress(rows.numbers, bins.translate(goes_left)))
        right = list(compress(rows.numbers, bins.translate(goes_right)))
        store(self.order, start, left + right)
        if stop - start >= LARGE:
            family, middle = Division(self.node.known, min(left, right, key=len)), start + len(left)
            self.families[start, middle] = self.families[middle, stop] = family
        data: Values = memoryview(self.X.data) if isinstance(self.X.data, array) else self.X.data
        value_of: Callable[[int], float] = data[feature :: self.X.n_features].__getitem__
        return max(map(value_of, left)), min(map(value_of, right))

    def _smaller(self, family: Division) -> Node:
        family.small = family.small or Node(family.small_rows, self.products, self.weights)
        return family.small

    def _added_up(self, node: Node, feature: int) -> Histogram:
        if feature in node.known:
            return node.known[feature]
        column, size = self.columns[feature], self.n_bins[feature]
        if len(node.products) == len(self.numbers):
            if feature not in self.sorted:
                self.sorted[feature] = SortedColumn(self.numbers, column, size, self.weights)
            whole = self.sorted[feature]
            node.known[feature] = whole.sums(self.products), whole.totals, whole.counts
        else:
            bins = node.rows.pick(column)
            counts = _counts(bins, size)
            totals = counts if node.weights is None else _sums(bins, node.weights, size)
            node.known[feature] = _sums(bins, node.products, size), totals, counts
        return node.known[feature]


def _counts(bins: Sequence[int], size: int) -> list[int]:
    return list(map(Counter(bins).get, range(size), repeat(0)))


def _sums(bins: Sequence[int], values: "Values", size: int) -> list[float]:
    sums = [0.0] * size
    for b, value in zip(bins, values):
        sums[b] += value
    return sums
