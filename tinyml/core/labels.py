"""Labels, which are integers or strings."""

from tinyml.core import sequence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Label

MAX_CLASSES = 1024


def checked_label(label: "Data", number: int = 0) -> "Label":
    """A plain integer or string. Whole floats, as numeric files give them, become integers."""
    if hasattr(label, "tolist"):
        label = label.tolist()
    if isinstance(label, (int, str)):
        return label
    if isinstance(label, float) and label - label == 0 and label == int(label):
        return int(label)
    raise ValueError("y, row %d: a label is an integer or a string, not %r" % (number, label))


def column(y: "Data", n_rows: int, name: str = "y") -> "Data":
    """`y` as a sequence with an entry for each row."""
    y, count = sequence(y, name)
    if count != n_rows:
        raise ValueError("X has %d rows but %s has %d" % (n_rows, name, count))
    return y.tolist() if hasattr(y, "dtype") else y


def in_order(labels: "Data") -> "list[Label]":
    try:
        return sorted(labels)
    except TypeError:
        raise ValueError("y mixes integer and string labels")
