"""The kernel model over any objects. It holds a function, and so has no kind and no file."""

from tinyml.core import params, zeros
from tinyml.models import Stage
from tinyml.ops.portable import sums_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data, Ints


class ObjectKernelModel(Stage):
    """As `KernelModel`, with K(vector, x) = kernel(vector, x)."""

    types = "iHff"

    def __init__(self, width: int, vectors: "Data", kernel: "Data", terms: "list[Buffer]") -> None:
        Stage.__init__(self, [width, len(terms[3])], terms)
        self.vectors, self.kernel = vectors, kernel
        self.sums = sums_of(terms[0], terms[1], terms[2])
        self.values = zeros("f", len(vectors))
        self.scratch = 4 * len(vectors)

    def apply(self, row: "Data") -> "Buffer":
        for position, vector in enumerate(self.vectors):
            self.values[position] = params.real("the kernel's value", self.kernel(vector, row))
        return self.values

    def output(self, state: "Buffer", m: int) -> float:
        bias: float = self.arrays[3][m]
        return self.sums.total(m, state) + bias


def _look_up(i: int, row: "Data") -> "Data":
    return row[i]


def object_model(
    X: "Data", kernel: "Data", rows: "Ints", vectors: "Data", terms: "list[Buffer]"
) -> Stage:
    if kernel == "precomputed":  # a query is its kernel values against every training row
        return ObjectKernelModel(X.n_features, rows, _look_up, terms)
    return ObjectKernelModel(0, vectors, kernel, terms)
