"""X and y, checked and in the form that solvers take."""

from tinyml._estimators._params import check
from tinyml.core import sequence
from tinyml.matrix import Matrix
from tinyml.ops import FAST
from tinyml.solvers import Job

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Progress


def as_matrix(X: "Data") -> Matrix:
    """X itself if it is a Matrix, or else a checked copy of its rows."""
    rows, count = sequence(X)
    if count == 0:
        raise ValueError("X has no rows")
    if isinstance(rows, Matrix):
        return rows
    width = sequence(next(iter(rows)), "X is two-dimensional, so row 0")[1]
    if width == 0:
        raise ValueError("row 0 is empty")
    if FAST:
        from tinyml.ops.cpython.vectors import flattened

        flat = flattened(rows, width)
        if flat:
            return Matrix(count, width, "f", flat)
    matrix = Matrix(count, width)
    for row in rows:
        matrix.append(row)
    return matrix


def examples(estimator: "Data", X: "Data") -> "tuple[Data, int, int]":
    """X as a Matrix, or as a list where a kernel or metric takes objects; and its shape."""
    function = getattr(estimator, "kernel", getattr(estimator, "metric", ""))
    objects = function in ("edit", "words") or not isinstance(function, str)
    if not (objects or (function == "equal" and not is_numeric(X))):
        X = as_matrix(X)
        return X, X.n_rows, X.n_features
    X = list(sequence(X)[0])
    if not X:
        raise ValueError("X has no rows")
    return X, len(X), 1


def target_matrix(y: "Data", n_rows: int) -> Matrix:
    """y, which has a number or a list of numbers for each row, as a Matrix."""
    from tinyml.core.labels import column
    from tinyml.core.scoring import as_row

    y = column(y, n_rows)
    try:
        targets = Matrix(n_rows, len(as_row(next(iter(y)))) or 1)
        for target in y:
            targets.append(as_row(target))
    except ValueError as error:
        raise ValueError("y, %s" % error)
    return targets


def prepare(estimator: "Data", X: "Data", y: "Data", progress: "Progress") -> Job:
    """Check everything that a fit is given."""
    check(estimator)
    job = Job(progress)
    job.X, n, d = examples(estimator, X)
    if n > estimator._MAX_ROWS:
        raise ValueError(
            "X has %d rows, past the limit of %d for %s"
            % (n, estimator._MAX_ROWS, type(estimator).__name__)
        )
    job.shape = n, d, 1
    if estimator._ROLE == "classifier":
        from tinyml.core.classes import class_weights, encode

        job.classes, job.y = encode(y, n)
        job.weights = class_weights(getattr(estimator, "class_weight", None), job.classes, job.y)
        job.shape = n, d, len(job.classes)
    elif estimator._ROLE == "regressor":
        job.y = target_matrix(y, n)
        job.shape = n, d, job.y.n_features
    if hasattr(estimator, "kernel"):
        from tinyml._estimators._kernels import prepare_kernel

        prepare_kernel(estimator, job)
    return job


def is_numeric(X: "Data") -> bool:
    """Whether the first item of X looks like a row of numbers."""
    for first in sequence(X)[0]:
        try:
            return not isinstance(first, str) and sum(first) is not None
        except TypeError:
            break
    return False


def batch(estimator: "Data", X: "Data", y: "Data", classes: "Data") -> "Data":
    """Check all that `partial_fit` is given. Returns X, y, the new classes, and the shape."""
    from tinyml.core.labels import checked_label, column, in_order

    check(estimator)
    X, n, d = examples(estimator, X)
    fitted, new = estimator._fitted, []
    if fitted and (fitted.n_features_in_ or 1) != d:
        raise ValueError("row 0 has %d columns, expected %d" % (d, fitted.n_features_in_))
    if estimator._ROLE == "regressor":
        y = target_matrix(y, n)
        k = y.n_features
        if fitted and k != fitted._model.sizes[1]:
            raise ValueError("y has %d columns, expected %d" % (k, fitted._model.sizes[1]))
    else:
        y = [checked_label(label, i) for i, label in enumerate(column(y, n))]
        known = fitted.classes_ if fitted else []
        named = [] if classes is None else [checked_label(label) for label in classes]
        every = in_order(set(y + named + known))
        new = [label for label in every if label not in known]
        k = len(known or new)
        if new and len(every) > estimator.max_classes and not estimator._live:
            raise ValueError(
                "no room for the class %r: max_classes is %d" % (new[-1], estimator.max_classes)
            )
    if hasattr(estimator, "_check_room"):
        estimator._check_room(X, n)
    return X, y, new, (n, d, k)
