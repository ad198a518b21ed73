"""Checks on the tables and rows that users pass. What gets through them has a real type."""

import sys
from math import isfinite

from tinyml.core.buffers import FLOAT_MAX, packed
from tinyml.core.platform import IN_MONTY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from tinyml.core.hints import Label, Row

TRANSFORMED = -1  # in place of a row's number: it is a transform's result, not the user's


def plain(value: "Any") -> "Any":
    """NumPy's arrays and scalars as Python's own lists and numbers; anything else as it is."""
    return value.tolist() if hasattr(value, "tolist") else value


def is_numpy(X: object) -> bool:
    """Whether it is an array or a data frame, or stands for a sparse matrix made from one."""
    return hasattr(X, "__array__") or getattr(X, "_from_numpy", False)


def loaded_numpy() -> "Any":
    """NumPy if the user's program has imported it, and else None. The package never does."""
    try:
        return sys.modules["numpy"]
    except (AttributeError, KeyError):  # Monty has no `modules`
        return None


def sequence(X: "Any", name: str = "X") -> "tuple[Iterable[object], int]":
    """Something that iterates over the rows of X, and their number."""
    if hasattr(X, "iloc"):  # pandas iterates over column names
        X = X.values
    elif hasattr(X, "iter_rows"):  # and Polars over columns
        X = X.rows()
    try:
        if not isinstance(X, (str, dict)):
            return X, X.n_rows if hasattr(X, "n_rows") else len(X)
    except TypeError:
        pass
    raise ValueError("%s must be a sequence, not %s" % (name, type(X).__name__))


def column(y: object, n_rows: int, name: str = "y") -> "Iterable[Label]":
    """The entries of `y`, which must have one for each row."""
    entries, count = sequence(y, name)
    if count != n_rows:
        raise ValueError("X has %d rows but %s has %d" % (n_rows, name, count))
    return plain(entries) if hasattr(entries, "dtype") or hasattr(entries, "ravel") else entries


def as_row(target: object) -> "list[object] | tuple[object, ...]":
    """A regression target as a sequence, although it is usually one number."""
    target = plain(target)
    return target if isinstance(target, (list, tuple)) else (target,)


def checked_row(row: "Any", width: int, number: int = 0, typecode: str = "f") -> "Row":
    """Row `number` as `width` finite floats, rounded as a buffer would round them."""
    if hasattr(row, "tolist"):
        row = row.tolist()
    # A finite sum vouches for every cell at once, except in Monty, whose buffers never overflow.
    if not (IN_MONTY or isinstance(row, (dict, set))):
        try:
            values = tuple(packed(typecode, row if isinstance(row, list) else tuple(row)))
            if isfinite(sum(values)) and len(values) == width:
                return values
        except (TypeError, ValueError, OverflowError):
            pass
    return tuple(packed(typecode, _checked_cells(row, width, number)))


def exact_row(row: object, width: int, number: int = 0) -> "Row":
    """`checked_row`, but with all the digits that each cell came with."""
    return _checked_cells(plain(row), width, number)


def _checked_cells(row: "Any", width: int, number: int) -> "Row":
    """Look at a row a cell at a time, in order to name its fault."""
    try:
        if isinstance(row, (str, dict, set)):
            raise TypeError
        cells = tuple(row)
    except TypeError:
        raise ValueError("row %d must be a sequence of numbers, not %r" % (number, row))
    if len(cells) != width:
        raise ValueError("row %d has %d columns, expected %d" % (number, len(cells), width))
    for j, cell in enumerate(cells):
        if within(cell, -FLOAT_MAX, FLOAT_MAX) and isfinite(cell):
            continue
        if number == TRANSFORMED:
            raise ValueError("column %d overflows a 32-bit float once transformed" % j)
        raise ValueError(
            "row %d, column %d: %r is not a finite number that fits a 32-bit float"
            % (number, j, cell)
        )
    return cells


def within(value: "Any", low: float, high: float) -> bool:
    """Whether a value of any type is a number from `low` to `high`."""
    try:
        return bool(low <= value <= high)
    except (TypeError, ValueError, OverflowError):
        return False
