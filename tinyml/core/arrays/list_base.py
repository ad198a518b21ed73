"""What an Array inherits: a list that knows its `shape`, `ndim`, `size` and `T`."""

from tinyml.core.arrays.shapes import size_of
from tinyml.core.platform import IN_MONTY, ON_BOARD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from tinyml.core.arrays.shapes import Shape
    from tinyml.core.hints import Label


class _InPlaceOfList:
    """Monty has no subclasses of list, no `__len__` and no `__getattr__`."""

    def __init__(self, entries: "Iterable[object]") -> None:
        self.entries = list(entries)
        self.n_rows = len(self.entries)
        self.shape: Shape = (self.n_rows,) + getattr((self.entries or [0])[0], "shape", ())
        self.ndim, self.size = len(self.shape), size_of(self.shape)

    def __iter__(self) -> "Iterator[object]":
        return iter(self.entries)

    def __repr__(self) -> str:
        return repr(self.entries)

    def index(self, value: object) -> int:
        return self.entries.index(value)


class _NoName:
    """The name under which MicroPython looks for `*=` and its like, which is empty and hashes to 0.

    If it finds nothing there, the list's own `*=` repeats the rows. A method that declines sends
    it on to the Array's `*`.
    """

    def __hash__(self) -> int:
        return 0

    def __eq__(self, name: object) -> bool:
        return isinstance(name, str) and not len(name)


def _measure(rows: "Label", name: str) -> object:
    """Each is found when asked for, since a list can grow."""
    if name == "T":
        return rows.transpose()
    if name not in ("shape", "ndim", "size"):
        raise AttributeError("a result has no %r, as it is a list and not NumPy's array" % name)
    shape = []
    while isinstance(rows, list):
        shape.append(len(rows))
        rows = next(iter(rows)) if shape[-1] else None
    return tuple(shape) if name == "shape" else len(shape) if name == "ndim" else size_of(shape)


if TYPE_CHECKING:

    class ListBase:
        shape: Shape
        ndim: int
        size: int
        T: Label

        def __init__(self, entries: Iterable[Label]) -> None: ...
        def __iter__(self) -> Iterator[Label]: ...

elif IN_MONTY:
    ListBase = _InPlaceOfList
else:
    _members = {"__getattr__": _measure}
    if ON_BOARD:
        _members[_NoName()] = lambda self, other: NotImplemented
    ListBase = type("ListBase", (list,), _members)
