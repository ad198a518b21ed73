"""The State of a neighbour model that learns online. Its rows come and go, so it has no index."""

from tinyml.core.buffers import copy, packed, zeros
from tinyml.matrix import checked_bytes
from tinyml.models.neighbors import NeighborsModel
from tinyml.base.online import OnlineState

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.generator import Generator
    from tinyml.core.hints import Row
    from tinyml.models.stage import Stage
    from tinyml.solvers.neighbors.row_store import RowStore
    from tinyml.base.online import Change, Target
    from tinyml.base.state import State


class StoreState(OnlineState):
    """The `store` decides which slot a row takes, and the `model` holds the rows themselves."""

    store: "RowStore"

    def __init__(
        self, stages: "Sequence[Stage]", room: int, generator: "Generator", store: "RowStore"
    ) -> None:
        OnlineState.__init__(self, stages, room, generator, store)
        self.model = self.stage(NeighborsModel)
        self.model.totals = zeros("d", room)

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

    def add(self, row: "Row", target: "Target", at_random: bool) -> None:
        """Take in a row. In a full store it displaces a random one, or else the oldest."""
        c, n_classes = (target, self.model.n_outputs) if isinstance(target, int) else (0, 1)
        generator = self.generator if at_random else None
        self.store.add(c, n_classes, generator, lambda slot: self.put(slot, row, target))

    def put(self, slot: int, row: "Row", target: "Target") -> None:
        """Write a row into a slot. The store itself keeps its class."""
        model = self.model
        model.search.put(slot, checked_bytes(row, 0) if model.search.typecode == "b" else row)
        if not isinstance(target, int):
            copy(model.targets, slot * len(target), packed("f", target), 0, len(target))
        model.n_rows = max(model.n_rows, slot + 1)

    def admission(self, c: int) -> "Change":
        renumber, n_classes = self.store.admission(c), self.model.n_outputs + 1

        def change() -> None:
            renumber()
            self.model.n_outputs = n_classes

        return change

    def dismissal(self, c: int) -> "Change":
        model, search = self.model, self.model.search
        free = self.store.dismissal(c, lambda to, slot: search.put(to, search.row(slot)))
        n_classes = model.n_outputs - 1

        def change() -> None:
            free()
            model.n_outputs, model.n_rows = n_classes, self.store.count

        return change
