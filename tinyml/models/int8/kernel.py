"""The 8-bit kernel model."""

from tinyml.core.buffers import packed, rounded, view, zeros
from tinyml.ops.twins import integer_ops
from tinyml.models.int8.limits import MAX_INPUTS, N_KNOTS, SummingModel, check_curve
from tinyml.models.stage import MAX_WIDTH, Record, require
from tinyml.models.terms import check_terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints, Layout, Values


class ByteKernelModel(SummingModel):
    """As the float kernel model, with K read from a curve of x.z, or of |x - z|^2 if `squared`.

    `starts`, `index`, `coefs` and `biases` are as in `Terms`. The curve is `low`, `shift` and
    `knots`.
    """

    kind = 25

    def __init__(
        self,
        n_inputs: int,
        squared: bool,
        vectors: "Ints",
        starts: "Ints",
        index: "Ints",
        coefs: "Ints",
        biases: "Ints",
        low: int,
        shift: int,
        knots: "Ints",
        unit: float,
    ) -> None:
        self.n_inputs = n_inputs
        self.n_outputs = len(biases)
        self.n_vectors = len(vectors) // n_inputs
        self.squared = int(squared)
        self.vectors = vectors
        self.starts = starts
        self.index = index
        self.coefs = coefs
        self.biases = biases
        self.low = low
        self.shift = shift
        self.knots = knots
        self.unit = rounded(unit)
        self.ops = integer_ops()
        self.values = zeros("i", self.n_vectors)

    def apply(self, row: "Ints") -> "Values":
        """K(vector, row) for each vector."""
        return self.ops.kernel_values(self, row)

    def output(self, shared: "Values", m: int) -> int:
        stop = self.starts[m + 1]
        return (
            self.ops.weighted(self.coefs, self.index, shared, self.starts[m], stop) + self.biases[m]
        )

    def largest_output(self) -> int:
        peak, largest = max(max(self.knots), -min(self.knots)), 0
        for m, bias in enumerate(self.biases):
            mass = sum(map(abs, view(self.coefs, self.starts[m], self.starts[m + 1])))
            largest = max(largest, mass * peak + abs(bias))
        return largest

    def record(self) -> Record:
        sizes = [self.n_inputs, self.n_outputs, self.n_vectors, len(self.coefs), self.squared]
        terms = self.starts, self.index, self.coefs, self.biases
        curve = packed("i", [self.low, self.shift]), self.knots
        return Record(
            self.kind, sizes, (self.vectors,) + terms + curve + (packed("f", [self.unit]),)
        )

    def check(self) -> None:
        require(self.unit > 0, "unit")
        check_curve(self.low, self.shift)
        check_terms(self.starts, self.index, self.n_vectors)

    def nbytes(self) -> int:
        terms = 4 * len(self.starts) + 4 * len(self.coefs) + 4 * len(self.biases)
        return len(self.vectors) + terms + 8 + 2 * N_KNOTS + 4 + 4 * self.n_vectors


def layout(sizes: "list[int]") -> "Layout":
    require(len(sizes) == 5, "kernel")
    d, m, n_vectors, n_terms, squared = sizes
    require(d <= MAX_INPUTS and 0 < n_vectors <= MAX_WIDTH and squared < 2, "kernel")
    terms = [("i", m + 1), ("H", n_terms), ("h", n_terms), ("i", m)]
    return [("b", n_vectors * d)] + terms + [("i", 2), ("h", N_KNOTS), ("f", 1)]


def from_record(record: Record) -> ByteKernelModel:
    n_inputs, _, _, _, squared = record.sizes
    vectors, starts, index, coefs, biases, (low, shift), knots, (unit,) = record.arrays
    return ByteKernelModel(
        n_inputs, bool(squared), vectors, starts, index, coefs, biases, low, shift, knots, unit
    )
