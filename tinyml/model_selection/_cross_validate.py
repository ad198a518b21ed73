"""Cross-validation."""

from tinyml.core.arrays import results
from tinyml.core.params import check_flag, check_that
from tinyml.core.platform import warn
from tinyml.model_selection._folds import Folds, steps_of
from tinyml.model_selection._trials import NAN, Evaluator, is_several

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tinyml.core.arrays import Array
    from tinyml.core.hints import Callback, Column, Table
    from tinyml.base.estimator import Estimator
    from tinyml.model_selection._folds import CV
    from tinyml.model_selection._trials import Scoring, Scorings


def cross_validate(
    estimator: "Estimator",
    X: "Table",
    y: "Column | None" = None,
    *,
    groups: "Column | None" = None,
    scoring: "Scorings" = None,
    cv: "CV" = None,
    n_jobs: "int | None" = None,
    verbose: int = 0,
    pre_dispatch: "int | str" = "2*n_jobs",
    return_train_score: bool = False,
    return_estimator: bool = False,
    return_indices: bool = False,
    error_score: "float | str" = NAN,
    progress: "Callback | None" = None,
) -> "dict[str, Any]":
    """`cross_val_score` with more results: a dict of lists, each with an entry for every fold.

    It has "fit_time" and "score_time" in seconds, and "test_score". `scoring` may also be a list
    of names, or a dict from names to scorings, and then each gives a "test_NAME". The `return_`
    flags add "train_score" or "train_NAME", "estimator", and "indices", a dict of "train" and
    "test" rows.
    """
    check_flag("return_estimator", return_estimator)
    check_flag("return_indices", return_indices)
    evaluator = Evaluator(scoring, return_train_score, error_score)
    folds = Folds(estimator, X, y, groups, cv, progress)
    trials = []
    for split in folds.splits:
        trials.append(evaluator.trial(estimator, folds, split, progress))
        if not return_estimator:
            trials[-1].fitted = None
        elif trials[-1].fitted is not None:
            for step in steps_of(trials[-1].fitted):  # which saw X only as a Matrix
                step._note_form(X, y)
    failures = [trial.failure for trial in trials if trial.failure]
    if len(failures) == len(trials):
        raise ValueError(failures[0])
    if failures:
        warn("in %d of %d folds, %s" % (len(failures), len(trials), failures[0]))
    found: dict[str, object] = {}
    for name in trials[0].figures:
        found[name] = results.scores([trial.figures[name] for trial in trials], X, y)
    if return_estimator:
        found["estimator"] = [trial.fitted for trial in trials]
    if return_indices:
        train, test = [
            [results.result(list(rows), X) for rows in side] for side in zip(*folds.splits)
        ]
        found["indices"] = {"train": train, "test": test}
    return found


def cross_val_score(
    estimator: "Estimator",
    X: "Table",
    y: "Column | None" = None,
    *,
    groups: "Column | None" = None,
    scoring: "Scoring" = None,
    cv: "CV" = None,
    n_jobs: "int | None" = None,
    progress: "Callback | None" = None,
    verbose: int = 0,
    pre_dispatch: "int | str" = "2*n_jobs",
    error_score: "float | str" = NAN,
) -> "Array[float]":
    """Each fold's score, from a fresh copy of the estimator fitted on the other folds.

    `cv` is a number of folds, a splitter, or a list of (train, test) rows. A number keeps each of
    the `groups` within one fold; without groups it is stratified for a classifier. A fit that
    diverges scores `error_score`, unless that is "raise" or they all do.

    If one fold would take a whole class, groups are dealt class by class. Without groups, a
    sensor's windows are never shuffled, and a fold learns from none that overlaps one that it
    tests.
    """
    check_that(not is_several(scoring), "scoring", scoring, "one score (cross_validate takes more)")
    scores: Array[float] = cross_validate(
        estimator,
        X,
        y,
        groups=groups,
        scoring=scoring,
        cv=cv,
        error_score=error_score,
        progress=progress,
    )["test_score"]
    return scores
