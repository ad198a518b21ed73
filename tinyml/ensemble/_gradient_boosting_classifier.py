"""Boosted trees that classify."""

from tinyml.core.labels import class_weights, encode, outputs_for
from tinyml.core.params import check_choice, check_class_weight
from tinyml.models import probabilities
from tinyml.models.head import SCORES, SOFTMAX, Head
from tinyml.solvers.trees.class_losses import BinomialDeviance, Exponential, MultinomialDeviance
from tinyml.base.inputs import as_matrix
from tinyml.ensemble._gradient_boosting import GradientBoosting

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.arrays import Array
    from tinyml.core.hints import ClassWeight, Column, Ints, Label, Table
    from tinyml.core.progress import Progress
    from tinyml.solvers.trees.boosting import Loss
    from tinyml.base.state import State


class GradientBoostingClassifier(GradientBoosting):
    """Scores that are sums of small trees, each fitted to the errors of those before it.

    A round adds a tree for each class, or for two classes a single one. A feature with over 256
    different values is split only between 256 bins of them.

    loss                 "log_loss", or for two classes "exponential"
    class_weight         a dict of each label's weight, "balanced" or None
    learning_rate        the share of each tree's step that is taken
    n_estimators         the most rounds
    subsample            the share of the rows that each round draws
    criterion            "friedman_mse" or "squared_error", which pick the same splits
    max_depth            the most tests on the way to a leaf, or None
    min_samples_split    the fewest rows that a node may split: a count or a fraction
    min_samples_leaf     the fewest rows on either side of a split: a count or a fraction
    max_features         the features that a node tries: a count, a fraction, "sqrt", "log2" or None
    max_leaf_nodes       the most leaves in a tree, or None. Under a limit, the best splits come
                         first.
    validation_fraction  the share of the rows held out, if `n_iter_no_change` is set
    n_iter_no_change     stop once the held-out loss has not fallen for so many rounds, or None
    tol                  the least that counts as a fall
    random_state         the seed for the rows and the features
    verbose              accepted and ignored
    init                 only None
    warm_start           only False
    min_weight_fraction_leaf  only 0
    min_impurity_decrease  only 0
    ccp_alpha            only 0

    Unlike scikit-learn's, its `staged_` methods return lists. A feature's 32 widest gaps always
    part two bins.
    """

    _PARAMS = GradientBoosting._PARAMS + ("class_weight",)
    _ATTRIBUTES = GradientBoosting._ATTRIBUTES + ("n_classes_",)
    classes_: "Array[Label]"
    n_classes_: int

    def __init__(
        self,
        *,
        loss: str = "log_loss",
        class_weight: "ClassWeight" = None,
        learning_rate: float = 0.1,
        n_estimators: int = 100,
        subsample: float = 1.0,
        criterion: str = "friedman_mse",
        max_depth: "int | None" = 3,
        min_samples_split: "int | float" = 2,
        min_samples_leaf: "int | float" = 1,
        max_features: "int | float | str | None" = None,
        max_leaf_nodes: "int | None" = None,
        validation_fraction: float = 0.1,
        n_iter_no_change: "int | None" = None,
        tol: float = 1e-4,
        random_state: "int | None" = None,
        verbose: int = 0,
        init: None = None,
        warm_start: bool = False,
        min_weight_fraction_leaf: float = 0.0,
        min_impurity_decrease: float = 0.0,
        ccp_alpha: float = 0.0,
    ) -> None:
        self.loss = loss
        self.class_weight = class_weight
        self.learning_rate = learning_rate
        self.n_estimators = n_estimators
        self.subsample = subsample
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features
        self.max_leaf_nodes = max_leaf_nodes
        self.validation_fraction = validation_fraction
        self.n_iter_no_change = n_iter_no_change
        self.tol = tol
        self.random_state = random_state
        self.verbose = verbose
        self.init = init
        self.warm_start = warm_start
        self.min_weight_fraction_leaf = min_weight_fraction_leaf
        self.min_impurity_decrease = min_impurity_decrease
        self.ccp_alpha = ccp_alpha

    def decision_function(self, X: "Table") -> "Array[Label]":
        """For each row a score per class; for two classes one, positive for `classes_[1]`."""
        return self._predictor().decision_function(X)

    def predict_proba(self, X: "Table") -> "Array[list[float]]":
        """For each row, the probability of each of `classes_`."""
        return self._predictor().predict_proba(X)

    def staged_predict(self, X: "Table") -> "list[Array[Label]]":
        """What `predict` would give after each round."""
        head = self._fitted().stage(Head)

        def label(outputs: "list[float]") -> "Label":
            scores = probabilities.class_scores(head, outputs)
            return head.classes[scores.index(max(scores))]

        return self._staged(X, label)

    def staged_decision_function(self, X: "Table") -> "list[Array[Label]]":
        """What `decision_function` would give after each round."""
        head = self._fitted().stage(Head)
        return self._staged(X, lambda outputs: probabilities.decision(head, outputs, False))

    def staged_predict_proba(self, X: "Table") -> "list[Array[list[float]]]":
        """What `predict_proba` would give after each round."""
        head = self._fitted().stage(Head)
        return self._staged(X, lambda outputs: probabilities.of_classes(head, outputs))

    def _check_params(self) -> None:
        GradientBoosting._check_params(self)
        check_choice("loss", self.loss, "log_loss", "exponential")
        check_class_weight(self.class_weight)

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        weights = 4 * n if self.class_weight else 0
        return self._boosting_bytes(n, d, outputs_for(k)) + weights

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> "State":
        rows = as_matrix(X)
        classes, ids = encode(y, rows.n_rows)
        loss = self._loss_of(ids, class_weights(self.class_weight, classes, ids))
        head = Head(classes, SCORES, SOFTMAX, 0.5 if self.loss == "exponential" else 1.0)
        state = self._boost(rows, loss, [head], progress)
        state.attributes["n_classes_"] = len(classes)
        return state

    def _loss_of(self, ids: "Ints", weights: "list[float]") -> "Loss":
        k = len(weights)
        if self.loss == "log_loss":
            return MultinomialDeviance(ids, weights) if k > 2 else BinomialDeviance(ids, weights)
        if k > 2:
            raise ValueError("loss='exponential' needs two classes, but y has %d" % k)
        return Exponential(ids, weights)
