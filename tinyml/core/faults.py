"""Finding what is wrong with a row. A board loads this only when something may be."""

from tinyml.core import packed
from tinyml.core.storage import FLOAT_MAX

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Row


def inspected_row(row: "Data", width: int, number: int, typecode: str) -> "Row":
    """`checked_row`, a cell at a time. A negative `number` marks the result of a transform."""
    try:
        if isinstance(row, (str, dict, set)):
            raise TypeError
        cells = tuple(row)
    except TypeError:
        raise ValueError("row %d must be a sequence of numbers, not %r" % (number, row))
    if len(cells) != width:
        raise ValueError("row %d has %d columns, expected %d" % (number, len(cells), width))
    for column, cell in enumerate(cells):
        try:
            fits = bool(-FLOAT_MAX <= cell <= FLOAT_MAX)
        except (TypeError, ValueError, OverflowError):
            fits = False
        if not fits and number < 0:
            raise ValueError("column %d overflows a 32-bit float once transformed" % column)
        if not fits:
            raise ValueError(
                "row %d, column %d: %r is not a finite number that fits a 32-bit float"
                % (number, column, cell)
            )
    return tuple(packed(typecode, cells))


def bad_shape(capacity: object, n_features: object, typecode: object) -> ValueError:
    return ValueError(
        "a Matrix needs an integer capacity and n_features, under 2**30 cells, and typecode "
        "f, d or b, not %r" % ((capacity, n_features, typecode),)
    )


def bad_byte(row: "Row", number: int) -> ValueError:
    column = [-128 <= value <= 127 and value == int(value) for value in row].index(False)
    return ValueError(
        "row %d, column %d: %r is not an integer from -128 to 127" % (number, column, row[column])
    )
