"""Finding all the stored rows within a radius."""

from tinyml.ops.search import Nearest
from tinyml.models.neighbors import NeighborsModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from tinyml.core.hints import Row, Table
    from tinyml.base.state import State


class _Within(Nearest):
    """Keeps every row that is offered within the bound. It ranks none, so its k is 0."""

    def __init__(self) -> None:
        Nearest.__init__(self, 0)
        self.found: list[tuple[float, int]] = []

    def offer(self, numbers: "Iterable[int]", apart: "Iterable[float]") -> None:
        self.found += [pair for pair in zip(apart, numbers) if pair[0] <= self.bound]


class Surroundings:
    """For each row of X, or else each stored row, the distances and numbers of those around it."""

    def __init__(self, state: "State", X: "Table | None", radius: float, by_distance: bool) -> None:
        self.model = state.stage(NeighborsModel)
        self.own = X is None
        self.radius = radius
        self.by_distance = by_distance
        self.distances: list[list[float]] = []
        self.numbers: list[list[int]] = []
        if X is None:
            for i in range(self.model.n_rows):
                self._add(self.model.search.row(i))
        else:
            state.predictor.for_each_row(X, self._add)

    def _add(self, row: "Row") -> None:
        within, itself = _Within(), len(self.numbers) if self.own else -1
        self.model.find(row, within, self.radius)
        found = [(distance, i) for distance, i in within.found if i != itself]
        found = sorted(found) if self.by_distance else sorted(found, key=lambda pair: pair[1])
        self.distances.append([distance for distance, _ in found])
        self.numbers.append([i for _, i in found])
