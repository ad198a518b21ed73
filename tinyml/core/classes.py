"""The class numbers that stand for labels during a fit."""

from tinyml.core import zeros
from tinyml.core.labels import MAX_CLASSES, checked_label, column, in_order

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Ints, Label


def encode(y: "Data", n_rows: int) -> "tuple[list[Label], Ints]":
    """The sorted classes, and each row's position among them."""
    y = column(y, n_rows)
    classes = in_order({checked_label(label, i) for i, label in enumerate(y)})
    if len(classes) < 2:
        raise ValueError("y has only one class, %r: a classifier needs two" % classes[0])
    if len(classes) > MAX_CLASSES:
        raise ValueError("y has %d classes; the limit is %d" % (len(classes), MAX_CLASSES))
    ids = zeros("BH"[len(classes) > 255], n_rows)
    position = {label: c for c, label in enumerate(classes)}
    for i, label in enumerate(y):
        ids[i] = position[checked_label(label)]
    return classes, ids


def class_sizes(ids: "Ints", n_classes: int) -> "list[int]":
    sizes = [0] * n_classes
    for c in ids:
        sizes[c] += 1
    return sizes


def class_weights(setting: "Data", classes: "list[Label]", ids: "Ints") -> "list[float]":
    """The weight of each class under the parameter `class_weight`."""
    if setting == "balanced":
        return [len(ids) / (len(classes) * size) for size in class_sizes(ids, len(classes))]
    if not setting:
        return [1.0] * len(classes)
    from tinyml.core.params import positive

    for label in setting:
        if label not in classes:
            raise ValueError("class_weight names %r, which is not in y" % (label,))
    return [positive("class_weight", setting.get(label, 1.0)) for label in classes]
