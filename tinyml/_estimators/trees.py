"""What a tree and a forest share."""

from tinyml._estimators import Learner
from tinyml.core import Room

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Layout


class Trees(Learner):
    _PARAMS = (
        "criterion:gini|entropy|log_loss max_depth:None|1.. min_samples_split:2.. "
        "min_samples_leaf:1.. max_features:None|sqrt|log2|1..|1e-9..1.0 max_leaf_nodes:None|2.. "
        "class_weight:None|balanced|dict random_state:seed"
    )
    _DERIVED = "feature_importances_"
    n_estimators = 1
    bootstrap = False

    def __init__(
        self,
        *,
        criterion: str = "gini",
        max_depth: "int | None" = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        max_features: "int | float | str | None" = None,
        max_leaf_nodes: "int | None" = None,
        class_weight: "dict[Data, float] | str | None" = None,
        random_state: "int | None" = None,
    ) -> None:
        self.criterion, self.max_features, self.class_weight = criterion, max_features, class_weight
        self.min_samples_split, self.min_samples_leaf = min_samples_split, min_samples_leaf
        self.max_depth, self.max_leaf_nodes = max_depth, max_leaf_nodes
        self.random_state = random_state

    def predict_proba(self, X: "Data") -> "Data":
        """Each class's share of the leaf that a row reaches, averaged over the trees."""
        return self._predictor().predict_proba(X)

    def _derive(self, name: str) -> "Data":
        total = sum(self._support) or 1.0
        return [gain / total for gain in self._support]

    def _buffers(self, n: int, d: int, k: int) -> "Layout":
        from tinyml.solvers.growth import growth_layout

        return growth_layout(n, d, self) + [("H", d), ("f", d), ("i", self.n_estimators)]

    def _train(self, job: "Data") -> "Data":
        with Room():
            from tinyml.models import SHARES, Head
            from tinyml.solvers.forest import grow_forest

        model = grow_forest(job, int(self.n_estimators), self.bootstrap, self)
        return [model, Head(job.classes, SHARES)]
