"""Making a nearest-neighbour model: its metric, and the buffers for its rows."""

from tinyml.core import INFINITY, packed, zeros
from tinyml.matrix import Matrix
from tinyml.models import SHARES, Head
from tinyml.models.neighbors import NeighborsModel
from tinyml.ops.search import search_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data

NAMES = "euclidean l2, manhattan cityblock l1, chebyshev equal, hamming, minkowski, cosine"


def metric_of(learner: "Data") -> int:
    """As distances.py numbers them; -1 for a metric on objects."""
    if learner.metric == "minkowski":
        return {2: 0, 1: 1, INFINITY: 2}.get(learner.p, 4)
    for metric, names in enumerate(NAMES.split(", ")):
        if learner.metric in names.split():
            return metric
    return -1


def stages_for(learner: "Data", X: "Data", targets: "Data", shape: "Data", job: "Data") -> "Data":
    """`X` is a Matrix or a list of objects. `shape` is the rows in use, outputs, and classes."""
    n, m, classes = shape
    metric, regresses = metric_of(learner), int(learner._ROLE == "regressor")
    reject = learner.reject_distance
    reals = packed("f", [min(learner.p, 1e30), -1 if reject in (None, "auto") else reject, 1])
    sizes = [0, m, n, int(learner.n_neighbors), max(metric, 0), int(learner.weights == "distance")]
    sizes += [regresses, 0, 0, 0, 0, 0]
    if isinstance(X, list):
        from tinyml._estimators._objects import object_model

        model: Data = object_model(learner, sizes, [X, targets, reals])
    else:
        d, typecode = X.n_features, "b" if X.typecode == "b" else "f"
        data = packed("f", X.data) if X.typecode == "d" else X.data
        search = search_of(data, typecode, d, metric, reals[0])
        sizes[0], sizes[7] = d, int(typecode == "b")
        if job:  # rows that come and go have no index
            from tinyml._estimators._indexing import plan

            plan(learner, search, sizes, reals)
        model = NeighborsModel(sizes, [data, targets, reals], search, job and job.tick)
    return [model] if regresses else [model, Head(classes, SHARES, 0, 1.0, learner.unknown_label)]


def room_like(X: "Data", capacity: int) -> "Data":
    if isinstance(X, list):
        return [None] * capacity
    return Matrix(capacity, X.n_features, "b" if X.typecode == "b" else "f")


def empty(learner: "Data", rows: "Data", capacity: int, k: int, classes: "Data") -> "Data":
    """The stages of a model that will keep its rows in `rows`, and what learning needs besides."""
    from tinyml._estimators.online import Live
    from tinyml.solvers.store import Store

    regresses = learner._ROLE == "regressor"
    live = Live(k if regresses else max(k, learner.max_classes), learner.random_state)
    live.store = Store(zeros("H", capacity))
    targets = zeros("f", capacity * k) if regresses else live.store.ids
    stages = stages_for(learner, rows, targets, (0, k, classes), None)
    stages[0].totals = zeros("d", live.room)
    return stages, live


def begin(learner: "Data", X: "Data", k: int) -> None:
    """Start from nothing but rows like X's; or move a fitted model's rows to buffers with room."""
    from tinyml._estimators._outcome import adopt

    old = learner._fitted._model if X is None else None
    n = old.sizes[2] if old else 0
    capacity = max(learner.capacity or max(256, 2 * n), n)
    if old:
        X = Matrix(0, old.sizes[0], old.types[0]) if old.sizes[0] else []
    if old and getattr(old, "own", False) and n == capacity:  # just loaded, and full
        rows = Matrix(n, X.n_features, X.typecode, old.arrays[0])
    else:
        rows = room_like(X, capacity)
    stages, live = empty(learner, rows, capacity, k, getattr(learner, "classes_", None))
    if old:
        model = stages[0]
        for i in range(n):
            live.store.stamps[i] = i
            model.search.put(i, old.search.row(i))
        for i in range(n * k if old.sizes[6] else n):
            model.arrays[1][i] = old.arrays[1][i]
        model.sizes[2], model.arrays[2][1], live.store.counters = n, old.arrays[2][1], [n, n]
    adopt(learner, stages)
    learner._live = live
