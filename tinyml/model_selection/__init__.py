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
    from tinyml.model_selection._splitters import (
        GroupKFold,
        KFold,
        LeaveOneGroupOut,
        StratifiedKFold,
    )
    from tinyml.model_selection._train_test_split import train_test_split
else:
    delay_names(
        globals(),
        GroupKFold="_splitters",
        KFold="_splitters",
        LeaveOneGroupOut="_splitters",
        StratifiedKFold="_splitters",
    )
