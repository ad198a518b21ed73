"""Making a nearest-neighbour model: its metric, its index, and the buffers for its rows."""

from tinyml.core import INFINITY, packed, zeros
from tinyml.core.distances import COSINE, HAMMING, METRICS, MINKOWSKI
from tinyml.core.storage import copy
from tinyml.matrix import Matrix
from tinyml.models import SHARES, Head
from tinyml.models.neighbors import NeighborsModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Layout

SYNONYMS = {"l2": "euclidean", "l1": "manhattan", "cityblock": "manhattan", "equal": "chebyshev"}


def _metric(learner: "Data") -> int:
    """-1 for a metric on objects."""
    name = learner.metric if isinstance(learner.metric, str) else ""
    if name == "minkowski":
        return {2: 0, 1: 1, INFINITY: 2}.get(learner.p, MINKOWSKI)
    name = SYNONYMS.get(name, name)
    return METRICS.index(name) if name in METRICS else -1


def _index(learner: "Data", metric: int, n: int, d: int) -> int:
    """As the model numbers them. A k-d tree pays once there are 32 rows for each orthant."""
    algorithm, prunable = learner.algorithm, metric not in (-1, HAMMING, COSINE)
    if (algorithm == "kd_tree" and not prunable) or (algorithm == "lsh" and metric < 0):
        raise ValueError("algorithm %r cannot use the metric %r" % (algorithm, learner.metric))
    if learner.capacity or algorithm == "brute":  # rows that come and go have no index
        return 0
    if algorithm == "lsh":
        by_coordinates = (
            metric == HAMMING if learner.hashing == "auto" else learner.hashing[0] == "c"
        )
        return 3 if by_coordinates else 2
    exact = learner.metric == "equal"
    return int(algorithm == "kd_tree" or (prunable and n >= 32 << (1 if exact else min(d, 24))))


def layout(learner: "Data", n: int, d: int, k: int, online: bool) -> "Layout":
    regresses, count = learner._ROLE == "regressor", learner.n_neighbors
    shapes = [("i", count), ("d", count), ("d", k)]
    if online or learner.capacity:
        n = learner.capacity or max(256, 2 * n)
        return shapes + [("f", n * d), ("H", n), ("i", n), ("f", n * k * regresses)]
    shapes.append(("H", 0 if regresses else n))  # a regressor keeps y's own buffer
    index = _index(learner, _metric(learner), n, d)
    if index == 1:
        from tinyml.indexes.kd_tree import kd_layout

        shapes += kd_layout(n, learner.leaf_size)
    elif index:
        from tinyml.indexes.lsh import lsh_layout

        shapes += lsh_layout(n, d, index, learner.n_tables, learner.n_hashes or 12)
    return shapes


def _stages(learner: "Data", X: "Data", targets: "Data", shape: "Data", job: "Data") -> "Data":
    """`X` is a Matrix or a list of objects. `shape` is the rows in use, outputs, and classes."""
    n, m, classes = shape
    metric, regresses = _metric(learner), int(learner._ROLE == "regressor")
    reject = learner.reject_distance
    reals = packed("f", [min(learner.p, 1e30), -1 if reject in (None, "auto") else reject, 1])
    sizes = [0, m, n, int(learner.n_neighbors), max(metric, 0), int(learner.weights == "distance")]
    sizes += [regresses, 0, 0, 0, 0, 0]
    if isinstance(X, list):
        from tinyml.models.object_search import ObjectNeighborsModel

        _index(learner, -1, n, 0)
        model: Data = ObjectNeighborsModel(sizes, [X, targets, reals], _function(learner.metric))
    else:
        from tinyml.ops.search import search_of

        d, typecode = X.n_features, "b" if X.typecode == "b" else "f"
        data = packed("f", X.data) if X.typecode == "d" else X.data
        search, index = (
            search_of(data, typecode, d, metric, reals[0]),
            _index(learner, metric, n, d),
        )
        sizes[0], sizes[7] = d, int(typecode == "b")
        if job and index == 1:
            sizes[8:10] = [1, int(learner.leaf_size)]
        elif job and index:
            from tinyml.indexes.lsh_tuning import tune

            count, reals[2] = tune(search, n, sizes[3], index, learner.n_tables, learner.bin_width)
            recipe = index, learner.n_tables, learner.n_hashes or count, learner.random_state or 0
            sizes[8:] = [int(size) for size in recipe]
        model = NeighborsModel(sizes, [data, targets, reals], search, job and job.tick)
    return [model] if regresses else [model, Head(classes, SHARES, 0, 1.0, learner.unknown_label)]


def _function(metric: "Data") -> "Data":
    if metric in ("edit", "words"):
        from tinyml import structured

        return structured._METRICS[metric]
    return (None, None) if metric == "equal" else (None, metric)


def _room_like(X: "Data", capacity: int) -> "Data":
    if isinstance(X, list):
        return [None] * capacity
    return Matrix(capacity, X.n_features, "b" if X.typecode == "b" else "f")


def _empty(learner: "Data", rows: "Data", capacity: int, k: int, classes: "Data") -> "Data":
    """The stages of a model that will keep its rows in `rows`, and what learning needs besides."""
    from tinyml._estimators.online import Live
    from tinyml.solvers.store import Store

    regresses = learner._ROLE == "regressor"
    live = Live(k if regresses else max(k, learner.max_classes), learner.random_state)
    live.store = Store(zeros("H", capacity))
    targets = zeros("f", capacity * k) if regresses else live.store.ids
    stages = _stages(learner, rows, targets, (0, k, classes), None)
    stages[0].totals = zeros("d", live.room)
    return stages, live


def train(learner: "Data", job: "Data") -> "Data":
    X, y, (n, _, k), classes = job.X, job.y, job.shape, getattr(job, "classes", None)
    regresses, job.support = classes is None, None
    if not learner.capacity:
        if learner.n_neighbors > n:
            raise ValueError("n_neighbors is %d, but X has %d rows" % (learner.n_neighbors, n))
        targets = y.data if regresses else zeros("H", n)
        for i in range(0 if regresses else n):
            targets[i] = y[i]
        stages = _stages(learner, X, targets, (n, k, classes), job)
    else:
        if learner.capacity < (n if learner.when_full == "error" else 1 if regresses else k):
            raise ValueError(
                "capacity is %d, too small for these rows or classes" % learner.capacity
            )
        rows = _room_like(X, learner.capacity)
        stages, job.support = _empty(learner, rows, learner.capacity, k, classes)
        model, store = stages[0], job.support.store

        def put(slot: int, i: int) -> None:
            model.search.put(slot, model.search.checked(X[i]) if isinstance(X, list) else X._row(i))
            if regresses:
                copy(model.arrays[1], slot * k, y.data, i * k, k)

        store.fill(zeros("B", n) if regresses else y, 1 if regresses else k, put)
        model.sizes[2] = store.counters[0]
    job.tick()
    if learner.reject_distance == "auto":
        from tinyml.solvers.reach import reach

        stages[0].arrays[2][1] = reach(stages[0], job.tick)
    return stages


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
        rows = _room_like(X, capacity)
    stages, live = _empty(learner, rows, capacity, k, getattr(learner, "classes_", None))
    if old:
        model = stages[0]
        for i in range(n):
            live.store.stamps[i] = i
            model.search.put(i, old.search.row(i))
        copy(model.arrays[1], 0, old.arrays[1], 0, n * k if old.sizes[6] else n)
        model.sizes[2], model.arrays[2][1], live.store.counters = n, old.arrays[2][1], [n, n]
    adopt(learner, stages)
    learner._live = live
