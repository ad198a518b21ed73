"""The State of a neighbour model that learns online. Its rows come and go, so it has no index."""

from tinyml.core.buffers import copy, packed, zeros
from tinyml.core.checks import checked_row
from tinyml.core.progress import Progress
from tinyml.matrix import checked_bytes
from tinyml.models.neighbors import NeighborsModel
from tinyml.solvers.neighbors.reject_distance import usual_reject_distance
from tinyml.base.online import OnlineState

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, Protocol

    from tinyml.core.hints import Row
    from tinyml.ops.search import NeighborSearch
    from tinyml.models.stage import Stage
    from tinyml.solvers.neighbors.row_store import RowStore
    from tinyml.base.online import Change, Owner, Target
    from tinyml.base.state import State

    class Keeper(Owner, Protocol):
        """What a StoreState needs of its estimator."""

        capacity: int | None
        random_state: int | None
        reject_distance: float | str | None
        when_full: str

        def _check_room(self, n_more: int) -> None: ...


REJECT_INTERVAL = 16  # rows, after which reject_distance="auto" is set anew


def storable(search: "NeighborSearch", row: object) -> "Row":
    """The row, checked. What could not be stored is refused before anything changes."""
    if not search.width:
        prepared: Any = search.prepared(row)  # a search over objects takes them as its rows
        stored: Row = prepared
        return stored
    values = checked_row(row, search.width)
    if search.typecode == "b":
        checked_bytes(values, 0)
    return values


class StoreState(OnlineState):
    """The `store` decides which slot a row takes, and the `model` holds the rows themselves."""

    learner: "Keeper"
    store: "RowStore"

    def __init__(self, learner: "Keeper", stages: "Sequence[Stage]", store: "RowStore") -> None:
        k = stages[0].n_outputs
        OnlineState.__init__(self, learner, stages, k, learner.random_state, store)
        self.model = self.stage(NeighborsModel)
        self.model.totals = zeros("d", self.room)

    def suits_params(self) -> bool:
        same_capacity = self.learner.capacity in (None, len(self.store.ids))
        return same_capacity and OnlineState.suits_params(self)

    def take_rows_of(self, other: "State") -> None:
        """Copy them into this one, which is empty and has the room."""
        model, store, old = self.model, self.store, other.stage(NeighborsModel)
        n = old.n_rows
        for i in range(n):
            model.search.put(i, old.search.row(i))
            store.stamps[i] = i
        if old.regresses:
            copy(model.targets, 0, old.targets, 0, n * old.n_outputs)
        else:
            copy(store.ids, 0, old.ids, 0, n)
        model.n_rows = store.count = store.clock = n
        if isinstance(other, StoreState):  # its rows keep their ages
            copy(store.stamps, 0, other.store.stamps, 0, n)
            store.clock = other.store.clock
        model.reject_distance = old.reject_distance

    def checked(self, row: object) -> "Row":
        self.learner._check_room(1)
        return storable(self.model.search, row)

    def learn(self, row: "Row", target: "Target") -> None:
        """Take in a row. In a full store it displaces a random one, or else the oldest."""
        model, store = self.model, self.store
        c, n_classes = (target, model.n_outputs) if isinstance(target, int) else (0, 1)
        generator = self.generator if self.learner.when_full == "random" else None
        store.add(c, n_classes, generator, lambda slot: self.put(slot, row, target))
        due = store.clock < REJECT_INTERVAL or not store.clock % REJECT_INTERVAL
        if due and self.learner.reject_distance == "auto":
            model.reject_distance = usual_reject_distance(model, Progress())

    def put(self, slot: int, row: "Row", target: "Target") -> None:
        """Write a row into a slot. The store itself keeps its class."""
        model = self.model
        model.search.put(slot, checked_bytes(row, 0) if model.search.typecode == "b" else row)
        if not isinstance(target, int):
            copy(model.targets, slot * len(target), packed("f", target), 0, len(target))
        model.n_rows = max(model.n_rows, slot + 1)

    def adding_class(self, c: int) -> "Change":
        renumber, n_classes = self.store.adding_class(c), self.model.n_outputs + 1

        def change() -> None:
            renumber()
            self.model.n_outputs = n_classes

        return change

    def removing_class(self, c: int) -> "Change":
        model, search = self.model, self.model.search
        free = self.store.removing_class(c, lambda to, slot: search.put(to, search.row(slot)))
        n_classes = model.n_outputs - 1

        def change() -> None:
            free()
            model.n_outputs, model.n_rows = n_classes, self.store.count

        return change
