"""Splitting rows, cross-validation, and choosing parameters by it."""

from tinyml.core.delay import delay_names
from tinyml.core.platform import ON_BOARD

__all__ = (
    "GridSearchCV",
    "GroupKFold",
    "KFold",
    "LeaveOneGroupOut",
    "LeaveOneOut",
    "RandomizedSearchCV",
    "ShuffleSplit",
    "StratifiedGroupKFold",
    "StratifiedKFold",
    "StratifiedShuffleSplit",
    "TimeSeriesSplit",
    "cross_val_predict",
    "cross_val_score",
    "cross_validate",
    "learning_curve",
    "train_test_split",
    "validation_curve",
)

TYPE_CHECKING = False
if TYPE_CHECKING or not ON_BOARD:
    from tinyml.model_selection._cross_val_predict import cross_val_predict
    from tinyml.model_selection._cross_validate import cross_val_score, cross_validate
    from tinyml.model_selection._curves import learning_curve, validation_curve
    from tinyml.model_selection._grid_search_cv import GridSearchCV
    from tinyml.model_selection._randomized_search_cv import RandomizedSearchCV
    from tinyml.model_selection._shuffle_split import ShuffleSplit, StratifiedShuffleSplit
    from tinyml.model_selection._splitters import (
        GroupKFold,
        KFold,
        LeaveOneGroupOut,
        LeaveOneOut,
        StratifiedKFold,
        TimeSeriesSplit,
    )
    from tinyml.model_selection._stratified_group_k_fold import StratifiedGroupKFold
    from tinyml.model_selection._train_test_split import train_test_split
else:  # from the bottom up, since imports within imports would fill a board's stack
    delay_names(
        globals(),
        GridSearchCV="_folds _trials _search _grid_search_cv",
        GroupKFold="_splitters",
        KFold="_splitters",
        LeaveOneGroupOut="_splitters",
        LeaveOneOut="_splitters",
        RandomizedSearchCV="_folds _trials _search _randomized_search_cv",
        StratifiedKFold="_splitters",
        StratifiedShuffleSplit="_shuffle_split",
        TimeSeriesSplit="_splitters",
        cross_val_score="_folds _trials _cross_validate",
        cross_validate="_folds _trials _cross_validate",
        learning_curve="_folds _trials _curves",
        validation_curve="_folds _trials _curves",
    )
