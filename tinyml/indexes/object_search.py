"""Stands in for search.py where the rows are strings, graphs or other objects."""

from tinyml.core.buffers import FLOAT_MAX
from tinyml.core.checks import plain
from tinyml.core.params import check_real
from tinyml.ops.search import NeighborSearch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from tinyml.core.hints import Pairwise
    from tinyml.ops.search import Nearest


class ObjectSearch(NeighborSearch):
    """Objects under a user's `distance`. `prepare` turns an object into what that takes."""

    def __init__(
        self,
        items: "list[object]",
        distance: "Pairwise",
        prepare: "Callable[[Any], object] | None" = None,
    ) -> None:
        NeighborSearch.__init__(self, [], "f", 0, 0, 2.0)
        self.distance = distance
        self.prepare = prepare
        self.items = [None if item is None else self.prepared(item) for item in items]

    def prepared(self, row: object) -> object:
        return self.prepare(row) if self.prepare else row

    def row(self, i: int) -> "Any":
        return self.items[i]

    def put(self, i: int, row: object) -> None:
        self.items[i] = self.prepared(row)

    def scan(self, query: object, count: int, nearest: "Nearest") -> None:
        query = self.prepared(query)
        apart = [self.distance(query, self.items[i]) for i in range(count)]
        for distance in apart:
            check_real("the metric's value", distance, 0.0, FLOAT_MAX)
        nearest.offer(range(count), map(float, apart))


class KeySearch(NeighborSearch):
    """Finds only the first equal object, through a dict."""

    def __init__(self, items: "list[object]") -> None:
        NeighborSearch.__init__(self, [], "f", 0, 0, 2.0)
        self.first: dict[object, int] = {}
        for i, item in enumerate(items):
            self.first.setdefault(_key(item), i)

    def scan(self, query: object, count: int, nearest: "Nearest") -> None:
        key = _key(query)
        if key in self.first:
            nearest.offer([self.first[key]], [0.0])


def _key(item: object) -> object:
    item = plain(item)
    if isinstance(item, list):
        item = tuple(item)
    try:
        hash(item)
    except TypeError:
        raise ValueError("%r cannot be a key: it is not hashable" % (item,))
    return item
