"""X and y, checked and in the form that solvers take."""

from tinyml._estimators._params import check
from tinyml.core import packed, sequence
from tinyml.matrix import Matrix
from tinyml.ops import FAST, rows_of
from tinyml.solvers import Job

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Progress

KERNELS = ("linear", "poly", "rbf", "sigmoid")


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
        job.kernel = kernel_for(estimator, job.X)
        if isinstance(job.kernel, tuple):
            job.rows = rows_of(job.X.data, job.X.typecode, d, n)
        else:
            from tinyml.solvers.object_rows import ObjectRows

            job.rows = ObjectRows(job.X)
    return job


def is_numeric(X: "Data") -> bool:
    """Whether the first item of X looks like a row of numbers."""
    for first in sequence(X)[0]:
        try:
            return not isinstance(first, str) and sum(first) is not None
        except TypeError:
            break
    return False


def kernel_for(machine: "Data", X: "Data") -> "Data":
    """The kernel as a tuple, rounded as the model will hold it. For objects, the parameter."""
    kernel, gamma = machine.kernel, machine.gamma
    if kernel == "precomputed" and X.n_rows != X.n_features:
        raise ValueError("a precomputed X must be square, not %d x %d" % (X.n_rows, X.n_features))
    if kernel not in KERNELS:
        return kernel
    if gamma in ("scale", "auto", None):
        variance = 1.0
        if gamma == "scale" and kernel != "linear":
            from tinyml.core.statistics import moments

            variance = moments(X.data, 0, X.n_rows * X.n_features, 1)[1]
        gamma = 1.0 / (X.n_features * variance) if variance > 1e-37 else 1.0
    gamma, coef0 = packed("f", [gamma, machine.coef0])
    return KERNELS.index(kernel), gamma, coef0, int(machine.degree)
