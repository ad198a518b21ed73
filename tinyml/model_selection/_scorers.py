"""The scorers that a cross-validation's `scoring` asks for."""

from tinyml.core.delay import delayed
from tinyml.core.params import check_that
from tinyml.metrics._get_scorer import get_scorer
from tinyml.metrics._make_scorer import Scorer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import TypeAlias

    from tinyml.core.hints import Column, Scores, Table
    from tinyml.base import own_step

    Scoring: TypeAlias = str | Callable[..., float] | None  # a function is of (estimator, X, y)
    Scorings: TypeAlias = Scoring | list[str] | tuple[str, ...] | set[str] | Mapping[str, Scoring]
    Scorers: TypeAlias = dict[str, Callable[..., float]]
else:
    own_step = delayed("tinyml.base.own_step")

SOLE = "score"  # the name of a scorer that is the only one, as in "test_score"


def own_score(fitted: object, X: "Table", y: "Column | None") -> float:
    """The scorer for `scoring=None`."""
    if not hasattr(fitted, "score"):
        if hasattr(fitted, "predict") and y is not None:
            return own_step.OwnStep(fitted).score(X, y)
        raise ValueError("a %s has no score of its own, so give a scoring" % type(fitted).__name__)
    return float(fitted.score(X, y))


def is_several(scoring: "Scorings") -> bool:
    return isinstance(scoring, (list, tuple, set, dict))


def scorers_for(scoring: "Scorings") -> "Scorers":
    """Each scorer by the name that its results get."""
    named: dict[str, Scoring] = {}
    if isinstance(scoring, (list, tuple, set)):
        are_names = all(isinstance(name, str) for name in scoring)
        check_that(are_names, "scoring", scoring, "a dict, to hold several functions")
        named.update({name: name for name in scoring})
    elif scoring is None or isinstance(scoring, str) or not hasattr(scoring, "items"):
        named[SOLE] = scoring
    else:
        named.update(scoring.items())
    check_that(len(named) > 0, "scoring", scoring, "at least one score")
    return {name: own_score if own is None else get_scorer(own) for name, own in named.items()}


def scores_of(
    fitted: object, X: "Table", y: "Column | None", scorers: "Scorers"
) -> "dict[str, float]":
    known: dict[str, Scores] = {}
    scores = {}
    for name, scorer in scorers.items():
        if isinstance(scorer, Scorer):
            scores[name] = scorer.score(fitted, X, y, known)
        else:
            scores[name] = float(scorer(fitted, X, y))
    return scores
