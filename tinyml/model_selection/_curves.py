"""How the scores on training and on test rows change with the rows, or with a parameter."""

from tinyml.core.arrays import results
from tinyml.core.checks import plain, sequence
from tinyml.core.params import check_flag, check_integer, check_real, check_that
from tinyml.core.platform import warn
from tinyml.base._clone import clone
from tinyml.model_selection._folds import Folds
from tinyml.model_selection._rows import seeded
from tinyml.model_selection._trials import NAN, Evaluator, is_several

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.arrays import Array
    from tinyml.core.hints import Column, Label, Table, Values
    from tinyml.base.estimator import Estimator
    from tinyml.model_selection._folds import CV
    from tinyml.model_selection._trials import Scoring, Trial

USUAL_SIZES = (0.1, 0.325, 0.55, 0.775, 1.0)


def learning_curve(
    estimator: "Estimator",
    X: "Table",
    y: "Column | None",
    *,
    groups: "Column | None" = None,
    train_sizes: "Values" = USUAL_SIZES,
    cv: "CV" = None,
    scoring: "Scoring" = None,
    n_jobs: "int | None" = None,
    pre_dispatch: "int | str" = "all",
    verbose: int = 0,
    shuffle: bool = False,
    random_state: "int | None" = None,
    error_score: "float | str" = NAN,
    return_times: bool = False,
) -> "tuple[Array[Label], ...]":
    """The numbers of training rows, and for each the folds' training scores and test scores.

    `train_sizes` are numbers of rows, or fractions of a fold's. A fit takes the fold's first rows,
    so set `shuffle` if they are sorted. `return_times` adds the seconds to fit, and to score.
    The rest is as in `cross_val_score`.
    """
    check_flag("shuffle", shuffle)
    check_flag("return_times", return_times)
    evaluator, folds = _evaluator(scoring, error_score), Folds(estimator, X, y, groups, cv)
    splits = [(list(train), test) for train, test in folds.splits]
    if shuffle:
        generator = seeded(random_state)
        for train, _ in splits:
            generator.shuffle(train, len(train))
    sizes = _in_rows(list(plain(train_sizes)), len(splits[0][0]))
    trials = [  # a few rows may be of one class, or too few, and then their fit has no score
        [evaluator.trial(estimator, folds, (train[:n], test), None, True) for train, test in splits]
        for n in sizes
    ]
    tables = _tables(trials, X, y)[: 4 if return_times else 2]
    return tuple([results.result(sizes, X, y)] + tables)


def validation_curve(
    estimator: "Estimator",
    X: "Table",
    y: "Column | None",
    *,
    param_name: str,
    param_range: "Column",
    groups: "Column | None" = None,
    cv: "CV" = None,
    scoring: "Scoring" = None,
    n_jobs: "int | None" = None,
    pre_dispatch: "int | str" = "all",
    verbose: int = 0,
    error_score: "float | str" = NAN,
) -> "tuple[Array[list[float]], Array[list[float]]]":
    """The folds' training scores and test scores, for each value of one parameter.

    The rest is as in `cross_val_score`.
    """
    evaluator, trials = _evaluator(scoring, error_score), []
    values, count = sequence(param_range, "param_range")
    check_that(count > 0, "param_range", param_range, "at least one value")
    for value in plain(values):
        changed = clone(estimator).set_params(**{param_name: value})
        folds = Folds(changed, X, y, groups, cv)
        cv = folds.splits  # so that every value meets the same folds
        trials.append([evaluator.trial(changed, folds, split, None) for split in folds.splits])
    train_scores, test_scores, _, _ = _tables(trials, X, y)
    return train_scores, test_scores


def _evaluator(scoring: "Scoring", error_score: "float | str") -> Evaluator:
    check_that(not is_several(scoring), "scoring", scoring, "one score")
    return Evaluator(scoring, True, error_score)


def _in_rows(sizes: "list[float]", most: int) -> "list[int]":
    """The different sizes, in order. If any is a float, they are all fractions."""
    check_that(len(sizes) > 0, "train_sizes", sizes, "at least one size")
    are_fractions = any(isinstance(size, float) for size in sizes)
    for size in sizes:
        if are_fractions:
            check_real("train_sizes", size, 0, 1)
        else:
            check_integer("train_sizes", size, 1, most)
    return sorted({max(1, int(size * most if are_fractions else size)) for size in sizes})


def _tables(trials: "list[list[Trial]]", *given: object) -> "list[Array[Label]]":
    """The training scores, the test scores, and the times to fit and to score."""
    every = [trial for row in trials for trial in row]
    failures = [trial.failure for trial in every if trial.failure]
    if len(failures) == len(every):
        raise ValueError(failures[0])
    if failures:
        warn("in %d of %d fits, %s" % (len(failures), len(every), failures[0]))
    names = ("train_score", "test_score", "fit_time", "score_time")
    tables = [[[trial.figures[name] for trial in row] for row in trials] for name in names]
    return [results.scores(table, *given) for table in tables]
