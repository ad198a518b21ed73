"""Labels, which are integers or strings, and the class numbers that stand for them in a fit."""

from math import isfinite

from tinyml.core.buffers import tidy, zeros
from tinyml.core.checks import column
from tinyml.core.params import check_positive

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from tinyml.core.hints import ClassWeight, Ints, Label

MAX_CLASSES = 1024


def checked_label(label: "Label", number: int = 0) -> "Label":
    """A plain integer or string. Whole floats, as numeric files give them, become integers."""
    if hasattr(label, "tolist"):
        label = label.tolist()
    if isinstance(label, (int, str)):
        return label
    if isinstance(label, (float, bool)) and isfinite(label) and label == int(label):
        return int(label)  # on MicroPython, a bool is no int
    raise ValueError("y, row %d: a label is an integer or a string, not %r" % (number, label))


def in_order(labels: "Iterable[Label]") -> "list[Label]":
    try:
        return sorted(labels)
    except TypeError:
        raise ValueError("y mixes integer and string labels")


def encode(y: object, n_rows: int) -> "tuple[list[Label], Ints]":
    """The sorted classes, and each row's class number: its label's position among them."""
    labels = column(y, n_rows)
    distinct = {checked_label(label, i) for i, label in enumerate(labels)}
    tidy()
    classes = in_order(distinct)
    if len(classes) < 2:
        raise ValueError("y has only one class, %r: a classifier needs two" % classes[0])
    if len(classes) > MAX_CLASSES:
        raise ValueError("y has %d classes; the limit is %d" % (len(classes), MAX_CLASSES))
    ids = zeros("B" if len(classes) < 256 else "H", n_rows)
    position = {label: c for c, label in enumerate(classes)}
    for i, label in enumerate(labels):
        ids[i] = position[checked_label(label)]
    tidy()
    return classes, ids


def class_sizes(ids: "Iterable[int]", n_classes: int) -> "list[int]":
    sizes = [0] * n_classes
    for c in ids:
        sizes[c] += 1
    return sizes


def class_weights(setting: "ClassWeight", classes: "list[Label]", ids: "Ints") -> "list[float]":
    """The weight of each class under the parameter `class_weight`."""
    if setting == "balanced":
        return [len(ids) / (len(classes) * size) for size in class_sizes(ids, len(classes))]
    weights = setting if isinstance(setting, dict) else {}
    for label in weights:
        if label not in classes:
            raise ValueError("class_weight names %r, which is not in y" % (label,))
        check_positive("class_weight", weights[label])
    return [float(weights.get(label, 1.0)) for label in classes]


def outputs_for(n_classes: int) -> int:
    """A model has a score for each class; but under three classes, a single one."""
    return n_classes if n_classes > 2 else 1


def sign_for(output: int, n_outputs: int, c: int) -> float:
    """The textbook's y: +1 if this output stands for class c, and else -1.

    Output m stands for class m. A single output stands for class 1, against class 0.
    """
    own = output if n_outputs > 1 else 1
    return 1.0 if c == own else -1.0
