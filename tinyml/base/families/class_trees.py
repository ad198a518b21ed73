"""A tree or a random forest that classifies."""

from tinyml.core.labels import class_weights, encode
from tinyml.core.params import check_choice, check_class_weight
from tinyml.models.head import SHARES, Head
from tinyml.models.trees import TreesModel
from tinyml.solvers.trees.class_splits import ClassSplitter
from tinyml.base.families.bagged_trees import BaggedTrees
from tinyml.base.families.trees import importances_of
from tinyml.base.inputs import as_matrix
from tinyml.base.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import ClassWeight, Column, Label, Table
    from tinyml.core.progress import Progress


class ClassTrees(BaggedTrees):
    _ATTRIBUTES = ("feature_importances_", "n_classes_")
    classes_: "list[Label]"
    n_classes_: int
    class_weight: "ClassWeight"

    def predict_proba(self, X: "Table") -> "list[list[float]]":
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
        splitter = ClassSplitter(rows, rules, ids, weights, self.criterion == "gini")
        forest = self._grow(splitter, progress)
        model = TreesModel(
            d, k, forest.roots, forest.features, forest.thresholds, forest.links, forest.values
        )
        stages = [model, Head(classes, SHARES)]
        return State(stages, feature_importances_=importances_of(forest), n_classes_=k)
