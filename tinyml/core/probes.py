"""A quick look at a few rows, for columns that may lie far from 0. precision.py judges those."""

from tinyml.core.buffers import FLOAT_MAX, view
from tinyml.core.checks import as_row, plain, sequence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from tinyml.core.hints import Label, Table

N_PROBES = 10  # rows, so that the look takes no time beside a fit
NOISE = 1e-13  # a column whose relative spread is smaller is a constant, computed in two ways
HUGE = 1 << 25  # from here, a lone row's value is taken to start a narrow column


def suspects(table: "Table", limit: float) -> "list[tuple[int, float]]":
    """The number and middle of each column whose spread seems under this share of its size.

    A bad table has none, and is refused elsewhere.
    """
    found = []
    try:
        for j, cells in enumerate(zip(*_probes(*sequence(table)))):
            values = sorted(map(as_real, cells))
            end = int(len(values) > 4)  # the two extremes may be glitches
            middle, spread = values[len(values) // 2], values[-1 - end] - values[end]
            size = abs(middle)
            noise = 0.0 if isinstance(middle, int) else NOISE * size
            is_far = noise < spread < limit * size if len(values) > 1 else size >= HUGE
            if is_far and size <= FLOAT_MAX:
                found.append((j, middle))
    except (TypeError, ValueError, LookupError, OverflowError):
        return []
    return found


def as_real(cell: "Label") -> float:
    """An integer stays one, and so keeps all its digits on any interpreter."""
    return cell if isinstance(cell, int) else float(+cell)  # text has no +


def cells_of(row: object) -> "Sequence[Label]":
    """Those of a row, or of a target."""
    cells: Sequence[Label] = plain(row)
    return as_row(cells) if isinstance(cells, (int, float)) else cells


def _probes(rows: "Iterable[object]", n: int) -> "list[Sequence[Label]]":
    stride, d = max(1, n // N_PROBES), getattr(rows, "n_features", 0)
    if d:  # a Matrix, whose rows need no copy
        return [view(getattr(rows, "data", ()), i * d, i * d + d) for i in range(0, n, stride)]
    if isinstance(rows, list):
        return [cells_of(rows[i]) for i in range(0, n, stride)]
    return [cells_of(row) for i, row in enumerate(rows) if i % stride == 0]
