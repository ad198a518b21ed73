"""The linear SVM by stochastic sub-gradient descent."""

from tinyml._estimators.gradient import ONLINE_PARAMS
from tinyml._estimators.linear import LinearClassifier

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Layout


class Pegasos(LinearClassifier):
    """A linear SVM in `max_iter` passes over the rows. `alpha` is lambda, which is 1 / (n C)."""

    _PARAMS = "alpha:positive max_iter:1.." + ONLINE_PARAMS

    def __init__(
        self,
        alpha: float = 1e-3,
        *,
        max_iter: int = 20,
        random_state: "int | None" = None,
        max_classes: int = 16,
        replay_size: int = 0,
    ) -> None:
        self.alpha, self.max_iter = alpha, max_iter
        self.random_state, self.max_classes, self.replay_size = (
            random_state,
            max_classes,
            replay_size,
        )

    def _buffers(self, n: int, d: int, k: int) -> "Layout":
        return LinearClassifier._buffers(self, n, d, k) + self._arrays(d, self._outputs(k))

    def _rule(self, model: "Data") -> "Data":
        from tinyml.solvers.pegasos import PegasosRule

        return PegasosRule(model.arrays[0])
