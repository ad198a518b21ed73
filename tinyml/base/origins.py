"""Fitting on columns that lie far from 0: the solver sees them from an origin in their midst.

The user sees none of this. Answers and fitted attributes are in the units of X and y.
"""

from tinyml.core.buffers import FAR, NARROW
from tinyml.core.checks import as_row, column, exact_row, sequence
from tinyml.core.platform import SINGLE
from tinyml.core.precision import IN_A_MATRIX, IN_FLOATS, check_targets, far_columns
from tinyml.matrix import Matrix
from tinyml.models.origin import Origin, at_zero

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Protocol

    from tinyml.core.hints import Column, Label, Table, Values
    from tinyml.core.precision import FarColumn
    from tinyml.models.stage import Stage

    class Estimator(Protocol):
        """What this file needs of one."""

        def _far_limit(self) -> float: ...

        def _power_about_zero(self) -> int: ...

        def _attribute(self, name: str) -> object: ...


# The fitted attributes that are a point among the rows, or a list of such points.
POINT = ("center_", "data_max_", "data_min_", "mean_")
POINTS = ("centers_", "cluster_centers_", "support_vectors_", "theta_")

WILD = 1e14  # far beyond a Unix time in milliseconds


class MovedRows(Matrix):
    """X, less its `origin`."""

    origin: Origin


def origin_for(
    estimator: "Estimator",
    X: "Table",
    y: "Column | None",
    limit: float,
) -> "Origin | None":
    """An origin for the far columns and targets y, if that helps. ValueError if it comes too late.

    Distances and thresholds need one only where rounding would take digits away.
    """
    columns, targets = far_columns(X, limit), [] if y is None else far_columns(y, NARROW)
    in_floats = getattr(X, "typecode", "") == "f"
    power = estimator._power_about_zero()
    for far in columns:
        if far.is_too_fine() and (in_floats or SINGLE) and not far.rounds:
            raise far.loss("X", IN_FLOATS if SINGLE else IN_A_MATRIX)
    if targets and y is not None:
        check_targets(y, "y")
    if power:
        cause = "this %s measures it from 0, in 32-bit floats" % type(estimator).__name__
        for name, found in (("X", columns), ("y", targets)):
            for far in found:
                if far.is_too_fine(power) and (far.rounds or power > 1):
                    raise far.loss(name, cause)
        return None
    if estimator._far_limit() < NARROW:
        columns = [far for far in columns if far.rounds or not far.spread()]
    elif estimator._far_limit() >= FAR:  # gradient steps, which should diverge on a wild first row
        columns, targets = _sure(columns), _sure(targets)
    if not (columns or targets):
        return None
    d = sequence(next(iter(sequence(X)[0])), "X is two-dimensional, so row 0")[1]
    origin = at_zero(d, len(as_row(next(iter(sequence(y, "y")[0])))) if targets else 0)
    for far in columns:
        origin.place(far.j, far)
    for far in targets:
        origin.place(d + far.j, far)
    return origin


def _sure(columns: "list[FarColumn]") -> "list[FarColumn]":
    return [far for far in columns if far.spread() or abs(far.middle) < WILD]


def moved(
    origin: Origin, X: "Table", y: "Column | None", online: bool = False
) -> "tuple[MovedRows, Column | None]":
    """Checked copies of X and y, less their origins. Labels stay as they are."""
    (given, n), d = sequence(X), origin.n_inputs
    rows = MovedRows(n, d)
    rows.origin = origin
    for i, row in enumerate(given):
        cells = exact_row(row, d, i)
        rows._append(origin.learned(cells, 0) if online else origin.apply(cells))
    if not origin.n_targets:
        return rows, y
    targets = Matrix(n, origin.n_targets)
    for i, entry in enumerate(column(y, n)):
        try:
            cells = exact_row(as_row(entry), origin.n_targets, i)
        except ValueError as error:
            raise ValueError("y, %s" % error)
        own = [origin.take_off(d + m, cell) for m, cell in enumerate(cells)]
        targets._append(origin.learned(cells, d) if online else own)
    return rows, targets


def taken_from(stages: "list[Stage]") -> Origin:
    """The one that starts these stages of a file."""
    origin = stages.pop(0)
    assert isinstance(origin, Origin)
    return origin


def attribute(estimator: "Estimator", origin: Origin, name: str, value: "Label") -> object:
    """A fitted attribute as the solver found it, in the units of X and y."""
    if name in POINT and value is not None:
        return origin.restored(value)
    if name in POINTS:
        return [origin.restored(row) for row in value]
    if name == "intercepts_":  # a network's
        by_input: Label = estimator._attribute("coefs_")
        value[0] = _biases(origin, value[0], list(zip(*by_input[0])))
        value[-1] = _with_targets(origin, value[-1])
    elif name == "intercept_":
        weights: Label = getattr(estimator, "kernel", "linear") == "linear"
        weights = weights and estimator._attribute("coef_")
        if not isinstance(value, list):  # of a single target
            return _with_targets(origin, _biases(origin, [value], [weights]))[0]
        return _with_targets(origin, _biases(origin, value, weights) if weights else value)
    return value


def _biases(origin: Origin, biases: "list[float]", weights: "Sequence[Values]") -> "list[float]":
    """w . (x - o) + b is w . x + (b - w . o)."""
    point = origin.restored([0.0] * origin.n_inputs)
    return [b - sum([w * o for w, o in zip(own, point)]) for b, own in zip(biases, weights)]


def _with_targets(origin: Origin, biases: "list[float]") -> "list[float]":
    if not origin.n_targets:
        return biases
    return [origin.put_back(origin.n_inputs + m, bias) for m, bias in enumerate(biases)]
