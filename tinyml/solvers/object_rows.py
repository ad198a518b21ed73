"""Kernel values that come from a user's function of two objects, or from a matrix of them."""

from tinyml.core.params import real

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Floats


class ObjectRows:
    """Stands in for `Rows`. X is a list of objects or a square Matrix, and a query is a number."""

    def __init__(self, X: "Data") -> None:
        self.X = X

    def select(self, index: "Data", count: int) -> None:
        self.index = range(count) if index is None else index
        self.count = count

    def row(self, i: int) -> int:
        return i

    def value(self, kernel: "Data", i: int, j: int) -> float:
        X = self.X
        value = kernel(X[i], X[j]) if isinstance(X, list) else X.data[i * X.n_features + j]
        return real("the kernel's value", value)

    def kernel_values(self, kernel: "Data", query: int, out: "Floats") -> "Floats":
        for n in range(self.count):
            out[n] = self.value(kernel, query, self.index[n])
        return out

    def diagonal(self, kernel: "Data", i: int) -> float:
        return self.value(kernel, i, i)
