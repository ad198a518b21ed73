"""Cross-validation."""

from tinyml.model_selection._folds import Folds
from tinyml.model_selection._scorers import checked_scoring, score_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Callback, Column, Table
    from tinyml.base.estimator import Learner
    from tinyml.model_selection._folds import CV
    from tinyml.model_selection._scorers import Scoring


def cross_val_score(
    estimator: "Learner",
    X: "Table",
    y: "Column | None" = None,
    *,
    groups: "Column | None" = None,
    scoring: "Scoring | None" = None,
    cv: "CV" = None,
    n_jobs: "int | None" = None,
    progress: "Callback | None" = None,
) -> "list[float]":
    """Each fold's score, from a fresh copy of the estimator fitted on the other folds.

    `cv` is a number of folds, a splitter, or a list of (train, test) rows. A number keeps each of
    the `groups` within one fold; without groups it is stratified for a classifier.
    """
    folds = Folds(estimator, X, y, groups, cv, progress)
    scoring = checked_scoring(scoring, estimator)
    scores = []
    for train, test in folds.splits:
        X, y = folds.part(test, train)
        scores.append(score_of(folds.fitted(estimator, train, progress), X, y, scoring))
    return scores
