"""X and y, checked and in the form that solvers take."""

from tinyml.core.buffers import NARROW, tidy
from tinyml.core.checks import as_row, column, sequence
from tinyml.core.delay import delayed
from tinyml.core.probes import suspects
from tinyml.matrix import Matrix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeAlias

    from tinyml.core import precision
    from tinyml.core.hints import Column, Table
    from tinyml.models.int8 import limits

    Inputs: TypeAlias = Matrix | list[object]  # a list, where a kernel or metric takes objects
else:
    precision = delayed("tinyml.core.precision")
    limits = delayed("tinyml.models.int8.limits")


def as_matrix(X: "Table") -> Matrix:
    """X itself if it is a Matrix, or else a checked copy of its rows."""
    rows, count = sequence(X)
    if count == 0:
        raise ValueError("X has no rows")
    if isinstance(rows, Matrix):
        return rows
    _, width = sequence(next(iter(rows)), "X is two-dimensional, so row 0")
    if width == 0:
        raise ValueError("row 0 is empty")
    matrix = Matrix(count, width)
    for row in rows:
        matrix._append(row)
    tidy()
    return matrix


def as_byte_matrix(X: "Table") -> Matrix:
    """X itself if it is a Matrix of bytes, or else a checked copy of its rows as one."""
    rows = as_matrix(X)
    if rows.n_features > limits.MAX_INPUTS:
        raise ValueError("an 8-bit model takes up to 8192 features, not %d" % rows.n_features)
    if rows.typecode == "b":
        return rows
    levels = Matrix(rows.n_rows, rows.n_features, "b")
    try:
        for i in range(rows.n_rows):
            levels.append(rows._row(i))
    except ValueError as error:
        raise ValueError('%s: arithmetic="integer" needs bytes, as a Quantizer gives' % error)
    return levels


def would_lose_digits(X: "Table") -> bool:
    """Whether `as_matrix` would round away digits that an estimator could have kept."""
    columns = precision.far_columns(X, NARROW) if suspects(X, NARROW) else []
    return any(far.rounds or not far.spread() for far in columns)


def as_objects(X: "Table") -> "list[object]":
    objects, count = sequence(X)
    if count == 0:
        raise ValueError("X has no rows")
    return list(objects)


def as_targets(y: "Column | None", n_rows: int) -> Matrix:
    """y, which has a number or a list of numbers for each row, as a Matrix."""
    entries = column(y, n_rows)
    try:
        targets = Matrix(n_rows, len(as_row(next(iter(entries)))) or 1)
        for entry in entries:
            targets._append(as_row(entry))
    except ValueError as error:
        raise ValueError("y, %s" % error)
    tidy()
    return targets
