"""Questions about a row's neighbours that go beyond one prediction."""

from tinyml.core.checks import is_numpy
from tinyml.core.delay import delayed
from tinyml.core.params import check_integer
from tinyml.ops.search import Nearest
from tinyml.models.neighbors import NeighborsModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from tinyml.core.arrays import results
    from tinyml.core.hints import Label, Row, Table
    from tinyml.base.state import State
else:
    results = delayed("tinyml.core.arrays.results")


class Neighborhoods:
    """For each row of X, or else each stored row, its neighbours' `distances` and `numbers`.

    `n_ranked` counts the distances that LSH computed.
    """

    def __init__(self, state: "State", X: "Table | None") -> None:
        self.state, self.X = state, X
        self.model = state.stage(NeighborsModel)
        self.distances: list[list[float]] = []
        self.numbers: list[list[int]] = []
        self.n_ranked = 0

    def find_nearest(self, k: int) -> None:
        """The k nearest, nearest first."""
        own = self.X is None
        check_integer("n_neighbors", k, 1, self.model.n_rows - own)
        nearest = Nearest(int(k) + own)  # a stored row finds itself too

        def add(row: "Row") -> None:
            found = self.model.find(row, nearest)
            self.n_ranked += getattr(self.model.index, "ranked", 0)
            pairs = [(found.distances[r], found.rows[r]) for r in range(found.count)]
            self._add(pairs, int(k))

        self._for_each_row(add)

    def find_within(self, radius: float, by_distance: bool) -> None:
        """All within the radius: nearest first, or else in the order of their numbers."""

        def add(row: "Row") -> None:
            within = _Within()
            self.model.find(row, within, radius)
            found = within.found
            self._add(sorted(found) if by_distance else sorted(found, key=lambda pair: pair[1]))

        self._for_each_row(add)

    def as_tables(self, with_distances: bool) -> "Label":
        """The public result, where each row has as many neighbours."""
        if len({len(own) for own in self.numbers}) > 1:  # LSH may find too few
            return self.as_lists(with_distances)
        numbers = self._result(self.numbers)
        return (self._result(self.distances), numbers) if with_distances else numbers

    def as_lists(self, with_distances: bool) -> "Label":
        """The public result, as a list with an array for each row."""
        numbers = [self._result(own) for own in self.numbers]
        if not with_distances:
            return numbers
        return [self._result(own) for own in self.distances], numbers

    def _result(self, values: object) -> object:
        in_numpy = self.state.in_numpy if self.X is None else is_numpy(self.X)
        return results.converted(values, in_numpy)

    def _for_each_row(self, add: "Callable[[Row], None]") -> None:
        if self.X is None:
            for i in range(self.model.n_rows):
                add(self.model.search.row(i))
        else:
            self.state.predictor.for_each_row(self.X, add)

    def _add(self, pairs: "list[tuple[float, int]]", most: "int | None" = None) -> None:
        """The next row's neighbours, of which it is not one itself."""
        itself = len(self.numbers) if self.X is None else -1
        others = [pair for pair in pairs if pair[1] != itself][:most]
        self.distances.append([distance for distance, _ in others])
        self.numbers.append([i for _, i in others])


class _Within(Nearest):
    """Keeps every row that is offered within the bound. It ranks none, so its k is 0."""

    def __init__(self) -> None:
        Nearest.__init__(self, 0)
        self.found: list[tuple[float, int]] = []

    def offer(self, numbers: "Iterable[int]", apart: "Iterable[float]") -> None:
        self.found += [pair for pair in zip(apart, numbers) if pair[0] <= self.bound]


def answers_by_k(state: "State", features: "Row", ks: "list[int]") -> "list[Label]":
    """The answer for each of these smaller n_neighbors, from a single search."""
    model, head = state.stage(NeighborsModel), state.predictor.head
    nearest, answers = model.find(features, model.nearest), []
    for k in ks:
        totals = model.vote(min(k, nearest.count), nearest)
        answers.append(head.label(model, totals) if head else list(totals[: model.n_outputs]))
    return answers
