"""What a tree and a random forest share."""

from tinyml.core.params import check_choice, check_flag
from tinyml.solvers.trees.bagging import Bagging, bagging_bytes
from tinyml.solvers.trees.forest import grow_forest
from tinyml.base.families.trees import Trees, at_most, check_count, check_off

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.progress import Progress
    from tinyml.solvers.trees.forest import Forest
    from tinyml.solvers.trees.splitting import SortingSplitter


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
