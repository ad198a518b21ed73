"""Noticing a column that 32-bit floats serve badly, since it lies far from 0 and varies little."""

from tinyml.core.buffers import FLOAT_EPSILON, view
from tinyml.core.checks import as_row, column, plain, sequence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import TypeAlias

    from tinyml.core.hints import Column, Label, Table, Values

    Cells: TypeAlias = Callable[[object], Sequence[Label]]  # those of a row or a target

N_PROBES = 10  # rows, so that the check takes no time beside a fit
# A column's spread, relative to its size. Under the first it has some 50 values left to take.
FEW_DIGITS, FAR = 50 * FLOAT_EPSILON, 0.02
NOISE = 1e-13  # a smaller one is a constant, computed in two ways


def check_columns(X: "Table", targets: "Column | None", multiplies: bool) -> str:
    """A warning about the first such column of X or the targets, which are sound; or else "".

    Distances and thresholds need only the digits that tell values apart. A model that
    `multiplies` its features, as in a dot product, loses those digits much sooner.
    """
    rows, n = sequence(X)
    doubt = _warning_for("X", rows, plain, n, FAR if multiplies else FEW_DIGITS)
    if doubt or targets is None:
        return doubt
    return _warning_for("y", column(targets, n), as_row, n, FEW_DIGITS)


def _warning_for(
    name: str, rows: "Iterable[object]", cells_of: "Cells", n_rows: int, limit: float
) -> str:
    stride = max(1, n_rows // N_PROBES)
    probes: list[Values]
    d = getattr(rows, "n_features", 0)
    if d:  # a Matrix, whose rows need no copy
        probes = [
            view(getattr(rows, "data", ()), i * d, i * d + d) for i in range(0, n_rows, stride)
        ]
    elif isinstance(rows, list):
        probes = [cells_of(rows[i]) for i in range(0, n_rows, stride)]
    else:
        probes = [cells_of(row) for i, row in enumerate(rows) if i % stride == 0]
    end = int(len(probes) > 4)  # the two extremes may be glitches
    suspects = []
    for j, cells in enumerate(zip(*probes)):
        values = sorted(cells)
        low = float(values[end])
        spread = float(values[-1 - end]) - low
        if NOISE * abs(low) < spread < limit * abs(low):
            suspects.append((j, low, spread))
    # If classes take turns, the probes may all be of one. So every row has its say on a suspect.
    strays = [0] * len(suspects)
    for row in map(cells_of, rows) if suspects else ():
        for at, (j, low, _) in enumerate(suspects):
            strays[at] += abs(float(row[j]) - low) > abs(low) / 2
    for (j, low, spread), n_strays in zip(suspects, strays):
        if n_strays <= 1 + n_rows // (2 * N_PROBES):  # few enough to be glitches
            fault = "loses digits" if spread < FEW_DIGITS * abs(low) else "is too far from 0"
            return "column %d of %s %s in 32-bit floats: subtract %.7g first" % (
                j,
                name,
                fault,
                low,
            )
    return ""
