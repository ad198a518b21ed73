"""The kernel model."""

from tinyml.core.buffers import ITEM_BYTES, packed, zeros
from tinyml.core.kernels import MAX_DEGREE, SIGMOID, Kernel
from tinyml.ops.rows import Rows, Sums
from tinyml.ops.twins import rows_of, sums_of
from tinyml.models.stage import MAX_WIDTH, Model, Record, require
from tinyml.models.terms import Terms, check_terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Layout, Row, Values


class KernelModel(Model):
    """The sums of `terms`, over the flat rows `vectors`, which are floats or else `in_bytes`."""

    kind = 17

    def __init__(
        self,
        n_inputs: int,
        kernel: Kernel,
        vectors: "Floats",
        terms: Terms,
        in_bytes: bool = False,
    ) -> None:
        self.n_inputs = n_inputs
        self.n_outputs = len(terms.biases)
        self.n_vectors = len(vectors) // n_inputs
        self.kernel = kernel
        self.vectors = vectors
        self.terms = terms
        self.in_bytes = in_bytes
        self.rows: Rows = rows_of(vectors, n_inputs, self.n_vectors, 0, in_bytes)
        self.sums: Sums = sums_of(terms.starts, terms.index, terms.coefs)
        self.values = zeros("f", self.n_vectors)

    def apply(self, row: "Row") -> "Floats":
        """K(vector, row) for each vector."""
        return self.rows.kernel_values(self.kernel, row, self.values)

    def output(self, shared: "Values", m: int) -> float:
        return self.sums.total(m, shared) + self.terms.biases[m]

    def record(self) -> Record:
        kernel, terms = self.kernel, self.terms
        sizes = [self.n_inputs, self.n_outputs, self.n_vectors, terms.starts[self.n_outputs]]
        sizes += [kernel.kind, kernel.degree, int(self.in_bytes)]
        reals = packed("f", [kernel.gamma, kernel.coef0])
        return Record(
            self.kind,
            sizes,
            [self.vectors, terms.starts, terms.index, terms.coefs, terms.biases, reals],
        )

    def check(self) -> None:
        require(self.kernel.gamma >= 0, "kernel")
        check_terms(self.terms.starts, self.terms.index, self.n_vectors)

    def nbytes(self) -> int:
        pool = ITEM_BYTES["b" if self.in_bytes else "f"] * len(self.vectors)
        return pool + self.terms.nbytes() + 8 + 4 * self.n_vectors


def layout(sizes: "list[int]") -> "Layout":
    require(len(sizes) == 7, "model")
    d, m, n_vectors, n_terms, kind, degree, in_bytes = sizes
    require(0 < n_vectors <= MAX_WIDTH and in_bytes < 2, "kernel")
    require(kind <= SIGMOID and degree <= MAX_DEGREE, "kernel")
    vectors = ("b" if in_bytes else "f", n_vectors * d)
    return [vectors, ("i", m + 1), ("H", n_terms), ("f", n_terms), ("f", m), ("f", 2)]


def from_record(record: Record) -> KernelModel:
    n_inputs, _, _, _, kind, degree, in_bytes = record.sizes
    vectors, starts, index, coefs, biases, (gamma, coef0) = record.arrays
    kernel, terms = Kernel(kind, gamma, coef0, degree), Terms(starts, index, coefs, biases)
    return KernelModel(n_inputs, kernel, vectors, terms, bool(in_bytes))
