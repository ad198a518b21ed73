"""The random forest."""

from tinyml.base.families.forests import FOREST_PARAMS, ClassTrees

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import ClassWeight


class RandomForestClassifier(ClassTrees):
    """The mean of many decision trees, each grown on a resample of the rows.

    n_estimators       the number of trees
    criterion          the impurity: "gini", or "entropy", which is also called "log_loss"
    max_depth          the most tests on the way to a leaf, or None
    min_samples_split  the fewest rows that a node may split: a count or a fraction
    min_samples_leaf   the fewest rows on either side of a split: a count or a fraction
    max_features       the features that a node tries: a count, a fraction, "sqrt", "log2" or None
    max_leaf_nodes     the most leaves in a tree, or None. Under a limit, the best splits come
                       first.
    bootstrap          whether a tree's rows are drawn with replacement; if not, it has them all
    class_weight       a dict of each label's weight, "balanced" or None
    random_state       the seed for the rows and the features
    n_jobs             accepted and ignored
    max_samples        the rows drawn for a tree: a count, a fraction, or None for as many as X has
    verbose            accepted and ignored
    oob_score          only False
    warm_start         only False
    min_weight_fraction_leaf  only 0
    min_impurity_decrease  only 0
    ccp_alpha          only 0
    monotonic_cst      only None

    Unlike scikit-learn's, its `max_samples` cannot exceed the rows of X.
    """

    _PARAMS = ClassTrees._PARAMS + FOREST_PARAMS + ("class_weight",)

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: str = "gini",
        max_depth: "int | None" = None,
        min_samples_split: "int | float" = 2,
        min_samples_leaf: "int | float" = 1,
        max_features: "int | float | str | None" = "sqrt",
        max_leaf_nodes: "int | None" = None,
        bootstrap: bool = True,
        class_weight: "ClassWeight" = None,
        random_state: "int | None" = None,
        n_jobs: "int | None" = None,
        max_samples: "int | float | None" = None,
        verbose: int = 0,
        oob_score: bool = False,
        warm_start: bool = False,
        min_weight_fraction_leaf: float = 0.0,
        min_impurity_decrease: float = 0.0,
        ccp_alpha: float = 0.0,
        monotonic_cst: None = None,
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
        self.max_samples = max_samples
        self.verbose = verbose
        self.oob_score = oob_score
        self.warm_start = warm_start
        self.min_weight_fraction_leaf = min_weight_fraction_leaf
        self.min_impurity_decrease = min_impurity_decrease
        self.ccp_alpha = ccp_alpha
        self.monotonic_cst = monotonic_cst
