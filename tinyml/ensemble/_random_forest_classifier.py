"""The random forest."""

from tinyml.core.params import check_flag, check_integer
from tinyml.base.trees import Trees

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import ClassWeight


class RandomForestClassifier(Trees):
    """The mean of many decision trees, each grown on a resample of the rows.

    n_estimators       the number of trees
    criterion          the impurity: "gini", or "entropy", which is also called "log_loss"
    max_depth          the most tests on the way to a leaf, or None
    min_samples_split  the fewest rows that a node may split
    min_samples_leaf   the fewest rows on either side of a split
    max_features       the features that a node tries: a count, a fraction, "sqrt", "log2" or None
    max_leaf_nodes     the most leaves in a tree, or None
    bootstrap          whether a tree's rows are drawn with replacement; if not, it has them all
    class_weight       a dict of each label's weight, "balanced" or None
    random_state       the seed for the rows and the features
    n_jobs             accepted and ignored
    """

    _PARAMS = (
        "n_estimators",
        "criterion",
        "max_depth",
        "min_samples_split",
        "min_samples_leaf",
        "max_features",
        "max_leaf_nodes",
        "bootstrap",
        "class_weight",
        "random_state",
        "n_jobs",
    )

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: str = "gini",
        max_depth: "int | None" = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        max_features: "int | float | str | None" = "sqrt",
        max_leaf_nodes: "int | None" = None,
        bootstrap: bool = True,
        class_weight: "ClassWeight" = None,
        random_state: "int | None" = None,
        n_jobs: "int | None" = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features
        self.max_leaf_nodes = max_leaf_nodes
        self.bootstrap = bootstrap
        self.class_weight = class_weight
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _check_params(self) -> None:
        Trees._check_params(self)
        check_integer("n_estimators", self.n_estimators, 1, 65535)
        check_flag("bootstrap", self.bootstrap)
