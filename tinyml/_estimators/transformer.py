"""Estimators that make new rows, and the scalers among them."""

from math import sqrt

from tinyml._estimators import Estimator
from tinyml.core import checked_row, packed, zeros
from tinyml.core.statistics import moments
from tinyml.matrix import Matrix
from tinyml.models.affine import Affine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data, Layout, T


class Transformer(Estimator):
    _ROLE = "transformer"
    _TYPECODE = "f"  # of the rows that it makes
    copy = True

    def transform(self, X: "Data") -> "Data":
        """A Matrix for a Matrix, which with `copy=False` is X itself; and else a list of rows."""
        fitted = self._predictor()
        if not isinstance(X, Matrix):
            return fitted.transform(X)
        target = X
        if self.copy or X.typecode == "b":
            target = Matrix(X.n_rows, fitted._stages[0].sizes[1], self._TYPECODE)
        else:
            for i in range(X.n_rows):  # a row that fails must find X unchanged
                fitted._features(X._row(i), i)
        for i in range(X.n_rows):
            target._store(i, fitted._features(X._row(i), i))
        target.n_rows = X.n_rows
        return target

    def transform_one(self, row: "Data") -> "list[float]":
        return list(self._predictor()._features(row, 0))

    def fit_transform(self, X: "Data", y: "Data" = None) -> "Data":
        return self.fit(X).transform(X)


class Scaler(Transformer):
    """It keeps two statistics of each column. A subclass supplies these:

    _merge(stats, j, column, share)   fold in a column whose rows are that share of all so far
    _stage(stats, d)                  the transform that follows from them
    """

    def partial_fit(self: "T", X: "Data", y: "Data" = None) -> "T":
        """Take more rows into account."""
        me: Data = self
        if not me._live:
            me.fit(X)
        else:
            X = me._prepare(X, None, None).X
            checked_row(X._row(0), me.n_features_in_)
            me._extend(X.data, X.n_rows)
        return self

    def learn_one(self, row: "Data") -> None:
        if self._live and self._checked:
            self._extend(checked_row(row, self.n_features_in_), 1)
        else:
            self.partial_fit([row])
            self._checked = True

    def inverse_transform(self, X: "Data") -> "list[list[float]]":
        from tinyml.core import sequence

        arrays = self._predictor()._stages[0].arrays
        low, d = arrays[2][0] if len(arrays) > 2 else 0.0, self.n_features_in_
        rows = [checked_row(row, d, i) for i, row in enumerate(sequence(X)[0])]
        return [[(v - low) * s + c for v, c, s in zip(row, arrays[0], arrays[1])] for row in rows]

    def _buffers(self, n: int, d: int, k: int) -> "Layout":
        return [("d", 2 * d), ("f", 2 * d)]

    def _summary(self, stats: "Buffer", data: "Data", n: int, seen: int) -> "Data":
        """Fold n flat rows into the statistics of `seen` others, and make the stage."""
        me: Data = self
        d = len(stats) // 2
        for j in range(d):
            me._merge(stats, j, (data, j, n * d, d), n / (seen + n))
        stage = me._stage(stats, d)
        for j, (centre, scale) in enumerate(zip(stage.arrays[0], stage.arrays[1])):
            if centre - centre != 0 or scale - scale != 0 or not scale > 0:
                raise ValueError("column %d spreads too far for a 32-bit float" % j)
        return stage

    def _extend(self, data: "Data", n: int) -> None:
        stats = self._live[:]
        self._fitted = type(self._fitted)([self._summary(stats, data, n, self._seen)])
        self._live, self._seen = stats, min(self._seen + n, 0x3FFFFFFF)
        self._publish()

    def _train(self, job: "Data") -> "Data":
        job.support, job.seen = zeros("d", 2 * job.shape[1]), job.shape[0]
        stage = self._summary(job.support, job.X.data, job.seen, 0)
        job.tick()
        return [stage]

    def _after_fit(self, job: "Data") -> None:
        self._live = job.support
        self._publish()

    def _begin(self, X: None, k: int) -> None:
        self._live = zeros("d", 2 * self.n_features_in_)

    def _kept(self) -> "Data":
        return [("d", self._live)]

    def _halves(self) -> "tuple[list[float], list[float]]":
        stats = list(self._live or ())
        return stats[: self.n_features_in_], stats[self.n_features_in_ :]


class StandardScaler(Scaler):
    """(x - mean) / deviation, with the population deviation of the training rows.

    A column that is constant, relative to its own magnitude, has the scale 1.
    """

    _PARAMS = "copy:bool with_mean:bool with_std:bool"
    _DERIVED = "mean_ var_ scale_ n_samples_seen_"

    def __init__(self, *, copy: bool = True, with_mean: bool = True, with_std: bool = True) -> None:
        self.copy, self.with_mean, self.with_std = copy, with_mean, with_std

    def _derive(self, name: str) -> "Data":
        if name == "scale_":
            return list(self._fitted._stages[0].arrays[1])
        return self._seen if name[0] == "n" else self._halves()[name == "var_"]

    def _merge(self, stats: "Buffer", j: int, column: "Data", share: float) -> None:
        mean, variance = moments(*column)
        shift, at = mean - stats[j], len(stats) // 2 + j
        stats[j] += share * shift
        stats[at] = (1.0 - share) * stats[at] + share * (variance + (1.0 - share) * shift * shift)

    def _stage(self, stats: "Buffer", d: int) -> Affine:
        centres, scales = packed("f", range(d)), packed("f", range(d))
        for j in range(d):
            deviation = sqrt(stats[d + j])
            constant = deviation <= max(1.2e-7 * abs(stats[j]), 1e-37)
            centres[j] = stats[j] if self.with_mean else 0.0
            scales[j] = deviation if self.with_std and not constant else 1.0
        return Affine([d, d, 0], [centres, scales, packed("f", [0, 0])])
