"""The Gram matrix K_ij = K(x_i, x_j), which is all that a kernel solver sees of the rows."""

from tinyml.core.buffers import packed, zeros
from tinyml.core.delay import delayed
from tinyml.core.kernels import LINEAR, RBF
from tinyml.matrix import Matrix
from tinyml.ops.rows import Rows
from tinyml.ops.twins import rows_of
from tinyml.models.kernel import KernelModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from tinyml.core.hints import Floats, Ints, Table
    from tinyml.core.kernels import Kernel
    from tinyml.models.stage import Model
    from tinyml.models.terms import Terms
    from tinyml.solvers.svm import collapse

    class Gram(Protocol):
        """It is never stored, but computed a column at a time."""

        n_rows: int
        typecode: str  # of its values: "f" or "d", or "i" in fixed point
        unit_diagonal: bool  # whether every K_ii is 1

        def select(self, index: Ints | None, count: int) -> None:
            """From now on, a column has the rows `index[:count]`; with None, the first `count`."""

        def column(self, j: int, out: Floats) -> Floats:
            """K_ij for each selected row i: in `out`, or in a new list."""

        def diagonal(self, i: int) -> float:
            """K_ii"""

        def example(self, i: int) -> object:
            """Row i, as a model takes it."""

        def model_of(self, rows: Ints, terms: Terms) -> tuple[Model, Table]:
            """The model whose vectors are these rows, and those vectors."""

else:
    collapse = delayed("tinyml.solvers.svm.collapse")


class RowGram:
    """The `Gram` of numeric rows."""

    def __init__(self, X: Matrix, kernel: "Kernel") -> None:
        self.X = X
        self.kernel = kernel
        self.n_rows = X.n_rows
        self.typecode = "d" if X.typecode == "d" else "f"
        self.unit_diagonal = kernel.kind == RBF
        self.rows: Rows = rows_of(X.data, X.n_features, X.n_rows, 0, X.typecode == "b")

    def select(self, index: "Ints | None", count: int) -> None:
        self.rows.select(index, count)

    def column(self, j: int, out: "Floats") -> "Floats":
        return self.rows.kernel_values(self.kernel, self.rows.row(j), out)

    def diagonal(self, i: int) -> float:
        return self.rows.diagonal(self.kernel, i)

    def example(self, i: int) -> object:
        return self.X._row(i)

    def model_of(self, rows: "Ints", terms: "Terms") -> "tuple[Model, Table]":
        d, in_bytes = self.X.n_features, self.X.typecode == "b"
        typecode = "b" if in_bytes else "f"
        pool: Floats = zeros(typecode, max(len(rows), 1) * d)  # a model has at least one vector
        for position, i in enumerate(rows):
            pool[position * d : (position + 1) * d] = packed(typecode, self.X._row(i))
        vectors = Matrix(len(rows), d, typecode, pool)
        vectors._lend()  # to the model, for users get these as `support_vectors_`
        if self.kernel.kind == LINEAR:
            return collapse.collapse(vectors, terms), vectors
        return KernelModel(d, self.kernel, pool, terms, in_bytes), vectors
