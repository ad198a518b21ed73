"""A scorer judges a fitted estimator on some rows. A greater score is always better."""

from tinyml.core import scoring
from tinyml.core.checks import plain
from tinyml.core.delay import delayed
from tinyml.core.params import check_choice, check_flag, check_that, is_function

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from tinyml.core.arrays import results
    from tinyml.core.hints import Column, Label, Scores, Table
    from tinyml.metrics import _curves, _losses, _precision_recall
else:
    results = delayed("tinyml.core.arrays.results")
    _curves = delayed("tinyml.metrics._curves")
    _losses = delayed("tinyml.metrics._losses")
    _precision_recall = delayed("tinyml.metrics._precision_recall")


METHODS = ("predict", "predict_proba", "decision_function")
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
    "average_precision": (_curves, "average_precision_score", RANKS, {"pos_label": 1}),
    "roc_auc": (_curves, "roc_auc_score", RANKS, {}),
    "roc_auc_ovo": (_curves, "roc_auc_score", CHANCES, {"multi_class": "ovo"}),
    "roc_auc_ovr": (_curves, "roc_auc_score", CHANCES, {"multi_class": "ovr"}),
    "neg_log_loss": (_losses, "log_loss", CHANCES, {}),
    "neg_mean_absolute_error": (_losses, "mean_absolute_error", LABELS, {}),
    "neg_root_mean_squared_error": (_losses, "root_mean_squared_error", LABELS, {}),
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


class Scorer:
    """sign * metric(y, answers, **options), where the first of `methods` that exists answers.

    With `names_classes`, the metric is also given the estimator's classes as `labels`, since the
    rows may lack some.
    """

    is_own = False  # whether the metric is a user's, which may count on an array

    def __init__(
        self,
        metric: "Callable[..., float]",
        methods: "Sequence[str]",
        sign: int,
        options: "dict[str, object]",
        names_classes: bool = False,
    ) -> None:
        self.metric = metric
        self.methods = methods
        self.sign = sign
        self.options = options
        self.names_classes = names_classes

    def __call__(self, estimator: object, X: "Table", y_true: "Column | None" = None) -> float:
        return self.score(estimator, X, y_true, {})

    def score(
        self, estimator: object, X: "Table", y: "Column | None", known: "dict[str, Scores]"
    ) -> float:
        """`known` keeps each method's answers for X, so that several scorers ask only once."""
        method = self._method_of(estimator)
        if method not in known:
            known[method] = list(plain(getattr(estimator, method)(X)))
        answers, options = known[method], dict(self.options)
        classes = [] if method == "predict" else plain(getattr(estimator, "classes_", None)) or []
        if len(classes) == 2:
            answers = _for_one_class(answers, method, classes, options.get("pos_label", classes[1]))
        if self.names_classes and classes:
            options["labels"] = classes
        if self.is_own:
            answers = results.result(answers, X, y)
        return self.sign * float(self.metric(y, answers, **options))

    def _method_of(self, estimator: object) -> str:
        """A pipeline has every method, so it is its last step that tells."""
        final = estimator._steps()[-1] if hasattr(estimator, "_steps") else estimator
        for method in self.methods:
            if hasattr(final, method):
                return method
        raise ValueError(
            "this scoring needs %s, which a %s lacks"
            % (" or ".join(self.methods), type(final).__name__)
        )


def _for_one_class(
    answers: "Scores", method: str, classes: "list[Label]", positive: "Label"
) -> "list[float]":
    """For each row one number, which rises with the chance of the `positive` of two classes."""
    if positive not in classes:
        raise ValueError("pos_label is %r, which is not among the labels" % (positive,))
    if method == "predict_proba":
        return [row[classes.index(positive)] for row in answers]
    return answers if positive == classes[1] else [-score for score in answers]


def make_scorer(
    score_func: "Callable[..., float]",
    *,
    response_method: "str | Sequence[str]" = "predict",
    greater_is_better: bool = True,
    **kwargs: object,
) -> "Callable[..., float]":
    """A function of (estimator, X, y) for `scoring`, from a metric of (y_true, answers, **kwargs).

    `response_method` gives the answers: "predict", "predict_proba", "decision_function", or the
    first of several that the estimator has. A loss, whose greater is not better, is negated.
    """
    check_that(is_function(score_func), "score_func", score_func, "a function")
    check_flag("greater_is_better", greater_is_better)
    methods = response_method if isinstance(response_method, (list, tuple)) else [response_method]
    for method in methods:
        check_choice("response_method", method, *METHODS)
    scorer = Scorer(score_func, tuple(map(str, methods)), 1 if greater_is_better else -1, kwargs)
    scorer.is_own = True
    return scorer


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
