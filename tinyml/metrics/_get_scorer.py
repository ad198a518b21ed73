"""What `scoring` may name."""

from tinyml.core import scoring
from tinyml.core.delay import delayed
from tinyml.core.params import is_function
from tinyml.metrics._make_scorer import Scorer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tinyml.metrics import _by_label
else:
    _by_label = delayed("tinyml.metrics._by_label")

LABELS = ("predict",)

# Each name's module, its metric there, the estimator's methods that may answer, and its options.
# A name that starts with "neg_" is that of a loss, negated.
SCORERS: "dict[str, tuple[object, str, tuple[str, ...], dict[str, object]]]" = {
    "accuracy": (scoring, "accuracy_score", LABELS, {}),
    "f1": (_by_label, "f1_score", LABELS, {}),
    "neg_mean_squared_error": (scoring, "mean_squared_error", LABELS, {}),
    "r2": (scoring, "r2_score", LABELS, {}),
}
AVERAGED = ("f1",)  # these may end in an average, as in "f1_macro"
AVERAGES = ("macro", "micro", "weighted")


def get_scorer_names() -> "list[str]":
    """Every name that `scoring` may be."""
    return sorted(list(SCORERS) + [name + "_" + how for name in AVERAGED for how in AVERAGES])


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
        name, average = scoring.split("_")
        module, metric, methods, _ = SCORERS[name]
        options = {"average": average}
    sign = -1 if scoring.startswith("neg_") else 1
    return Scorer(getattr(module, metric), methods, sign, options, metric == "log_loss")
