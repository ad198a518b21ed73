"""Splitting rows, cross-validation, and choosing parameters by it."""

from tinyml.core import MICROPYTHON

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
if TYPE_CHECKING or not MICROPYTHON:
    from tinyml._estimators.folds import GroupKFold, KFold, LeaveOneGroupOut, StratifiedKFold
    from tinyml._estimators.grid_search import GridSearchCV
    from tinyml._estimators.holdout import train_test_split
    from tinyml._estimators.validation import cross_val_score
else:
    from tinyml._estimators import on_demand

    on_demand(globals(), "grid_search folds folds folds folds validation holdout")
