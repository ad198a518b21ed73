"""What trees, forests and boosting share: the parameters that shape a tree, and its model."""

from math import ceil, log, sqrt

from tinyml.core.buffers import SMALL_INT_MAX, packed
from tinyml.core.delay import delayed
from tinyml.core.params import (
    check_choice,
    check_integer,
    check_limit,
    check_off,
    check_seed,
    check_that,
    is_integer,
    is_number,
)
from tinyml.solvers.trees.splitting import Rules
from tinyml.base.estimator import Learner
from tinyml.base.inputs import as_targets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.arrays import Array
    from tinyml.core.hints import Column
    from tinyml.matrix import Matrix
    from tinyml.models import tree_sums
    from tinyml.solvers.trees.forest import Forest
else:
    tree_sums = delayed("tinyml.models.tree_sums")

MAX_ESTIMATORS = 65535
LARGEST_TARGET = 1e15  # so that sums of squares fit 32-bit floats


class Trees(Learner):
    """The scale of a feature, or of a target, is all the same to these."""

    _PARAMS: "tuple[str, ...]" = (
        "criterion",
        "max_depth",
        "min_samples_split",
        "min_samples_leaf",
        "max_features",
        "max_leaf_nodes",
        "random_state",
        "min_weight_fraction_leaf",
        "min_impurity_decrease",
        "ccp_alpha",
    )
    _ATTRIBUTES: "tuple[str, ...]" = ("feature_importances_",)
    feature_importances_: "Array[float]"
    max_depth: "int | None"
    min_samples_split: "int | float"
    min_samples_leaf: "int | float"
    max_features: "int | float | str | None"
    max_leaf_nodes: "int | None"
    random_state: "int | None"
    n_estimators = 1
    # scikit-learn's, of which only these values are supported:
    min_weight_fraction_leaf = 0.0
    min_impurity_decrease = 0.0
    ccp_alpha = 0.0
    monotonic_cst: None = None
    warm_start = False

    def _check_params(self) -> None:
        check_integer("n_estimators", self.n_estimators, 1, MAX_ESTIMATORS)
        check_limit("max_depth", self.max_depth, 1)
        check_count("min_samples_split", self.min_samples_split, 2)
        check_count("min_samples_leaf", self.min_samples_leaf, 1)
        check_count("max_features", self.max_features, 1, "sqrt", "log2", None)
        check_limit("max_leaf_nodes", self.max_leaf_nodes, 2)
        check_seed(self.random_state)
        for name in ("min_weight_fraction_leaf", "min_impurity_decrease", "ccp_alpha"):
            value = getattr(self, name)
            check_that(is_number(value, 0, 0), name, value, "0, the only value supported")
        check_choice("monotonic_cst", self.monotonic_cst, None)
        check_off("warm_start", self.warm_start)

    def _rules(self, n: int, d: int) -> Rules:
        min_split = max(2, _at_least(self.min_samples_split, n))
        min_leaf = _at_least(self.min_samples_leaf, n)
        return Rules(min_split, min_leaf, self.max_depth, self.max_leaf_nodes, self._n_tries(d))

    def _n_tries(self, d: int) -> int:
        """The features that a node looks at."""
        most = self.max_features
        if isinstance(most, str):
            return max(1, int((sqrt(d) if most == "sqrt" else log(d) / log(2)) + 1e-4))
        return at_most(most or d, d)


def check_count(name: str, value: object, low: int, *also: "str | None") -> None:
    """An integer from `low` up, or a float that stands for a fraction of the whole."""
    is_fraction = isinstance(value, float) and is_number(value, 1e-9, 1)
    holds = is_fraction or is_integer(value, low, SMALL_INT_MAX)
    check_that(holds, name, value, "an integer from %d up or a fraction" % low, *also)


def at_most(count: "int | float", whole: int) -> int:
    """A count or a fraction as a number from 1 to the whole, rounded down."""
    return max(1, int(count * whole)) if isinstance(count, float) else min(int(count), whole)


def _at_least(count: "int | float", whole: int) -> int:
    return ceil(count * whole) if isinstance(count, float) else int(count)


def tree_targets(y: "Column | None", n_rows: int) -> "Matrix":
    targets = as_targets(y, n_rows)
    for at, value in enumerate(targets.data):
        if abs(value) > LARGEST_TARGET:
            row = at // targets.n_features
            raise ValueError("y, row %d: trees take targets up to 1e15, not %g" % (row, value))
    return targets


def importances_of(forest: "Forest") -> "list[float]":
    total = sum(forest.importances) or 1.0
    return [gain / total for gain in forest.importances]


def sum_of(
    forest: "Forest", d: int, biases: "list[float]", isolates: bool = False
) -> "tree_sums.TreeSumsModel":
    """The model of trees whose leaves hold numbers. It takes over the forest's arrays."""
    return tree_sums.TreeSumsModel(
        d,
        forest.width,
        isolates,
        forest.roots,
        forest.features,
        forest.thresholds,
        forest.links,
        forest.values,
        packed("f", biases),
    )


def mean_of(forest: "Forest", d: int, isolates: bool = False) -> "tree_sums.TreeSumsModel":
    for at in range(len(forest.values)):
        forest.values[at] /= forest.n_trees
    return sum_of(forest, d, [0.0] * forest.width, isolates)
