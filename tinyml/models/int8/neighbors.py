"""The 8-bit nearest-neighbour model."""

from tinyml.core.buffers import SMALL_INT_MAX, packed, rounded, zeros
from tinyml.core.distances import EUCLIDEAN, HAMMING
from tinyml.ops.twins import integer_ops
from tinyml.models.int8.limits import MAX_INPUTS
from tinyml.models.stage import Model, Record, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints, Layout

MAX_K = 255
FULL_VOTE = 128


def _root(n: int) -> int:
    """The square root, rounded down."""
    root, bit = 0, 1 << 14
    while bit:
        if (root + bit) * (root + bit) <= n:
            root += bit
        bit >>= 1
    return root


class ByteNeighborsModel(Model):
    """The k nearest rows' votes, each of up to 128; or their mean targets, rounded down.

    `answers` has each row's class, or if it `regresses` its `n_outputs` targets. The Euclidean
    distance is squared here, and so is `reject_distance`, which is -1 for none.
    """

    kind = 26
    integer = True

    def __init__(
        self,
        n_inputs: int,
        n_outputs: int,
        k: int,
        metric: int,
        weighted: bool,
        regresses: bool,
        rows: "Ints",
        answers: "Ints",
        reject_distance: int,
        unit: float,
    ) -> None:
        self.n_inputs = n_inputs
        self.n_outputs = n_outputs
        self.n_rows = len(rows) // n_inputs
        self.k = k
        self.metric = metric
        self.weighted = weighted
        self.regresses = regresses
        self.rows = rows
        self.answers = answers
        self.reject_distance = reject_distance
        self.unit = rounded(unit)
        self.ops = integer_ops("integer_search")
        self.found = zeros("i", k)
        self.far = zeros("i", k)
        self.totals = zeros("i", n_outputs)

    def apply(self, row: "Ints") -> "Ints":
        found, far, totals = self.found, self.far, self.totals  # four would allocate a tuple
        m = self.n_outputs
        self.ops.nearest(
            self.rows, self.n_rows, row, self.n_inputs, self.metric, self.k, found, far
        )
        for c in range(m):
            totals[c] = 0
        if 0 <= self.reject_distance < far[0]:
            return totals
        total = 0
        for r in range(self.k):
            weight = self._weight(far[0], far[r]) if self.weighted else FULL_VOTE
            total += weight
            if self.regresses:
                for c in range(m):
                    totals[c] += weight * self.answers[found[r] * m + c]
            else:
                totals[self.answers[found[r]]] += weight
        if self.regresses:
            for c in range(m):
                totals[c] //= total
        return totals

    def _weight(self, least: int, distance: int) -> int:
        if distance == least:
            return FULL_VOTE
        if self.metric == EUCLIDEAN:
            return FULL_VOTE * _root(least) // _root(distance)
        return FULL_VOTE * least // distance

    def record(self) -> Record:
        sizes = [self.n_inputs, self.n_outputs, self.n_rows, self.k, self.metric]
        sizes += [int(self.weighted), int(self.regresses)]
        reject, unit = packed("i", [self.reject_distance]), packed("f", [self.unit])
        return Record(self.kind, sizes, [self.rows, self.answers, reject, unit])

    def check(self) -> None:
        require(self.unit > 0, "unit")
        require(self.regresses or max(self.answers) < self.n_outputs, "neighbours")
        require(-1 <= self.reject_distance <= SMALL_INT_MAX, "neighbours")

    def nbytes(self) -> int:
        return len(self.rows) + 2 * len(self.answers) + 8 + 8 * self.k + 4 * self.n_outputs


def layout(sizes: "list[int]") -> "Layout":
    require(len(sizes) == 7, "neighbours")
    d, m, n_rows, k, metric, weighted, regresses = sizes
    require(d <= MAX_INPUTS and 0 < k <= min(n_rows, MAX_K), "neighbours")
    require(metric <= HAMMING and weighted < 2 and regresses < 2, "neighbours")
    answers = ("h", n_rows * m) if regresses else ("H", n_rows)
    return [("b", n_rows * d), answers, ("i", 1), ("f", 1)]


def from_record(record: Record) -> ByteNeighborsModel:
    d, m, _, k, metric, weighted, regresses = record.sizes
    rows, answers, (reject_distance,), (unit,) = record.arrays
    return ByteNeighborsModel(
        d, m, k, metric, bool(weighted), bool(regresses), rows, answers, reject_distance, unit
    )
