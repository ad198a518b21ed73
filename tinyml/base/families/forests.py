"""What a tree and a random forest share, as classifiers and as regressors."""

from tinyml.core.delay import delayed
from tinyml.core.labels import class_weights, encode
from tinyml.core.params import check_choice, check_class_weight, check_flag, check_off
from tinyml.models.head import SHARES, Head
from tinyml.solvers.trees.bagging import Bagging, bagging_bytes
from tinyml.solvers.trees.forest import grow_forest
from tinyml.base.estimator import REGRESSOR
from tinyml.base.families.trees import (
    Trees,
    at_most,
    check_count,
    importances_of,
    mean_of,
    tree_targets,
)
from tinyml.base.inputs import as_matrix
from tinyml.base.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.arrays import Array
    from tinyml.core.hints import ClassWeight, Column, Label, Table
    from tinyml.core.progress import Progress
    from tinyml.models import trees
    from tinyml.solvers.trees import class_splits, mean_splits
    from tinyml.solvers.trees.forest import Forest
    from tinyml.solvers.trees.splitting import SortingSplitter
else:  # a classifier needs the first two, and a regressor the last
    trees = delayed("tinyml.models.trees")
    class_splits = delayed("tinyml.solvers.trees.class_splits")
    mean_splits = delayed("tinyml.solvers.trees.mean_splits")

# A forest's parameters, besides those of all `Trees`:
FOREST_PARAMS = (
    "n_estimators",
    "bootstrap",
    "n_jobs",
    "max_samples",
    "verbose",
    "oob_score",
    "warm_start",
    "monotonic_cst",
)


class BaggedTrees(Trees):
    """A single tree is a forest of one, on all the rows."""

    criterion: str
    bootstrap = False
    max_samples: "int | float | None" = None
    splitter = "best"
    oob_score = False

    def _check_params(self) -> None:
        Trees._check_params(self)
        check_flag("bootstrap", self.bootstrap)
        check_count("max_samples", self.max_samples, 1, None)
        if self.max_samples and not self.bootstrap:
            raise ValueError("max_samples needs bootstrap=True")
        check_choice("splitter", self.splitter, "best")
        check_off("oob_score", self.oob_score)

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        return bagging_bytes(n, d, self._rules(n, d))

    def _grow(self, splitter: "SortingSplitter", progress: "Progress") -> "Forest":
        n = splitter.X.n_rows
        n_drawn = at_most(self.max_samples or n, n) if self.bootstrap else None
        n_trees = int(self.n_estimators)
        return grow_forest(Bagging(splitter, n_trees, n_drawn, self.random_state, progress))


class ClassTrees(BaggedTrees):
    _ATTRIBUTES = ("feature_importances_", "n_classes_")
    classes_: "Array[Label]"
    n_classes_: int
    class_weight: "ClassWeight"

    def predict_proba(self, X: "Table") -> "Array[list[float]]":
        """Each class's share of the leaf that a row reaches, averaged over the trees."""
        return self._predictor().predict_proba(X)

    def _check_params(self) -> None:
        check_choice("criterion", self.criterion, "gini", "entropy", "log_loss")
        check_class_weight(self.class_weight)
        BaggedTrees._check_params(self)

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> State:
        rows = as_matrix(X)
        classes, ids = encode(y, rows.n_rows)
        weights = class_weights(self.class_weight, classes, ids)
        d, k, rules = rows.n_features, len(classes), self._rules(rows.n_rows, rows.n_features)
        splitter = class_splits.ClassSplitter(rows, rules, ids, weights, self.criterion == "gini")
        forest = self._grow(splitter, progress)
        model = trees.TreesModel(
            d, k, forest.roots, forest.features, forest.thresholds, forest.links, forest.values
        )
        stages = [model, Head(classes, SHARES)]
        return State(stages, feature_importances_=importances_of(forest), n_classes_=k)


class RegressionTrees(BaggedTrees):
    _ROLE = REGRESSOR

    def _check_params(self) -> None:
        check_choice("criterion", self.criterion, "squared_error", "friedman_mse")
        BaggedTrees._check_params(self)

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> State:
        rows = as_matrix(X)
        n, d = rows.n_rows, rows.n_features
        splitter = mean_splits.MeanSplitter(rows, self._rules(n, d), tree_targets(y, n))
        forest = self._grow(splitter, progress)
        return State([mean_of(forest, d)], feature_importances_=importances_of(forest))
