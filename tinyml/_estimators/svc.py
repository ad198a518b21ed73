"""Support vector classification."""

from tinyml._estimators.kernel_machine import KernelMachine
from tinyml.core import Room

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Layout


class SVC(KernelMachine):
    """A support vector classifier. For each pair of classes, or each against the rest:

        minimise  |w|^2 / 2 + sum_i C_i max(0, 1 - y_i f(x_i))

    C_i is `C` times the row's `class_weight`, and `C=float("inf")` is a hard margin. `kernel`
    may also be "precomputed", or a function of two objects. `cache_bytes` changes the time
    and memory that a fit takes, never its result.
    """

    _PARAMS = KernelMachine._PARAMS + (
        "C:positive|inf probability:bool class_weight:None|balanced|dict multi_class:ovo|ovr "
        "decision_function_shape:ovo|ovr break_ties:True random_state:seed"
    )

    def __init__(
        self,
        C: float = 1.0,
        *,
        kernel: "Data" = "rbf",
        degree: int = 3,
        gamma: "float | str" = "scale",
        coef0: float = 0.0,
        probability: bool = False,
        tol: float = 1e-3,
        class_weight: "dict[Data, float] | str | None" = None,
        max_iter: int = -1,
        decision_function_shape: str = "ovr",
        break_ties: bool = True,
        random_state: "int | None" = None,
        multi_class: str = "ovo",
        cache_bytes: "int | None" = None,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.probability = probability
        self.tol = tol
        self.class_weight = class_weight
        self.max_iter = max_iter
        self.decision_function_shape = decision_function_shape
        self.break_ties = break_ties
        self.random_state = random_state
        self.multi_class = multi_class
        self.cache_bytes = cache_bytes

    def decision_function(self, X: "Data") -> "list[Data]":
        """For each row a score per class; for two classes one, positive for `classes_[1]`."""
        from tinyml.models.scores import decision_function

        return decision_function(self._predictor(), X, self.decision_function_shape == "ovo")

    def predict_proba(self, X: "Data") -> "Data":
        """A softmax of the scores. It needs `probability=True`."""
        return self._predictor().predict_proba(X)

    def _buffers(self, n: int, d: int, k: int) -> "Layout":
        from tinyml.solvers.classification import classification_layout

        return classification_layout(n, k, self) + [("f", n * k), ("B", 3 * n)] * self.probability

    def _train(self, job: "Data") -> "Data":
        if self.probability:
            from tinyml.solvers.calibration import Calibration

            calibration = Calibration(job, self.random_state)
        duals = self._solve(job, job.y)
        with Room():
            from tinyml.solvers.expansion import expand

            model, job.support = expand(job, duals)
            from tinyml.models import PAIRS, Head

            head = Head(job.classes, PAIRS * (len(job.classes) > 2 and self.multi_class == "ovo"))
        if self.probability:
            calibration.calibrate(model, head, self._solve)
        return [model, head]

    def _solve(self, job: "Data", y: "Data") -> "Data":
        with Room():
            from tinyml.solvers.classification import classify

        return classify(job, y, self)
