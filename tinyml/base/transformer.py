"""Estimators that make new rows."""

from tinyml.core.delay import delayed
from tinyml.matrix import Matrix
from tinyml.models.stage import Transform
from tinyml.base.estimator import TRANSFORMER, Estimator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from tinyml.core.hints import Column, Table
    from tinyml.base import feature_names
else:
    feature_names = delayed("tinyml.base.feature_names")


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

    def get_feature_names_out(self, input_features: "Iterable[str] | None" = None) -> "list[str]":
        """The name of each column that it makes, from those of the columns that it takes."""
        return feature_names.names_out(self, self._predictor(), input_features)

    def _transform_matrix(self, X: Matrix, in_place: bool) -> Matrix:
        predictor = self._predictor()
        if in_place and self._KEEPS_SHAPE and X.typecode != "b":
            target = X
            for i in range(X.n_rows):  # a row that fails must find X unchanged
                predictor.features_of(X._row(i), i)
        else:
            target = Matrix(X.n_rows, self._fitted().stage(Transform).n_outputs, self._TYPECODE)
        for i in range(X.n_rows):
            target._store(i, predictor.features_of(X._row(i), i))
        target.n_rows = X.n_rows
        return target

    def _width_for(self, d: int) -> int:
        """That of the rows that it would make from d features."""
        return d

    def _learn_along(self, row: object) -> None:
        """Take one more row into account, as a pipeline's step that was never fitted."""
        self.fit([row])
