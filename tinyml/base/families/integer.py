"""What the estimators that can train in integers share: rows of bytes, and their first stage."""

from tinyml.core.buffers import packed, zeros
from tinyml.matrix import Matrix
from tinyml.models.int8.limits import MAX_INPUTS
from tinyml.models.rounding import Rounding
from tinyml.base.inputs import as_matrix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Table


def as_byte_matrix(X: "Table") -> Matrix:
    """X itself if it is a Matrix of bytes, or else a checked copy of its rows as one."""
    rows = as_matrix(X)
    if rows.n_features > MAX_INPUTS:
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


def unit_rounding(d: int) -> Rounding:
    """The rounding that leaves bytes as they are. In a file, an 8-bit model always follows one."""
    return Rounding(zeros("f", d), packed("f", [1.0] * d))
