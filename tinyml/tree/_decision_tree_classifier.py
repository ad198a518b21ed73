"""The decision tree."""

from tinyml.models.trees import TreesModel
from tinyml.base.families.forests import ClassTrees
from tinyml.tree._export_text import walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import ClassWeight


class DecisionTreeClassifier(ClassTrees):
    """A tree of tests `feature <= threshold`, each of which lowers the impurity most.

    criterion          the impurity: "gini", or "entropy", which is also called "log_loss"
    max_depth          the most tests on the way to a leaf, or None
    min_samples_split  the fewest rows that a node may split: a count or a fraction
    min_samples_leaf   the fewest rows on either side of a split: a count or a fraction
    max_features       the features that a node tries: a count, a fraction, "sqrt", "log2" or None
    max_leaf_nodes     the most leaves in a tree, or None. Under a limit, the best splits come
                       first.
    class_weight       a dict of each label's weight, "balanced" or None
    random_state       the seed for the order in which features are tried
    splitter           only "best"
    min_weight_fraction_leaf  only 0
    min_impurity_decrease  only 0
    ccp_alpha          only 0
    monotonic_cst      only None
    """

    _PARAMS = ClassTrees._PARAMS + ("class_weight", "splitter", "monotonic_cst")

    def __init__(
        self,
        *,
        criterion: str = "gini",
        max_depth: "int | None" = None,
        min_samples_split: "int | float" = 2,
        min_samples_leaf: "int | float" = 1,
        max_features: "int | float | str | None" = None,
        max_leaf_nodes: "int | None" = None,
        class_weight: "ClassWeight" = None,
        random_state: "int | None" = None,
        splitter: str = "best",
        min_weight_fraction_leaf: float = 0.0,
        min_impurity_decrease: float = 0.0,
        ccp_alpha: float = 0.0,
        monotonic_cst: None = None,
    ) -> None:
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features
        self.max_leaf_nodes = max_leaf_nodes
        self.class_weight = class_weight
        self.random_state = random_state
        self.splitter = splitter
        self.min_weight_fraction_leaf = min_weight_fraction_leaf
        self.min_impurity_decrease = min_impurity_decrease
        self.ccp_alpha = ccp_alpha
        self.monotonic_cst = monotonic_cst

    def get_depth(self) -> int:
        """The most tests on the way to a leaf."""
        return max([depth for _, depth, _ in walk(self._fitted().stage(TreesModel))])

    def get_n_leaves(self) -> int:
        """The number of leaves."""
        return (len(self._fitted().stage(TreesModel).links) + 1) // 2
