"""Splitting rows, cross-validation, and choosing parameters by it."""

from tinyml.core.delay import delay_names
from tinyml.core.platform import ON_BOARD

__all__ = (
    "GridSearchCV",
    "GroupKFold",
    "KFold",
    "LeaveOneGroupOut",
    "StratifiedKFold",
    "cross_val_score",
    "train_test_split",
)

TYPE_CHECKING = False
if TYPE_CHECKING or not ON_BOARD:
    from tinyml.model_selection._cross_val_score import cross_val_score
    from tinyml.model_selection._grid_search_cv import GridSearchCV
    from tinyml.model_selection._group_k_fold import GroupKFold
    from tinyml.model_selection._k_fold import KFold
    from tinyml.model_selection._leave_one_group_out import LeaveOneGroupOut
    from tinyml.model_selection._stratified_k_fold import StratifiedKFold
    from tinyml.model_selection._train_test_split import train_test_split
else:
    delay_names(globals())
