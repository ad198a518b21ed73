"""The kernel model over any objects. It holds a function, and so no file can hold it."""

from tinyml.core.buffers import FLOAT_MAX, zeros
from tinyml.core.params import check_real
from tinyml.ops.twins import sums_of
from tinyml.models.stage import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Floats, Pairwise, Values
    from tinyml.models.terms import Terms


def kernel_value(kernel: "Pairwise", a: object, b: object) -> float:
    """That of a user's function, checked."""
    value = kernel(a, b)
    check_real("the kernel's value", value, -FLOAT_MAX, FLOAT_MAX)
    return float(value)


class ObjectKernelModel(Model):
    """As `KernelModel`, with K(vector, x) = kernel(vector, x)."""

    def __init__(
        self, n_inputs: int, kernel: "Pairwise", vectors: "Sequence[object]", terms: "Terms"
    ) -> None:
        self.n_inputs = n_inputs
        self.n_outputs = len(terms.biases)
        self.kernel = kernel
        self.vectors = vectors
        self.terms = terms
        self.sums = sums_of(terms.starts, terms.index, terms.coefs)
        self.values = zeros("f", len(vectors))

    def apply(self, row: object) -> "Floats":
        for position, vector in enumerate(self.vectors):
            self.values[position] = kernel_value(self.kernel, vector, row)
        return self.values

    def output(self, shared: "Values", m: int) -> float:
        return self.sums.total(m, shared) + self.terms.biases[m]

    def nbytes(self) -> int:
        return self.terms.nbytes() + 4 * len(self.vectors)
