"""The perceptron."""

from tinyml._estimators.gradient import ONLINE_PARAMS
from tinyml._estimators.linear import LinearClassifier

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data


class Perceptron(LinearClassifier):
    """Some plane that separates the classes, if one does; for several, each against the rest."""

    _PARAMS = (
        "fit_intercept:bool max_iter:1.. tol:None|nonnegative shuffle:bool eta0:positive "
        "n_iter_no_change:1.." + ONLINE_PARAMS
    )

    def __init__(
        self,
        *,
        fit_intercept: bool = True,
        max_iter: int = 1000,
        tol: "float | None" = 1e-3,
        shuffle: bool = True,
        eta0: float = 1.0,
        n_iter_no_change: int = 5,
        random_state: "int | None" = 0,
        max_classes: int = 16,
        replay_size: int = 0,
    ) -> None:
        self.fit_intercept, self.eta0, self.shuffle = fit_intercept, eta0, shuffle
        self.max_iter, self.tol, self.n_iter_no_change = max_iter, tol, n_iter_no_change
        self.random_state, self.max_classes, self.replay_size = (
            random_state,
            max_classes,
            replay_size,
        )

    def _rule(self, model: "Data") -> "Data":
        from tinyml.solvers.perceptron import PerceptronRule

        return PerceptronRule(model.arrays[0])
