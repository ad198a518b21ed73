"""Gram matrices that come from a user: as a function of two objects, or precomputed."""

from tinyml.models.object_kernel import ObjectKernelModel, kernel_value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Floats, Ints, Pairwise, Table, Values
    from tinyml.matrix import Matrix
    from tinyml.models.stage import Model
    from tinyml.models.terms import Terms


class _GivenGram:
    """A `Gram` whose subclass supplies each `value`."""

    typecode = "f"
    unit_diagonal = False
    selected: "Sequence[int]" = ()
    count = 0

    def value(self, i: int, j: int) -> float:
        raise NotImplementedError

    def select(self, index: "Ints | None", count: int) -> None:
        self.selected = range(count) if index is None else index
        self.count = count

    def column(self, j: int, out: "Floats") -> "Floats":
        for n in range(self.count):
            out[n] = self.value(j, self.selected[n])
        return out

    def diagonal(self, i: int) -> float:
        return self.value(i, i)


class FunctionGram(_GivenGram):
    def __init__(self, objects: "list[object]", kernel: "Pairwise") -> None:
        self.objects = objects
        self.kernel = kernel
        self.n_rows = len(objects)

    def value(self, i: int, j: int) -> float:
        return kernel_value(self.kernel, self.objects[i], self.objects[j])

    def example(self, i: int) -> object:
        return self.objects[i]

    def model_of(self, rows: "Ints", terms: "Terms") -> "tuple[Model, Table]":
        vectors = [self.objects[i] for i in rows]
        return ObjectKernelModel(0, self.kernel, vectors, terms), vectors


class PrecomputedGram(_GivenGram):
    """Its model takes a query as that query's kernel values against every training row."""

    def __init__(self, K: "Matrix") -> None:
        if K.n_rows != K.n_features:
            raise ValueError(
                "a precomputed X must be square, not %d x %d" % (K.n_rows, K.n_features)
            )
        self.K = K
        self.n_rows = K.n_rows
        self.typecode = "d" if K.typecode == "d" else "f"

    def value(self, i: int, j: int) -> float:
        return float(self.K.data[i * self.n_rows + j])

    def example(self, i: int) -> object:
        return self.K._row(i)

    def model_of(self, rows: "Ints", terms: "Terms") -> "tuple[Model, Table]":
        return ObjectKernelModel(self.n_rows, _look_up, rows, terms), []


def _look_up(i: int, query: "Values") -> float:
    return query[i]
