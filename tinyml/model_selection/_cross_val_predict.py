"""An answer for each row, from a model that never saw it."""

from tinyml.core.arrays import results
from tinyml.core.buffers import FLOAT_MAX
from tinyml.core.checks import plain, sequence
from tinyml.core.labels import encode
from tinyml.core.params import check_that
from tinyml.model_selection._folds import Folds
from tinyml.model_selection._rows import indexable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.arrays import Array
    from tinyml.core.hints import Callback, Column, Label, Scores, Table
    from tinyml.base.estimator import Estimator
    from tinyml.model_selection._folds import CV

# The methods that have a column for each class, and what stands for a class that a fit never saw.
UNSEEN = {"predict_proba": 0.0, "decision_function": -FLOAT_MAX}


def cross_val_predict(
    estimator: "Estimator",
    X: "Table",
    y: "Column | None" = None,
    *,
    groups: "Column | None" = None,
    cv: "CV" = None,
    n_jobs: "int | None" = None,
    verbose: int = 0,
    pre_dispatch: "int | str" = "2*n_jobs",
    method: str = "predict",
    progress: "Callback | None" = None,
) -> "Array[Label]":
    """What `method` gives for each row, from the copy of the estimator that had it as a test row.

    The folds are those of `cross_val_score`, and must test each row exactly once. Behind a
    `WindowFeatures`, there is an answer for each window.
    """
    holds = isinstance(method, str) and hasattr(estimator, method)
    check_that(holds, "method", method, "a method of the %s" % type(estimator).__name__)
    folds = Folds(estimator, X, y, groups, cv, progress)
    _, n = sequence(folds.X)
    tested = [i for _, test in folds.splits for i in test]
    if len(tested) != n or set(tested) != set(range(n)):
        raise ValueError("cross_val_predict needs a cv that tests each row exactly once")
    classes = encode(folds.y, n)[0] if method in UNSEEN and folds.classifies else []
    answers: Scores = [None] * n
    for train, test in folds.splits:
        fitted = folds.fitted(estimator, train, progress)
        own = list(indexable(getattr(fitted, method)(folds.part(test, train)[0])))
        if classes:
            own = _for_all(classes, plain(getattr(fitted, "classes_", classes)), own, method)
        for i, answer in zip(test, own):
            answers[i] = answer
    return results.result(answers, X, y)


def _for_all(classes: "list[Label]", seen: "list[Label]", rows: "Scores", method: str) -> "Scores":
    """Rows that have a column for each class `seen`, widened to one for each of all `classes`."""
    if len(seen) == len(classes):
        return rows
    if not all(isinstance(row, list) and len(row) == len(seen) for row in rows):
        raise ValueError(
            "a fold was fitted on %d of the %d classes, so its %s does not match the others': "
            "use stratified folds" % (len(seen), len(classes), method)
        )
    by_class = [dict(zip(seen, row)) for row in rows]
    return [[row.get(label, UNSEEN[method]) for label in classes] for row in by_class]
