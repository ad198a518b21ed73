"""The kernel model."""

from tinyml.core import zeros
from tinyml.models import Stage
from tinyml.ops.portable import rows_of, sums_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Row


class KernelModel(Stage):
    """Output m is sum_t coefs[t] K(vectors[index[t]], x) + biases[m].

    The outputs share one pool of vectors, which are floats or bytes. The terms t of output m
    run from starts[m] up to starts[m + 1].
    """

    kind = 17

    def __init__(self, sizes: "list[int]", arrays: "list[Buffer]") -> None:
        Stage.__init__(self, sizes, arrays)
        width, _, n_vectors, _, kind, degree, in_bytes = sizes
        vectors, starts, index, coefs, _, (gamma, coef0) = arrays
        self.types = "fb"[in_bytes] + "iHfff"
        self.kernel = kind, gamma, coef0, degree
        self.rows = rows_of(vectors, self.types[0], width, n_vectors)
        self.sums = sums_of(starts, index, coefs)
        self.values = zeros("f", n_vectors)
        self.scratch = 4 * n_vectors

    def apply(self, row: "Row") -> "Buffer":
        return self.rows.kernel_values(self.kernel, row, self.values)

    def output(self, state: "Buffer", m: int) -> float:
        bias: float = self.arrays[4][m]
        return self.sums.total(m, state) + bias
