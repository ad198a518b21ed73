"""The Gram matrix of rows of bytes, in fixed point, and the 8-bit model that follows from it.

A linear kernel is the exact dot product. Any other is read from a curve, as the model will read it.
The curve starts from 0 at its least value: a classifier's betas sum to 0, so a constant in K
changes nothing.

A curve's knots are never under 16 sums apart, which is too coarse for rows such as 0 and 1. So
those are stretched 4 times over. Every sum is then a multiple of 16, and falls on a knot. Under a
linear kernel, narrow rows far from 0 are centred, since their dot products would hardly differ.
"""

from math import isfinite

from tinyml.core.buffers import copy, packed, tidy, zeros
from tinyml.core.delay import delayed
from tinyml.core.kernels import LINEAR, RBF
from tinyml.core.statistics import extremes
from tinyml.matrix import Matrix
from tinyml.ops.byte_columns import as_integers
from tinyml.ops.twins import fastest
from tinyml.ops.vectors import dot
from tinyml.models.int8.limits import N_KNOTS, room_under
from tinyml.models.rounding import Rounding
from tinyml.solvers.quantizing.kernel import PEAK, farthest, knot_values, with_curve
from tinyml.solvers.quantizing.sample import Curve, Sample
from tinyml.solvers.svm.fixed_scans import FixedScans

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Ints, Table
    from tinyml.core.kernels import Kernel
    from tinyml.ops import byte_columns
    from tinyml.models.head import Head
    from tinyml.models.stage import Model
    from tinyml.models.terms import Terms
    from tinyml.solvers.quantizing import network
    from tinyml.solvers.svm import collapse
else:
    byte_columns = fastest("byte_columns")
    collapse = delayed("tinyml.solvers.svm.collapse")
    network = delayed("tinyml.solvers.quantizing.network")

# How far a curve may stray from its kernel, as a share of its height: if it can be helped, or not.
SLIGHT_SAG, MAX_SAG = 0.005, 0.05
GAIN, REACH = 4, 31  # rows are narrow if they lie within REACH of their centre


def byte_gram_bytes(n: int, linear: bool) -> int:
    """Each row's squared length, and the curve."""
    return 4 * n + (0 if linear else 2 * N_KNOTS)


class ByteGram:
    """A `Gram` whose values are integers of at most `peak`, in steps of `unit`."""

    typecode = "i"
    unit_diagonal = False
    head: "Head | None" = None  # what will follow the model, and so limits its outputs

    def __init__(self, X: Matrix, columns: "byte_columns.ByteColumns", kernel: "Kernel") -> None:
        self.X = self.levels = X  # as given, and as the model takes them
        self.kernel = kernel
        self.n_rows = X.n_rows
        self.columns = columns
        self.rounding = Rounding(zeros("f", X.n_features), packed("f", [1.0] * X.n_features))
        self.area = 1.0  # a level's step, squared
        self.peak, self.unit = max(columns.norms), 1.0  # no dot product is larger
        if kernel.kind == LINEAR:
            if self.peak > REACH * REACH and self._stretch(1):
                self.peak = max(self.columns.norms)
            return
        sag = self._tabulate()
        if sag > SLIGHT_SAG and self._stretch(GAIN):
            self._tabulate()
        elif sag > MAX_SAG:
            raise ValueError(
                "gamma=%g is too large for integers, as the kernel changes much from one level of "
                'these rows to the next: lower it, or use gamma="scale"' % kernel.gamma
            )
        tidy()

    def _tabulate(self) -> float:
        """Make the curve, which covers the sums from `low` to `high`. Returns how far it sags."""
        kernel, area = self.kernel, self.area
        self.high = 1.1 * max(self.columns.norms)
        self.low = -self.high if area == 1 else -self.high // 16 * 16
        if kernel.kind == RBF:
            self.low, self.high = 0.0, farthest(kernel.gamma * area, self.X.n_features)
        curve = Curve(self.low, self.high)
        values = knot_values(kernel, curve, self.high, area)
        least = min(values)
        self.peak, self.unit = PEAK, max((max(values) - least) / PEAK, 1e-30)
        if not isfinite(self.unit):
            raise OverflowError("kernel values overflowed; lower gamma or degree")
        knots = packed("h", [round((value - least) / self.unit) for value in values])
        self.columns.use_curve(kernel.kind == RBF, knots, curve.low, curve.shift)
        return 0.0 if curve.shift else self._sag(curve, values) / (PEAK * self.unit)

    def _sag(self, curve: Curve, values: "list[float]") -> float:
        """The most that the kernel differs from the line between two knots, halfway along it."""
        halfway = knot_values(self.kernel, Curve(curve.low + 8, self.high), self.high, self.area)
        used = [k for k in range(N_KNOTS - 1) if curve.sums[k] <= self.high]
        return max([abs(halfway[k] - (values[k] + values[k + 1]) / 2) for k in used])

    def _stretch(self, gain: int) -> bool:
        """Work on a stretched copy of the rows, if they are narrow. Some kernels allow a centre."""
        X, d = self.X, self.X.n_features
        centres = zeros("f", d)
        for j in range(d):
            low, high = extremes(X.data, j, X.n_rows * d, d)
            centres[j] = (low + high) // 2 if self.kernel.kind in (LINEAR, RBF) else 0
            if max(high - centres[j], centres[j] - low) > REACH:
                return False
        self.rounding, self.area = Rounding(centres, packed("f", [1 / gain] * d)), 1 / gain**2
        self.levels = Matrix(X.n_rows, d, "b")
        for row in X:
            self.levels.append(self.rounding.apply(row))
        self.columns = byte_columns.ByteColumns(self.levels.data, d, X.n_rows)
        return True

    def scans(self) -> FixedScans:
        """The buffers with which SMO works on these values."""
        return FixedScans(self.n_rows, self.peak, self.unit)

    def select(self, index: "Ints | None", count: int) -> None:
        self.columns.select(index, count)

    def column(self, j: int, out: "Floats") -> "Floats":
        return self.columns.column(j, out)

    def diagonal(self, i: int) -> float:
        return self.columns.diagonal(i)

    def example(self, i: int) -> object:
        return packed("b", self.levels._row(i))

    def model_of(self, rows: "Ints", terms: "Terms") -> "tuple[Model, Table]":
        d, room, vectors = self.X.n_features, room_under(self.head), _picked(self.X, rows)
        levels = vectors if self.levels is self.X else _picked(self.levels, rows)
        vectors._lend()  # to the model, for users get these as `support_vectors_`
        if self.kernel.kind != LINEAR:
            pool, low, high = as_integers(levels.data), self.low, self.high
            return with_curve(self.kernel, terms, pool, d, self.area, low, high, room), vectors
        linear = collapse.collapse(levels, terms)
        _, model = network.convert(linear, Sample(levels, True, room))
        for m in range(linear.n_outputs):  # so that `terms` hold for the rows as given
            terms.biases[m] -= dot(linear.weights, m * (d + 1), self.rounding.centres)
        return model, vectors


def _picked(X: Matrix, rows: "Ints") -> Matrix:
    d = X.n_features
    pool: Floats = zeros(X.typecode, max(len(rows), 1) * d)  # a model needs one vector
    for position, i in enumerate(rows):
        copy(pool, position * d, X.data, i * d, d)
    return Matrix(len(rows), d, "b", pool)
