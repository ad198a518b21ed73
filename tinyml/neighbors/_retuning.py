"""Giving a fitted neighbour model other settings. Its rows stay, so it needs no new fit."""

from tinyml.core.buffers import rounded
from tinyml.core.progress import Progress, commit
from tinyml.ops.twins import search_of
from tinyml.models.neighbors import NeighborsModel
from tinyml.solvers.neighbors.reject_distance import usual_reject_distance
from tinyml.neighbors._indexing import Choice, recipe_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Label
    from tinyml.base.state import State


def search_anew(model: NeighborsModel, choice: Choice, p: float, seed: "int | None") -> None:
    """Give it the chosen metric; and the chosen index, unless there is no seed for one."""
    old = model.search
    if choice.metric is None or not old.width:
        raise ValueError("the metric has been set anew, and stores rows otherwise: fit it again")
    model.search = search_of(
        old.data, old.typecode, old.width, choice.metric, rounded(min(p, 1e30))
    )
    model.index = None
    if seed is not None:
        model.build_index(recipe_for(choice, model, seed), Progress())


def take_on(
    state: "State", new: NeighborsModel, auto_reject: bool, unknown: "Label", settings: object
) -> None:
    """Have the State's model answer as `new` does, which has the same rows."""
    model, head = state.stage(NeighborsModel), state.predictor.head
    reject_distance = usual_reject_distance(new, Progress()) if auto_reject else new.reject_distance

    def change() -> None:
        model.search, model.index, model.recipe = new.search, new.index, new.recipe
        model.k, model.nearest, model.weighted = new.k, new.nearest, new.weighted
        model.reject_distance = reject_distance
        if head:
            head.unknown = unknown
        state.attributes["settings"] = settings

    commit(change)
