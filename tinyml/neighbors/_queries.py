"""Questions about a row's neighbours that go beyond one prediction."""

from tinyml.core.params import check_integer
from tinyml.ops.search import Nearest
from tinyml.models.neighbors import NeighborsModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Label, Row, Table
    from tinyml.base.state import State


class Neighborhoods:
    """For each row of X, or else each stored row, its k nearest: their distances and numbers.

    `n_ranked` counts the distances that LSH computed.
    """

    def __init__(self, state: "State", X: "Table | None", k: int) -> None:
        self.model = state.stage(NeighborsModel)
        self.own = X is None
        check_integer("n_neighbors", k, 1, self.model.n_rows - self.own)
        self.k = int(k)
        self.nearest = Nearest(self.k + self.own)  # a stored row finds itself too
        self.distances: list[list[float]] = []
        self.numbers: list[list[int]] = []
        self.n_ranked = 0
        if X is None:
            for i in range(self.model.n_rows):
                self._add(self.model.search.row(i))
        else:
            state.predictor.for_each_row(X, self._add)

    def _add(self, row: "Row") -> None:
        nearest = self.model.find(row, self.nearest)
        self.n_ranked += getattr(self.model.index, "ranked", 0)
        itself = len(self.numbers) if self.own else -1
        ranks = [r for r in range(nearest.count) if nearest.rows[r] != itself][: self.k]
        self.distances.append([nearest.distances[r] for r in ranks])
        self.numbers.append([nearest.rows[r] for r in ranks])


def answers_by_k(state: "State", features: "Row", ks: "list[int]") -> "list[Label]":
    """The answer for each of these smaller n_neighbors, from a single search."""
    model, head = state.stage(NeighborsModel), state.predictor.head
    nearest, answers = model.find(features, model.nearest), []
    for k in ks:
        totals = model.vote(min(k, nearest.count), nearest)
        answers.append(head.label(model, totals) if head else list(totals[: model.n_outputs]))
    return answers
