"""Scores of predictions against the truth."""

from tinyml.core.scoring import accuracy_score, mean_squared_error, r2_score
from tinyml.metrics._by_label import classification_report, confusion_matrix, f1_score

__all__ = (
    "accuracy_score",
    "classification_report",
    "confusion_matrix",
    "f1_score",
    "mean_squared_error",
    "r2_score",
)
