"""Lists of lists as NumPy sees them: a shape, and the values in one flat run, row after row."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import TypeAlias

    from tinyml.core.hints import Label

    Shape: TypeAlias = tuple[int, ...]
    Reduction: TypeAlias = Callable[[list[Label]], Label]


def size_of(shape: "Sequence[int]") -> int:
    size = 1
    for length in shape:
        size *= length
    return size


def flattened(nested: "Label") -> "tuple[list[Label], Shape]":
    """The values and the shape. A lone value has the shape ()."""
    values, shape = [nested], []
    while values and isinstance(values[0], (list, tuple, range)):
        shape.append(len(values[0]))
        if any(len(row) != shape[-1] for row in values):
            raise ValueError("the rows have different lengths")
        values = [value for row in values for value in row]
    return values, tuple(shape)


def folded(values: "list[Label]", shape: "Sequence[int]") -> "Label":
    """The inverse of `flattened`."""
    for axis in range(len(shape) - 1, -1, -1):
        length = shape[axis]
        values = [values[i * length : (i + 1) * length] for i in range(size_of(shape[:axis]))]
    return values[0]


def common_shape(first: "Shape", second: "Shape") -> "Shape | None":
    """That to which both can be stretched, if any. Shapes line up at their ends."""
    shape, extra = [], len(second) - len(first)
    for a, b in zip((1,) * extra + first, (1,) * -extra + second):
        if a != b and 1 not in (a, b):
            return None
        shape.append(b if a == 1 else a)
    return tuple(shape)


def stretched(values: "list[Label]", shape: "Shape", target: "Shape") -> "list[Label]":
    """The values, repeated along each axis that the shape lacks, or on which it has only one."""
    if common_shape(shape, target) != target:
        raise ValueError("the shape %r does not fit %r" % (shape, target))
    shape = (1,) * (len(target) - len(shape)) + shape
    for axis in range(len(target)):
        if shape[axis] != target[axis]:
            run, longer = size_of(shape[axis + 1 :]), []
            for at in range(0, len(values), run or 1):
                longer += values[at : at + run] * target[axis]
            values = longer
    return values


def reduced(nested: "Label", function: "Reduction", axis: "int | None", keepdims: bool) -> "Label":
    """The function of each line along the axis, or of all the values."""
    values, shape = flattened(nested)
    if axis is None:
        return folded([function(values)], (1,) * len(shape) if keepdims else ())
    if not -len(shape) <= axis < len(shape):
        raise ValueError("the shape %r has no axis %d" % (shape, axis))
    axis %= len(shape)
    step, span = size_of(shape[axis + 1 :]), size_of(shape[axis:])
    answers = []
    for block in range(size_of(shape[:axis])):
        for j in range(step):
            line = range(block * span + j, (block + 1) * span, step)
            answers.append(function([values[at] for at in line]))
    return folded(answers, shape[:axis] + ((1,) if keepdims else ()) + shape[axis + 1 :])
