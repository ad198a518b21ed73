"""How much a score falls when a column is shuffled."""

from tinyml.core.arrays import results
from tinyml.core.bunch import Bunch
from tinyml.core.checks import plain, sequence
from tinyml.core.params import check_integer, check_that
from tinyml.core.summaries import deviation, mean
from tinyml.model_selection._rows import indexable, rows_like, seeded
from tinyml.model_selection._trials import SOLE_NAME, is_several, scorers_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Column, Table
    from tinyml.model_selection._trials import Scoring


def permutation_importance(
    estimator: object,
    X: "Table",
    y: "Column | None",
    *,
    scoring: "Scoring" = None,
    n_repeats: int = 5,
    n_jobs: "int | None" = None,
    random_state: "int | None" = None,
) -> Bunch:
    """For each column of X, how far a fitted estimator's score falls when it is shuffled.

    The result has `importances`, with `n_repeats` falls for each column, `importances_mean` and
    `importances_std`. Give it rows that the estimator was not fitted on.
    """
    check_integer("n_repeats", n_repeats, 1)
    check_that(not is_several(scoring), "scoring", scoring, "one score")
    scorer, generator = scorers_for(scoring)[SOLE_NAME], seeded(random_state)
    whole = float(scorer(estimator, X, y))
    rows = [list(sequence(plain(row), "a row of X")[0]) for row in indexable(X)]
    order, importances = list(range(len(rows))), []
    for j in range(len(rows[0])):
        falls = []
        for _ in range(n_repeats):
            generator.shuffle(order, len(order))
            mixed: list[object] = [
                row[:j] + [rows[i][j]] + row[j + 1 :] for row, i in zip(rows, order)
            ]
            falls.append(whole - float(scorer(estimator, rows_like(X, mixed), y)))
        importances.append(falls)
    return Bunch(
        {
            "importances": results.result(importances, X),
            "importances_mean": results.result([mean(falls) for falls in importances], X),
            "importances_std": results.result([deviation(falls) for falls in importances], X),
        }
    )
