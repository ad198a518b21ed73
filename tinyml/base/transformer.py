"""Estimators that make new rows."""

from tinyml.core.checks import plain
from tinyml.core.delay import delayed
from tinyml.matrix import Matrix
from tinyml.base.estimator import TRANSFORMER, Estimator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from tinyml.core.arrays import Array, results
    from tinyml.core.hints import Column, Table
    from tinyml.models.predictor import Predictor
else:
    results = delayed("tinyml.core.arrays.results")


class Transformer(Estimator):
    _ROLE = TRANSFORMER
    _TYPECODE = "f"  # of the rows that it makes
    _KEEPS_SHAPE = False  # whether they could take the place of the rows that it was given
    copy = True

    def transform(self, X: "Table") -> "Any":
        """A Matrix for a Matrix, which with `copy=False` is X itself; and else a list of rows."""
        if isinstance(X, Matrix):
            return self._transform_matrix(X, not self.copy)
        return self._predictor().transform(X)

    def transform_one(self, row: "Iterable[float]") -> "list[float]":
        """`transform` for a single row."""
        return list(self._predictor().features_of(row, 0))

    def fit_transform(self, X: "Table", y: "Column | None" = None) -> "Any":
        """`fit`, and then `transform` the same rows."""
        return self.fit(X).transform(X)

    def get_feature_names_out(self, input_features: "Iterable[str] | None" = None) -> "Array[str]":
        """The name of each column that it makes, from those of the columns that it takes."""
        return self._as_fitted(self._names_out(_names_in(self._predictor(), input_features)))

    def _names_out(self, names: "list[str]") -> "list[str]":
        """Those of its inputs, if each column stays itself; or else names such as pca0."""
        if self._KEEPS_SHAPE or self._TYPECODE == "b":
            return names
        width = self._predictor().stages[-1].n_outputs
        return ["%s%d" % (type(self).__name__.lower(), m) for m in range(width)]

    def _transform_matrix(self, X: Matrix, in_place: bool) -> Matrix:
        predictor = self._predictor()
        if in_place and self._KEEPS_SHAPE and X.typecode != "b":
            target = X
            for i in range(X.n_rows):  # a row that fails must find X unchanged
                predictor.features_of(X._row(i), i)
        else:
            target = Matrix(X.n_rows, predictor.stages[-1].n_outputs, self._TYPECODE)
        for i in range(X.n_rows):
            target._store(i, predictor.features_of(X._row(i), i))
        target.n_rows = X.n_rows
        return target

    def _in_units_of_x(self, rows: "list[list[float]]", X: "Table") -> "Array[list[float]]":
        """The last step of an `inverse_transform`."""
        origin = self._fitted().origin
        return results.result([origin.restored(row) for row in rows] if origin else rows, X)

    def _width_for(self, d: int) -> int:
        """That of the rows that it would make from d features."""
        return d

    def _learn_along(self, row: object) -> None:
        """Take one more row into account, as a pipeline's step that was never fitted."""
        self.fit([row])


def _names_in(fitted: "Predictor", given: "Iterable[str] | None") -> "list[str]":
    """Those of its inputs: as given, or else as in the fit, or else x0, x1 and so on."""
    known, d = list(fitted.column_names), fitted.n_features_in_
    if given is None or not d:
        return known or ["x%d" % j for j in range(d)]
    names = [str(name) for name in plain(given)]
    if len(names) != d:
        raise ValueError("input_features has %d names, expected %d" % (len(names), d))
    if known and names != known:
        raise ValueError("input_features is not equal to feature_names_in_")
    return names
