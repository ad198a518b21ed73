"""Scores of predictions against the truth."""

from tinyml.core.delay import delay_names
from tinyml.core.platform import ON_BOARD
from tinyml.core.scoring import accuracy_score, mean_squared_error, r2_score

__all__ = (
    "accuracy_score",
    "classification_report",
    "confusion_matrix",
    "f1_score",
    "get_scorer",
    "get_scorer_names",
    "make_scorer",
    "mean_squared_error",
    "r2_score",
)

TYPE_CHECKING = False
if TYPE_CHECKING or not ON_BOARD:
    from tinyml.metrics._by_label import classification_report, confusion_matrix, f1_score
    from tinyml.metrics._get_scorer import get_scorer, get_scorer_names
    from tinyml.metrics._make_scorer import make_scorer
else:
    delay_names(
        globals(),
        (),
        classification_report="_by_label",
        confusion_matrix="_by_label",
        f1_score="_by_label",
        get_scorer_names="_get_scorer",
    )
