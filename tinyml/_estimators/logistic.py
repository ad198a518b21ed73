"""Logistic regression."""

from tinyml._estimators.gradient import ONLINE_PARAMS
from tinyml._estimators.linear import LinearClassifier
from tinyml.models import SOFTMAX

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Layout


class LogisticRegression(LinearClassifier):
    """Binary or multinomial. `fit` uses L-BFGS, and `learn_one` gradient descent:

    minimise  |w|^2 / 2 - sum_i C_i log P(y_i | x_i)
    """

    _PARAMS = (
        "penalty:l2 C:positive|inf tol:positive fit_intercept:bool class_weight:None|balanced|dict "
        "solver:lbfgs max_iter:1.." + ONLINE_PARAMS
    )
    _SPLIT = 0.5
    _LINK = SOFTMAX

    def __init__(
        self,
        penalty: str = "l2",
        *,
        C: float = 1.0,
        tol: float = 1e-4,
        fit_intercept: bool = True,
        class_weight: "dict[Data, float] | str | None" = None,
        solver: str = "lbfgs",
        max_iter: int = 100,
        random_state: "int | None" = None,
        max_classes: int = 16,
        replay_size: int = 0,
    ) -> None:
        self.penalty, self.C, self.fit_intercept = penalty, C, fit_intercept
        self.class_weight, self.solver, self.tol, self.max_iter = (
            class_weight,
            solver,
            tol,
            max_iter,
        )
        self.random_state, self.max_classes, self.replay_size = (
            random_state,
            max_classes,
            replay_size,
        )

    def predict_proba(self, X: "Data") -> "Data":
        return self._predictor().predict_proba(X)

    def _buffers(self, n: int, d: int, k: int) -> "Layout":
        from tinyml.solvers.smooth_linear import smooth_layout

        return smooth_layout(d, self._outputs(k))

    def _train(self, job: "Data") -> "Data":
        from tinyml.solvers.losses import LOG
        from tinyml.solvers.smooth_linear import fit_linear

        n, d, k = job.shape
        weights, self.n_iter_ = fit_linear(job, LOG, 0.0 if self.fit_intercept else None, self)
        job.seen = n
        return self._stages(self._model(d, self._outputs(k), [job.settled(weights)]), job.classes)

    def _rule_buffers(self, d: int, m: int) -> "Layout":
        return [("f", m * (d + 3) + 1)]

    def _rule(self, model: "Data") -> "Data":
        from tinyml.solvers.logistic_sgd import LogisticSGD

        return LogisticSGD(model.arrays[0], model.sizes[0])
