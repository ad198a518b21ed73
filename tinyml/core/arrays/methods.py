"""An Array's methods."""

from tinyml.core.arrays.operators import Operators
from tinyml.core.arrays.shapes import flattened, folded, reduced, size_of
from tinyml.core.checks import loaded_numpy, plain
from tinyml.core.platform import IN_MONTY
from tinyml.core.summaries import (
    ascending,
    deviation,
    mean,
    place_of,
    running_sums,
    variance,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeAlias

    from typing_extensions import Self

    from tinyml.core.arrays.shapes import Reduction
    from tinyml.core.hints import Label

    Axis: TypeAlias = int | None


class Methods(Operators):
    """Each does what NumPy's method of that name does."""

    _from_numpy = False  # whether it stands for a sparse matrix that was made from an array

    def toarray(self) -> "Label":
        """The table that a sparse matrix would give. One row makes a table too."""
        rows: Label = self.tolist() if self.ndim > 1 or not self.size else [self.tolist()]
        if self._from_numpy and loaded_numpy():
            return loaded_numpy().array(rows)
        return rows if IN_MONTY else self._made(rows)

    def todense(self) -> "Label":
        return self.toarray()

    def copy(self) -> "Self":
        return self._made(self.tolist())

    def reshape(self, *lengths: "int | tuple[int, ...]") -> "Label":
        """The same values in another shape. One length may be -1, for whatever it takes."""
        values, shape = self._values(), flattened(lengths)[0]
        if shape.count(-1) == 1 and 0 not in shape:
            shape[shape.index(-1)] = len(values) // -size_of(shape)
        if min(shape) < 0 or size_of(shape) != len(values):
            raise ValueError("%d values cannot take the shape %r" % (len(values), lengths))
        return self._made(folded(values, shape))

    def ravel(self) -> "Label":
        return self.reshape(-1)

    def flatten(self) -> "Label":
        return self.reshape(-1)

    def transpose(self) -> "Self":
        if self.ndim > 2:
            raise ValueError("only a table can be transposed")
        rows: Label = self.tolist()
        return self._made([list(column) for column in zip(*rows)] if self.ndim > 1 else rows)

    def diagonal(self) -> "Label":
        places = range(min(self.shape))
        return self._made(plain(self[places, places]))

    def trace(self) -> "Label":
        return self.diagonal().sum()

    def item(self) -> "Label":
        """Its only value."""
        (value,) = self.ravel()
        return value

    def astype(self, kind: object) -> "Label":
        """`kind` is bool, int, float or str, or has such a word in its name, as "float32" does."""
        for convert in (bool, int, float, str):
            if convert.__name__ in str(kind):
                return self._each(convert)
        raise TypeError("astype takes bool, int, float or str, not %r" % (kind,))

    def round(self, decimals: int = 0) -> "Self":
        return self._each(lambda a: round(a, decimals))

    def argsort(self, axis: int = -1) -> "Label":
        return self._along(ascending, axis)

    def cumsum(self, axis: "Axis" = None) -> "Label":
        return (self.ravel() if axis is None else self)._along(running_sums, axis or 0)

    def dot(self, other: object) -> "Label":
        """The product of matrices or vectors."""
        right = self._made(list(plain(other)))
        if max(self.ndim, right.ndim) > 2 or self.shape[-1] != right.shape[0]:
            raise ValueError("the shapes %r and %r have no product" % (self.shape, right.shape))
        rows = self.reshape(-1, right.shape[0]).tolist()
        columns = right.reshape(right.shape[0], -1).transpose().tolist()
        sums = [sum([a * b for a, b in zip(row, column)]) for row in rows for column in columns]
        return self._shown(folded(sums, self.shape[:-1] + right.shape[1:]))

    def sum(self, axis: "Axis" = None, **options: object) -> "Label":
        return self._reduced("sum", sum, axis, options)

    def mean(self, axis: "Axis" = None, **options: object) -> "Label":
        return self._reduced("mean", mean, axis, options)

    def min(self, axis: "Axis" = None, **options: object) -> "Label":
        return self._reduced("min", lambda line: line[place_of(min, line)], axis, options)

    def max(self, axis: "Axis" = None, **options: object) -> "Label":
        return self._reduced("max", lambda line: line[place_of(max, line)], axis, options)

    def argmin(self, axis: "Axis" = None, **options: object) -> "Label":
        return self._reduced("argmin", lambda line: place_of(min, line), axis, options)

    def argmax(self, axis: "Axis" = None, **options: object) -> "Label":
        return self._reduced("argmax", lambda line: place_of(max, line), axis, options)

    def any(self, axis: "Axis" = None, **options: object) -> "Label":
        return self._reduced("any", any, axis, options)

    def all(self, axis: "Axis" = None, **options: object) -> "Label":
        return self._reduced("all", all, axis, options)

    def std(self, axis: "Axis" = None, *, ddof: int = 0, **options: object) -> "Label":
        return self._reduced("std", lambda line: deviation(line, ddof), axis, options, ddof=ddof)

    def var(self, axis: "Axis" = None, *, ddof: int = 0, **options: object) -> "Label":
        return self._reduced("var", lambda line: variance(line, ddof), axis, options, ddof=ddof)

    def __matmul__(self, other: object) -> "Label":
        return self.dot(other)

    def __rmatmul__(self, other: object) -> "Label":
        return self._made(list(plain(other))).dot(self)

    def _reduced(
        self, name: str, function: "Reduction", axis: "Axis", options: "Label", **own: object
    ) -> "Label":
        """`numpy.mean(a)` calls `a.mean(out=None, ...)`, and so on. Such a call is handed back."""
        keepdims = options.get("keepdims", False)
        if all(option == "keepdims" for option in options):
            return self._shown(reduced(self.tolist(), function, axis, keepdims))
        if loaded_numpy() is None:
            raise TypeError("%s takes only axis and keepdims" % name)
        return getattr(loaded_numpy(), name)(self.tolist(), axis=axis, **dict(options, **own))

    def _along(self, function: "Reduction", axis: int) -> "Self":
        """The function makes a new line from each, which takes its place."""
        lines = self._made(reduced(self.tolist(), function, axis, False))
        return lines if axis % self.ndim == self.ndim - 1 else lines.transpose()
