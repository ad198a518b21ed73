"""The regressor to beat."""

from tinyml.core.arrays import results
from tinyml.core.checks import as_row, column, exact_row, plain, sequence
from tinyml.core.params import check_choice, check_real
from tinyml.solvers.trees.quantile import quantile
from tinyml.base._mixins import RegressorMixin
from tinyml.base.parameters import Parameters

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing_extensions import Self

    from tinyml.core.arrays import Array
    from tinyml.core.hints import Column, Label, Table, Values


class DummyRegressor(Parameters, RegressorMixin):
    """Gives one answer, whatever X is. It cannot be saved.

    strategy  "mean", "median" or "quantile" of the targets, or "constant"
    constant  that answer: a number, or one for each target
    quantile  from 0 to 1
    """

    _PARAMS = ("strategy", "constant", "quantile")
    constant_: "Array[list[float]]"

    def __init__(
        self,
        *,
        strategy: str = "mean",
        constant: "float | Values | None" = None,
        quantile: "float | None" = None,
    ) -> None:
        self.strategy = strategy
        self.constant = constant
        self.quantile = quantile

    def fit(self, X: "Table", y: "Column") -> "Self":
        """Find the answer."""
        check_choice("strategy", self.strategy, "mean", "median", "quantile", "constant")
        entries = [as_row(entry) for entry in column(y, sequence(X)[1])]
        if not entries:
            raise ValueError("X has no rows")
        k = len(entries[0])
        try:
            rows = [exact_row(entry, k, i) for i, entry in enumerate(entries)]
        except ValueError as error:
            raise ValueError("y, %s" % error)
        if self.strategy == "constant":
            for value in as_row(self.constant):
                check_real("constant", value)
            answer = list(exact_row(as_row(self.constant), k))
        else:
            answer = [self._summary(targets) for targets in zip(*rows)]
        self.constant_ = results.result([[float(value) for value in answer]], X, y)
        return self

    def predict(self, X: "Table") -> "Array[Label]":
        """The answer, once for each row."""
        if not hasattr(self, "constant_"):
            raise RuntimeError("this DummyRegressor is not fitted: call fit first")
        (_, n), answer = sequence(X), plain(self.constant_)[0]
        return results.result([list(answer) if len(answer) > 1 else answer[0] for _ in range(n)], X)

    def _summary(self, targets: "Values") -> float:
        n = len(targets)
        if self.strategy == "mean":
            return sum(targets) / n
        share = 0.5 if self.strategy == "median" else self.quantile
        check_real("quantile", share, 0, 1)
        return quantile(targets, list(range(n)), 0, n, share or 0.0)
