"""Support vector classification."""

from tinyml.core.buffers import INFINITY, packed, rounded
from tinyml.core.delay import delayed
from tinyml.core.labels import class_weights, encode
from tinyml.core.params import (
    check_choice,
    check_class_weight,
    check_flag,
    check_positive_or_infinite,
    check_seed,
    check_that,
)
from tinyml.models.head import PAIRS, SCORES, SOFTMAX, Head
from tinyml.solvers.svm.classification import classification_bytes, classify
from tinyml.solvers.svm.dual import support_of
from tinyml.base.families.kernels import KernelState
from tinyml.svm._smo_machine import Arithmetic, SMOMachine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.arrays import Array, results
    from tinyml.core.hints import ClassWeight, Column, Ints, Label, Pairwise, Table
    from tinyml.core.progress import Progress
    from tinyml.solvers.svm import calibration
    from tinyml.solvers.svm.dual import DualSolution
    from tinyml.base.state import State
    from tinyml.svm import _integer
else:
    results = delayed("tinyml.core.arrays.results")
    _integer = delayed("tinyml.svm._integer")
    calibration = delayed("tinyml.solvers.svm.calibration")


class SVC(SMOMachine):
    """A support vector classifier. For each pair of classes, or each against the rest:

        minimise  |w|^2 / 2 + sum_i C_i max(0, 1 - y_i f(x_i))

    C                        the cost of a row inside the margin; float("inf") is a hard margin
    kernel                   "linear", "poly", "rbf", "sigmoid", "precomputed", or a function of
                             two objects
    degree                   that of "poly"
    gamma                    the kernel's coefficient: a number, "auto" for 1 / n_features, or
                             "scale" for that over the variance of X
    coef0                    the constant in "poly" and "sigmoid"
    probability              whether to calibrate `predict_proba`, which takes five more fits
    tol                      how far the solver may stop from the optimum
    class_weight             a dict of each label's factor on C, "balanced" or None
    max_iter                 the most steps for each problem; -1 is max(50,000, 100 x the rows)
    decision_function_shape  "ovr" gives a score for each class, and "ovo" for each pair
    break_ties               always True: the largest summed score wins a tied vote
    random_state             the seed for calibration's folds
    multi_class              "ovo" solves a problem for each pair of classes, "ovr" for each class
    cache_bytes              room for kernel columns. It changes time and memory, never the result.
    arithmetic               "integer" learns from rows of bytes, as a `Quantizer` gives, and makes
                             an 8-bit model. It is much faster on a board.
    shrinking, cache_size, verbose
                             accepted and ignored

    Unlike scikit-learn's, its probabilities are a softmax of the scores, so they never disagree
    with the label. With a linear kernel, `margin_` is the margin's width, and the model keeps only
    a weight for each feature and pair of classes. The cache of an SVM is by default 4 KB on a
    board, and elsewhere up to 48 MB.

    In integers it refuses a precomputed or callable kernel, a `tol` below 0.0001, and a `gamma` too
    large for a byte's steps. `coef_`, `dual_coef_` and `intercept_` show unrounded values. Narrow
    rows, such as those of 0 and 1, are stretched in a copy. `memory_needed` counts neither that
    copy nor the second model that `probability` holds while it calibrates.
    """

    _PARAMS = SMOMachine._PARAMS + (
        "C",
        "probability",
        "class_weight",
        "decision_function_shape",
        "break_ties",
        "random_state",
        "multi_class",
        "arithmetic",
    )
    classes_: "Array[Label]"
    n_iter_: "Array[int]"

    def __init__(
        self,
        C: float = 1.0,
        *,
        kernel: "str | Pairwise" = "rbf",
        degree: int = 3,
        gamma: "float | str" = "scale",
        coef0: float = 0.0,
        probability: bool = False,
        tol: float = 1e-3,
        class_weight: "ClassWeight" = None,
        max_iter: int = -1,
        decision_function_shape: str = "ovr",
        break_ties: bool = True,
        random_state: "int | None" = None,
        multi_class: str = "ovo",
        cache_bytes: "int | None" = None,
        arithmetic: str = "float",
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: int = False,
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
        self.arithmetic = arithmetic
        self.shrinking = shrinking
        self.cache_size = cache_size
        self.verbose = verbose

    def decision_function(self, X: "Table") -> "Array[Label]":
        """For each row a score per class; for two classes one, positive for `classes_[1]`."""
        by_pair = self.decision_function_shape == "ovo"
        return results.result(self._predictor()._decisions(X, by_pair), X)

    def predict_proba(self, X: "Table") -> "Array[list[float]]":
        """A softmax of the scores. It needs `probability=True`."""
        return self._predictor().predict_proba(X)

    def _takes_floats(self) -> bool:
        return self.arithmetic != "integer" and SMOMachine._takes_floats(self)

    def _check_params(self) -> None:
        SMOMachine._check_params(self)
        check_positive_or_infinite("C", self.C)
        check_flag("probability", self.probability)
        check_class_weight(self.class_weight)
        check_choice("decision_function_shape", self.decision_function_shape, "ovo", "ovr")
        check_that(self.break_ties is True, "break_ties", self.break_ties, "True")
        check_seed(self.random_state)
        check_choice("multi_class", self.multi_class, "ovo", "ovr")
        check_choice("arithmetic", self.arithmetic, "float", "integer")
        self._arithmetic().check_params()

    def _arithmetic(self) -> Arithmetic:
        return _integer.Integers(self) if self.arithmetic == "integer" else Arithmetic(self)

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        size = self._arithmetic().solver_bytes(n)
        size += classification_bytes(n, k, self.multi_class == "ovr")
        return size + (calibration.calibration_bytes(n, k) if self.probability else 0)

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> "State":
        arithmetic = self._arithmetic()
        gram = arithmetic.gram(X)
        classes, ids = encode(y, gram.n_rows)
        costs = packed("f", [self.C * w for w in class_weights(self.class_weight, classes, ids)])
        by_pairs = self.multi_class == "ovo" and len(classes) > 2
        head = Head(classes, PAIRS if by_pairs else SCORES)
        advice = arithmetic.advice
        if rounded(self.C) == INFINITY:
            advice += "; a hard margin needs classes that can be separated"

        def solved(ids: "Ints") -> "DualSolution":
            """The solver's buffers are free once this returns, and so make room for the model."""
            smo = arithmetic.solver(gram, head, progress)
            return classify(smo, ids, costs, self.multi_class == "ovr")

        def fitted_on(ids: "Ints") -> KernelState:
            return KernelState(gram, support_of(solved(ids)), head, advice)

        if not self.probability:
            return fitted_on(ids)
        folds = calibration.Calibration(ids, len(classes), self.random_state)
        state = fitted_on(ids)
        temperature = folds.temperature(
            state.model, head, gram.example, lambda kept: fitted_on(kept).model, progress
        )
        head.link, head.temperature = SOFTMAX, rounded(temperature)
        return state
