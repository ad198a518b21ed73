"""What a tree and a forest share."""

from math import log, sqrt

from tinyml.core.buffers import SMALL_INT_MAX
from tinyml.core.labels import class_weights, encode
from tinyml.core.params import (
    check_choice,
    check_class_weight,
    check_integer,
    check_limit,
    check_seed,
    check_that,
    is_integer,
    is_number,
)
from tinyml.models.head import SHARES, Head
from tinyml.solvers.forest import forest_bytes, grow_forest
from tinyml.solvers.growth import Grower, grower_bytes, most_leaves
from tinyml.solvers.splitting import Splitter, splitter_bytes
from tinyml.base.estimator import Learner
from tinyml.base.inputs import as_matrix
from tinyml.base.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import ClassWeight, Column, Label, Table
    from tinyml.core.progress import Progress


class Trees(Learner):
    """A single tree is a forest of one, on all the rows."""

    _ATTRIBUTES = ("feature_importances_",)
    classes_: "list[Label]"
    feature_importances_: "list[float]"
    criterion: str
    max_depth: "int | None"
    min_samples_split: int
    min_samples_leaf: int
    max_features: "int | float | str | None"
    max_leaf_nodes: "int | None"
    class_weight: "ClassWeight"
    random_state: "int | None"
    n_estimators = 1
    bootstrap = False

    def predict_proba(self, X: "Table") -> "list[list[float]]":
        """Each class's share of the leaf that a row reaches, averaged over the trees."""
        return self._predictor().predict_proba(X)

    def _check_params(self) -> None:
        check_choice("criterion", self.criterion, "gini", "entropy", "log_loss")
        check_limit("max_depth", self.max_depth, 1)
        check_integer("min_samples_split", self.min_samples_split, 2)
        check_integer("min_samples_leaf", self.min_samples_leaf, 1)
        most = self.max_features
        holds = is_integer(most, 1, SMALL_INT_MAX) or is_number(most, 1e-9, 1)
        check_that(holds, "max_features", most, "a count or a fraction", "sqrt", "log2", None)
        check_limit("max_leaf_nodes", self.max_leaf_nodes, 2)
        check_class_weight(self.class_weight)
        check_seed(self.random_state)

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        grower = grower_bytes(n, d, most_leaves(n, self.max_depth, self.max_leaf_nodes))
        return splitter_bytes(n, d) + grower + forest_bytes(d, self.n_estimators)

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> State:
        rows = as_matrix(X)
        classes, ids = encode(y, rows.n_rows)
        weights = class_weights(self.class_weight, classes, ids)
        gini, n_tries = self.criterion == "gini", self._n_tries(rows.n_features)
        splitter = Splitter(rows, ids, weights, gini, self.min_samples_leaf, n_tries, progress)
        grower = Grower(splitter, self.min_samples_split, self.max_depth, self.max_leaf_nodes)
        n_trees = int(self.n_estimators)
        forest = grow_forest(grower, n_trees, self.bootstrap, self.random_state, progress)
        total = sum(forest.importances) or 1.0
        importances = [gain / total for gain in forest.importances]
        return State([forest.model, Head(classes, SHARES)], feature_importances_=importances)

    def _n_tries(self, d: int) -> int:
        """The features that a node looks at."""
        most = self.max_features
        if isinstance(most, str):
            return max(1, int((sqrt(d) if most == "sqrt" else log(d) / log(2)) + 1e-4))
        if isinstance(most, float):
            return max(1, int(most * d))
        return min(int(most or d), d)
