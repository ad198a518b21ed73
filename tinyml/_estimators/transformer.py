"""Estimators that make new rows, and the scalers among them."""

from tinyml._estimators import Estimator
from tinyml.core import Room, checked_row, zeros
from tinyml.matrix import Matrix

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
        job = me._prepare(X, None, None)
        if me._fitted:
            checked_row(job.X._row(0), me.n_features_in_)
        stages = me._train(job, me._fitted and me._live)
        with Room():
            from tinyml._estimators._outcome import adopt

        adopt(self, stages)
        me._after_fit(job)
        return self

    def learn_one(self, row: "Data") -> None:
        self.partial_fit([row])

    def inverse_transform(self, X: "Data") -> "list[list[float]]":
        from tinyml.core import sequence

        arrays = self._predictor()._stages[0].arrays
        low, d = arrays[2][0] if len(arrays) > 2 else 0.0, self.n_features_in_
        rows = [checked_row(row, d, i) for i, row in enumerate(sequence(X)[0])]
        return [[(v - low) * s + c for v, c, s in zip(row, arrays[0], arrays[1])] for row in rows]

    def _buffers(self, n: int, d: int, k: int) -> "Layout":
        return [("d", 2 * d), ("f", 2 * d)]

    def _train(self, job: "Data", before: "Buffer | None" = None) -> "Data":
        me: Data = self
        n, d, _ = job.shape
        job.support, job.seen = zeros("d", 2 * d), self._seen if before else 0
        if before:
            job.support[:] = before
        for j in range(d):
            me._merge(job.support, j, (job.X.data, j, n * d, d), n / (job.seen + n))
        job.seen = min(job.seen + n, 0x3FFFFFFF)
        stage = me._stage(job.support, d)
        job.tick()
        for j, (centre, scale) in enumerate(zip(stage.arrays[0], stage.arrays[1])):
            if centre - centre != 0 or scale - scale != 0 or not scale > 0:
                raise ValueError("column %d spreads too far for a 32-bit float" % j)
        return [stage]

    def _after_fit(self, job: "Data") -> None:
        self._live, self._seen = job.support, job.seen
        self._publish()

    def _begin(self, X: None, k: int) -> None:
        self._live = zeros("d", 2 * self.n_features_in_)

    def _kept(self) -> "Data":
        return [("d", self._live)]

    def _halves(self) -> "tuple[list[float], list[float]]":
        stats = list(self._live or ())
        return stats[: self.n_features_in_], stats[self.n_features_in_ :]
