"""Scores of predictions against the truth."""

from tinyml.core.delay import delay_names
from tinyml.core.platform import ON_BOARD
from tinyml.core.scoring import accuracy_score, mean_squared_error, r2_score

__all__ = (
    "accuracy_score",
    "auc",
    "average_precision_score",
    "balanced_accuracy_score",
    "classification_report",
    "confusion_matrix",
    "f1_score",
    "get_scorer",
    "get_scorer_names",
    "log_loss",
    "make_scorer",
    "mean_absolute_error",
    "mean_squared_error",
    "precision_recall_curve",
    "precision_recall_fscore_support",
    "precision_score",
    "r2_score",
    "recall_score",
    "roc_auc_score",
    "roc_curve",
    "root_mean_squared_error",
    "silhouette_score",
)

TYPE_CHECKING = False
if TYPE_CHECKING or not ON_BOARD:
    from tinyml.metrics._by_label import confusion_matrix
    from tinyml.metrics._classification_report import classification_report
    from tinyml.metrics._curves import (
        auc,
        average_precision_score,
        precision_recall_curve,
        roc_auc_score,
        roc_curve,
    )
    from tinyml.metrics._losses import log_loss, mean_absolute_error, root_mean_squared_error
    from tinyml.metrics._precision_recall import (
        balanced_accuracy_score,
        f1_score,
        precision_recall_fscore_support,
        precision_score,
        recall_score,
    )
    from tinyml.metrics._scorers import get_scorer, get_scorer_names, make_scorer
    from tinyml.metrics._silhouette_score import silhouette_score
else:
    delay_names(
        globals(),
        (),
        auc="_curves",
        average_precision_score="_curves",
        balanced_accuracy_score="_precision_recall",
        confusion_matrix="_by_label",
        f1_score="_precision_recall",
        get_scorer="_scorers",
        get_scorer_names="_scorers",
        log_loss="_losses",
        make_scorer="_scorers",
        mean_absolute_error="_losses",
        precision_recall_curve="_curves",
        precision_recall_fscore_support="_precision_recall",
        precision_score="_precision_recall",
        recall_score="_precision_recall",
        roc_auc_score="_curves",
        roc_curve="_curves",
        root_mean_squared_error="_losses",
    )
