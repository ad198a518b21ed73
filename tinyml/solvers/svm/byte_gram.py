"""The Gram matrix of rows of bytes, in fixed point, and the 8-bit model that follows from it.

A linear kernel is the exact dot product. Any other is read from a curve, as the model will read it.
The curve starts from 0 at its least value: a classifier's betas sum to 0, so a constant in K
changes nothing.
"""

from math import isfinite

from tinyml.core.buffers import copy, packed, tidy, zeros
from tinyml.core.delay import delayed
from tinyml.core.kernels import LINEAR, RBF
from tinyml.core.platform import warn
from tinyml.matrix import Matrix
from tinyml.ops.fixed_scans import FixedScans, as_integers
from tinyml.models.int8.limits import N_KNOTS, room_under
from tinyml.solvers.quantizing.kernel import PEAK, farthest, knot_values, with_curve
from tinyml.solvers.quantizing.sample import Curve, Sample

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Ints, Table
    from tinyml.core.kernels import Kernel
    from tinyml.ops.byte_columns import ByteColumns
    from tinyml.models.head import Head
    from tinyml.models.stage import Model
    from tinyml.models.terms import Terms
    from tinyml.solvers.quantizing import network
    from tinyml.solvers.svm import collapse
else:
    collapse = delayed("tinyml.solvers.svm.collapse")
    network = delayed("tinyml.solvers.quantizing.network")

MAX_SAG = 0.005  # how far a curve may stray from its kernel, as a share of its height


def byte_gram_bytes(n: int, linear: bool) -> int:
    """Each row's squared length, and the curve."""
    return 4 * n + (0 if linear else 2 * N_KNOTS)


class ByteGram:
    """A `Gram` whose values are integers of at most `peak`, in steps of `unit`."""

    typecode = "i"
    unit_diagonal = False
    head: "Head | None" = None  # what will follow the model, and so limits its outputs

    def __init__(self, X: Matrix, columns: "ByteColumns", kernel: "Kernel") -> None:
        self.X = X
        self.kernel = kernel
        self.n_rows = X.n_rows
        self.columns = columns
        longest = max(self.columns.norms)  # no dot product is larger
        self.peak, self.unit = longest, 1.0
        self.low, self.high = -1.1 * longest, 1.1 * longest  # the sums that the curve covers
        if kernel.kind == RBF:
            self.low, self.high = 0.0, farthest(kernel.gamma, X.n_features)
        if kernel.kind != LINEAR:
            self._tabulate()
            tidy()

    def _tabulate(self) -> None:
        curve = Curve(self.low, self.high)
        values = knot_values(self.kernel, curve, self.high, 1.0)
        least = min(values)
        self.peak, self.unit = PEAK, max((max(values) - least) / PEAK, 1e-30)
        if not isfinite(self.unit):
            raise OverflowError("kernel values overflowed; lower gamma or degree")
        if curve.shift == 0 and self._sag(curve, values) > MAX_SAG * PEAK * self.unit:
            warn(
                "the rows are too few levels apart for this kernel in integers, so the model may "
                "be far off. Spread them over the bytes with a Quantizer, or lower gamma"
            )
        knots = packed("h", [round((value - least) / self.unit) for value in values])
        self.columns.use_curve(self.kernel.kind == RBF, knots, curve.low, curve.shift)

    def _sag(self, curve: Curve, values: "list[float]") -> float:
        """The most that the kernel differs from the line between two knots, halfway along it.

        Knots are never under 16 sums apart, however few sums the curve has to cover.
        """
        halfway = knot_values(self.kernel, Curve(curve.low + 8, self.high), self.high, 1.0)
        used = [k for k in range(N_KNOTS - 1) if curve.sums[k] <= self.high]
        return max([abs(halfway[k] - (values[k] + values[k + 1]) / 2) for k in used])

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
        return packed("b", self.X._row(i))

    def model_of(self, rows: "Ints", terms: "Terms") -> "tuple[Model, Table]":
        d, room = self.X.n_features, room_under(self.head)
        pool: Floats = zeros(self.X.typecode, max(len(rows), 1) * d)  # a model needs one vector
        for position, i in enumerate(rows):
            copy(pool, position * d, self.X.data, i * d, d)
        vectors = Matrix(len(rows), d, "b", pool)
        if self.kernel.kind != LINEAR:
            levels = as_integers(pool)
            return with_curve(self.kernel, terms, levels, d, 1, self.low, self.high, room), vectors
        _, model = network.convert(collapse.collapse(vectors, terms), Sample(vectors, True, room))
        return model, vectors
