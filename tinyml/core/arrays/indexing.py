"""NumPy's subscripts, such as `[mask]`, `[:, j]` and `[rows, columns]`, on lists of lists."""

from tinyml.core.arrays.shapes import flattened
from tinyml.core.checks import plain
from tinyml.core.platform import IN_MONTY, ON_BOARD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.arrays.shapes import Shape
    from tinyml.core.hints import Label

WHOLE = ":"  # stands for that slice, which MicroPython cannot make outside a subscript


def entry(row: "Label", i: int) -> "Label":
    """The `row[i]` of a list, which an Array overrides."""
    if IN_MONTY:
        return row.entries[i]
    if not ON_BOARD:
        return list.__getitem__(row, i)
    place = i + len(row) if i < 0 else i  # MicroPython hides that method from a subclass
    value = row.pop(i)
    row.insert(place, value)
    return value


def set_entry(row: "Label", i: int, value: object) -> None:
    """The `row[i] = value` of a list, for an i of 0 or more."""
    if IN_MONTY:
        row.entries[i] = value
    elif ON_BOARD:
        row.pop(i)
        row.insert(i, value)
    else:
        list.__setitem__(row, i, value)


def cells(
    table: object, shape: "Shape", key: object, to_values: bool
) -> "tuple[list[tuple[Label, int]], Shape]":
    """Each entry that the key picks, as its list and its place in that; and the shape they make.

    If the key leaves axes out, the entries are whole rows; or with `to_values`, all their values.
    """
    paths, picked = _paths(shape, key, len(shape) if to_values else 1)
    found = []
    for path in paths:
        row = table
        for i in path[:-1]:
            row = entry(row, i)
        found.append((row, path[-1]))
    return found, picked


def _paths(shape: "Shape", key: object, depth: int) -> "tuple[list[Shape], Shape]":
    """For each entry picked, its position on each axis that the key names, and at least `depth`."""
    paths: list[Shape] = [()]
    picked: Shape = ()
    axis, listed = 0, None
    parts = list(key) if isinstance(key, tuple) else [key]
    while parts or axis < depth:
        part = plain(parts.pop(0)) if parts else WHOLE
        if part is None:
            picked += (1,)
            continue
        if axis >= len(shape):
            if shape == (0,):  # no rows, and so any number of columns
                return [], shape
            raise IndexError("too many indices for the shape %r" % (shape,))
        steps, own, n_axes = _steps(shape[axis:], part)
        axis += n_axes
        is_list = bool(own) and not (part is WHOLE or isinstance(part, slice))
        if not is_list or listed is None:
            paths = [path + step for path in paths for step in steps]
            picked += own
            listed = own if is_list else listed
        elif picked == listed == own:  # a second list pairs off with the first
            paths = [path + step for path, step in zip(paths, steps)]
        else:
            raise IndexError("two lists of indices must come first, and be equally long")
    return paths, picked


def _steps(shape: "Shape", part: "Label") -> "tuple[list[Shape], Shape, int]":
    """What one part of a key picks on the first axes; the shape of that; and how many axes."""
    n = shape[0]
    if part is WHOLE or isinstance(part, slice):
        run = range(n)[part] if isinstance(part, slice) else range(n)
        return [(i,) for i in run], (len(run),), 1
    places, own = flattened(part)
    places = [plain(i) for i in places]
    if places and isinstance(places[0], bool):
        if not own or own != shape[: len(own)]:
            raise IndexError("a mask of shape %r does not fit %r" % (own, shape))
        every: list[Shape] = [()]
        for length in own:
            every = [path + (i,) for path in every for i in range(length)]
        steps = [path for path, is_set in zip(every, places) if is_set]
        return steps, (len(steps),), len(own)
    for i in places:
        if not (isinstance(i, int) and -n <= i < n):
            raise IndexError("%r is no index for an axis of %d" % (i, n))
    return [(i % n,) for i in places], own, 1
