"""What `scoring` may name."""

from tinyml.core import scoring
from tinyml.core.delay import delayed
from tinyml.core.params import is_function
from tinyml.metrics._make_scorer import Scorer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tinyml.metrics import _errors, _log_loss, _precision_recall, _precision_recall_curve, _roc
else:
    _errors = delayed("tinyml.metrics._errors")
    _log_loss = delayed("tinyml.metrics._log_loss")
    _precision_recall = delayed("tinyml.metrics._precision_recall")
    _precision_recall_curve = delayed("tinyml.metrics._precision_recall_curve")
    _roc = delayed("tinyml.metrics._roc")

LABELS = ("predict",)
CHANCES = ("predict_proba",)
RANKS = ("decision_function", "predict_proba")

# Each name's module, its metric there, the estimator's methods that may answer, and its options.
# A name that starts with "neg_" is that of a loss, negated.
SCORERS: "dict[str, tuple[object, str, tuple[str, ...], dict[str, object]]]" = {
    "accuracy": (scoring, "accuracy_score", LABELS, {}),
    "balanced_accuracy": (_precision_recall, "balanced_accuracy_score", LABELS, {}),
    "f1": (_precision_recall, "f1_score", LABELS, {}),
    "precision": (_precision_recall, "precision_score", LABELS, {}),
    "recall": (_precision_recall, "recall_score", LABELS, {}),
    "average_precision": (
        _precision_recall_curve,
        "average_precision_score",
        RANKS,
        {"pos_label": 1},
    ),
    "roc_auc": (_roc, "roc_auc_score", RANKS, {}),
    "roc_auc_ovo": (_roc, "roc_auc_score", CHANCES, {"multi_class": "ovo"}),
    "roc_auc_ovr": (_roc, "roc_auc_score", CHANCES, {"multi_class": "ovr"}),
    "neg_log_loss": (_log_loss, "log_loss", CHANCES, {}),
    "neg_mean_absolute_error": (_errors, "mean_absolute_error", LABELS, {}),
    "neg_root_mean_squared_error": (_errors, "root_mean_squared_error", LABELS, {}),
    "neg_mean_squared_error": (scoring, "mean_squared_error", LABELS, {}),
    "r2": (scoring, "r2_score", LABELS, {}),
}
# These names may also end in an average, as in "f1_macro".
AVERAGES = {
    "f1": ("macro", "micro", "weighted"),
    "precision": ("macro", "micro", "weighted"),
    "recall": ("macro", "micro", "weighted"),
    "roc_auc_ovo": ("weighted",),
    "roc_auc_ovr": ("weighted",),
}


def get_scorer_names() -> "list[str]":
    """Every name that `scoring` may be."""
    return sorted(list(SCORERS) + [name + "_" + how for name in AVERAGES for how in AVERAGES[name]])


def get_scorer(scoring: "str | Callable[..., float]") -> "Callable[..., float]":
    """The function of (estimator, X, y) that has this name. A function stands for itself."""
    if not isinstance(scoring, str) and is_function(scoring):
        return scoring
    if not isinstance(scoring, str) or scoring not in get_scorer_names():
        raise ValueError(
            "scoring must be a function or one of %s; not %r"
            % (", ".join(get_scorer_names()), scoring)
        )
    if scoring in SCORERS:
        module, metric, methods, options = SCORERS[scoring]
    else:
        name, average = scoring.rsplit("_", 1)
        module, metric, methods, options = SCORERS[name]
        options = dict(options, average=average)
    sign = -1 if scoring.startswith("neg_") else 1
    return Scorer(getattr(module, metric), methods, sign, options, metric == "log_loss")
