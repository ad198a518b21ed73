"""The random forest."""

from tinyml._estimators.trees import Trees

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data

__all__ = ("RandomForestClassifier",)


class RandomForestClassifier(Trees):
    """The mean of `n_estimators` trees, each grown on a resample of the rows.

    The other `settings` are DecisionTreeClassifier's.
    """

    _PARAMS = "n_estimators:1..65535 bootstrap:bool n_jobs:any " + Trees._PARAMS

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        max_features: "int | float | str | None" = "sqrt",
        bootstrap: bool = True,
        n_jobs: "int | None" = None,
        **settings: "Data",
    ) -> None:
        Trees.__init__(self, max_features=max_features, **settings)
        self.n_estimators, self.bootstrap, self.n_jobs = n_estimators, bootstrap, n_jobs
