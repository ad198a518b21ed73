"""k-means: find k centres, and give each row the `label` of its nearest, so as to

    minimise  inertia = sum_i |x_i - centre of label_i|^2

Lloyd's method takes turns: each row joins its nearest centre, and each centre moves to the mean of
its rows. That finds only a local minimum, so the start matters. k-means++ spreads the first
centres out, by drawing rows with a chance that grows with their squared distance from those so far.
"""

from math import isfinite, log

from tinyml.core.buffers import INFINITY, numbered, packed, view, zeros
from tinyml.core.distances import EUCLIDEAN
from tinyml.core.generator import SPAN
from tinyml.ops.twins import search_of
from tinyml.ops.vectors import add, scale, scratch, store
from tinyml.solvers.centring import column_means

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from tinyml.core.generator import Generator
    from tinyml.core.hints import Row
    from tinyml.core.progress import Progress
    from tinyml.matrix import Matrix


def k_means_bytes(n: int, d: int, k: int) -> int:
    return 12 * k * d + 4 * k + 4 * d + 8 * n


class Lloyd:
    """The flat `centres`, each row's entry in `labels`, and its `distances` from that centre.

    Cluster c has `counts[c]` rows. Their `sums` are taken about `origins[c]`, where its centre
    started, so that columns far from 0 keep their digits. Only a row that changes its cluster
    changes the sums.
    """

    def __init__(self, X: "Matrix", k: int, progress: "Progress") -> None:
        self.n, self.d, self.k = X.n_rows, X.n_features, k
        self.progress = progress
        self.search = search_of(X.data, "f", self.d, EUCLIDEAN, 2.0)
        self.centres, self.origins = zeros("f", k * self.d), zeros("f", k * self.d)
        self.sums, self.counts = scratch("f", k * self.d), [0] * k
        self.labels, self.nearest = zeros("H", self.n), zeros("H", self.n)
        self.distances = scratch("f", self.n)
        self._measure(tuple(column_means(self.search.row, self.n)))
        self.variance = self.inertia() / (self.n * self.d)  # the columns' mean
        self.n_steps, self.converged = 0, False

    def inertia(self) -> float:
        total = sum(distance * distance for distance in self.distances)
        if not isfinite(total):
            raise ValueError("X spreads too far for a 32-bit float")
        return total

    # The first centres

    def start_at(self, rows: "Iterable[Row]") -> None:
        for c, row in enumerate(rows):
            self._place(c, row)

    def start_at_random(self, generator: "Generator") -> None:
        order = numbered(self.n)
        generator.shuffle(order, self.n)
        self.start_at(self.search.row(i) for i in view(order, 0, self.k))

    def start_spread_out(self, generator: "Generator") -> None:
        """Greedy k-means++: of a few rows drawn for each centre, it takes the most helpful."""
        row = self.search.row(generator.below(self.n))
        self._place(0, row)
        self._measure(row)
        for c in range(1, self.k):
            self.progress.tick()
            total = self.inertia()
            drawn = [self._draw(total, generator) for _ in range(2 + int(log(self.k)))]
            row = self.search.row(min(drawn, key=self._inertia_with))
            self._place(c, row)
            self._attract(c, row)

    def _draw(self, total: float, generator: "Generator") -> int:
        left = total * (generator.below(SPAN * SPAN) / (SPAN * SPAN))
        for i, distance in enumerate(self.distances):
            left -= distance * distance
            if left < 0:
                return i
        return self._farthest(range(self.n))

    def _inertia_with(self, candidate: int) -> float:
        """What it would be with one more centre, at this row."""
        total = 0.0
        for old, new in zip(self.distances, self._distances_to(self.search.row(candidate))):
            total += new * new if new < old else old * old
        return total

    # Lloyd's method

    def run(self, max_steps: int, tol: float) -> None:
        """It has converged once the centres' squared moves sum to at most `tol` variances."""
        self.origins[:] = self.centres
        scale(self.sums, 0, len(self.sums), 0.0)
        self.counts = [0] * self.k
        self._find_nearest()
        for i, c in enumerate(self.nearest):
            self._enter(i, c)
        self.n_steps, self.converged = 0, False
        while self.n_steps < max_steps and not (self.converged or self.progress.tick()):
            self._fill_empty()
            self.converged = self._move_centres() <= tol * self.variance
            self.n_steps += 1
            self._find_nearest()
            for i, c in enumerate(self.nearest):
                if c != self.labels[i]:
                    self._transfer(i, c)

    def _find_nearest(self) -> None:
        """A tie goes to the lowest centre."""
        for i in range(self.n):
            self.nearest[i], self.distances[i] = 0, INFINITY
        for c in range(self.k):
            self.progress.tick()
            self._attract(c, tuple(view(self.centres, c * self.d, (c + 1) * self.d)))

    def _attract(self, c: int, centre: "Row") -> None:
        """Make c the nearest centre of the rows that have none as near."""
        nearest, distances = self.nearest, self.distances
        for i, distance in enumerate(self._distances_to(centre)):
            if distance < distances[i]:
                nearest[i], distances[i] = c, distance

    def _fill_empty(self) -> None:
        """A cluster without rows takes the worst-placed row that another can spare."""
        for c in range(self.k):
            if not self.counts[c]:
                i = self._farthest(i for i in range(self.n) if self.counts[self.labels[i]] > 1)
                if self.distances[i]:
                    store(self.origins, c * self.d, packed("f", self.search.row(i)))
                    scale(self.sums, c * self.d, (c + 1) * self.d, 0.0)
                    self._transfer(i, c)

    def _move_centres(self) -> float:
        """Returns the sum of their squared moves."""
        centres, total = self.centres, 0.0
        for c, count in enumerate(self.counts):
            for at in range(c * self.d, (c + 1) * self.d) if count else ():
                old = centres[at]
                centres[at] = self.origins[at] + self.sums[at] / count
                total += (centres[at] - old) * (centres[at] - old)
        return total

    def _transfer(self, i: int, c: int) -> None:
        self._tally(i, self.labels[i], -1)
        self._enter(i, c)

    def _enter(self, i: int, c: int) -> None:
        self.labels[i] = c
        self._tally(i, c, 1)

    def _tally(self, i: int, c: int, sign: int) -> None:
        at = c * self.d
        origin = view(self.origins, at, at + self.d)
        add(self.sums, at, float(sign), [x - start for x, start in zip(self.search.row(i), origin)])
        self.counts[c] += sign

    def _place(self, c: int, row: "Row") -> None:
        store(self.centres, c * self.d, packed("f", row))

    def _measure(self, centre: "Row") -> None:
        """Set `distances` as if this were the only centre."""
        for i, distance in enumerate(self._distances_to(centre)):
            self.distances[i] = distance

    def _distances_to(self, point: "Row") -> "Iterable[float]":
        return self.search.distances(point, range(self.n))

    def _farthest(self, numbers: "Iterable[int]") -> int:
        return max(numbers, key=lambda i: self.distances[i])
