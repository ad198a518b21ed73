"""A tree or a random forest that regresses."""

from tinyml.core.params import check_choice
from tinyml.solvers.trees.mean_splits import MeanSplitter
from tinyml.base.estimator import REGRESSOR
from tinyml.base.families.bagged_trees import BaggedTrees
from tinyml.base.families.tree_sums import mean_of
from tinyml.base.families.trees import importances_of, tree_targets
from tinyml.base.inputs import as_matrix
from tinyml.base.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Column, Table
    from tinyml.core.progress import Progress


class RegressionTrees(BaggedTrees):
    _ROLE = REGRESSOR

    def _check_params(self) -> None:
        check_choice("criterion", self.criterion, "squared_error", "friedman_mse")
        BaggedTrees._check_params(self)

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> State:
        rows = as_matrix(X)
        n, d = rows.n_rows, rows.n_features
        forest = self._grow(MeanSplitter(rows, self._rules(n, d), tree_targets(y, n)), progress)
        return State([mean_of(forest, d)], feature_importances_=importances_of(forest))
