"""The nearest-neighbour model over any objects. It holds a function, and so has no file."""

from tinyml.core.params import real
from tinyml.models.neighbors import NeighborsModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data
    from tinyml.ops.search import Nearest


class ObjectSearch:
    """Stands in for `Search`. `prepare` turns an object into what `metric` takes.

    With no metric, only equal objects are found, through a dict.
    """

    def __init__(self, items: "list[Data]", prepare: "Data", metric: "Data") -> None:
        self.items, self.prepare, self.metric = items, prepare, metric
        self.first: dict[Data, int] = {}
        for i, item in enumerate(items):
            if item is not None:
                items[i] = self.checked(item)
                if not metric:
                    self.first.setdefault(items[i], i)

    def checked(self, item: "Data") -> "Data":
        if self.metric:
            return self.prepare(item) if self.prepare else item
        item = item.tolist() if hasattr(item, "tolist") else item
        item = tuple(item) if isinstance(item, list) else item
        try:
            hash(item)
        except TypeError:
            raise ValueError("%r cannot be a key: it is not hashable" % (item,))
        return item

    def row(self, i: int) -> "Data":
        return self.items[i]

    def put(self, i: int, item: "Data") -> None:
        self.items[i] = self.checked(item)

    def scan(self, query: "Data", count: int, nearest: "Nearest") -> None:
        query = self.checked(query)
        if self.metric:
            apart = [self.metric(query, self.items[i]) for i in range(count)]
            nearest.offer(range(count), [real("the metric's value", d, 0.0) for d in apart])
        elif query in self.first:
            nearest.offer([self.first[query]], [0.0])


class ObjectNeighborsModel(NeighborsModel):
    kind = 0

    def __init__(self, sizes: "list[int]", arrays: "Data", functions: "Data") -> None:
        search = ObjectSearch(arrays[0], functions[0], functions[1])
        NeighborsModel.__init__(self, sizes, [[]] + arrays[1:], search)
