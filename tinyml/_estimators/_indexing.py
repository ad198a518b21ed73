"""A neighbour model's fit: choosing its index, sizing its buffers, and taking in its rows."""

from tinyml._estimators._stocking import empty, metric_of, room_like, stages_for
from tinyml.core import zeros
from tinyml.core.distances import COSINE, HAMMING
from tinyml.core.storage import copy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Layout


def index_for(learner: "Data", n: int, d: int) -> int:
    """As the model numbers them. A k-d tree pays once there are 32 rows for each orthant."""
    algorithm, metric = learner.algorithm, metric_of(learner)
    prunable = metric not in (-1, HAMMING, COSINE)
    if (algorithm == "kd_tree" and not prunable) or (algorithm == "lsh" and metric < 0):
        raise ValueError("algorithm %r cannot use the metric %r" % (algorithm, learner.metric))
    if algorithm == "lsh":
        sampled = metric == HAMMING if learner.hashing == "auto" else learner.hashing[0] == "c"
        return 3 if sampled else 2
    enough = n >= 32 << (1 if learner.metric == "equal" else min(d, 24))
    return int(algorithm == "kd_tree" or (algorithm == "auto" and prunable and d > 0 and enough))


def plan(learner: "Data", search: "Data", sizes: "list[int]", reals: "Data") -> None:
    """Put the index's recipe at the end of a model's sizes, and its bin width among its reals."""
    index = index_for(learner, sizes[2], sizes[0])
    if index == 1:
        sizes[8:10] = [1, int(learner.leaf_size)]
    elif index:
        from tinyml.indexes.lsh_tuning import tune

        count, reals[2] = tune(
            search, sizes[2], sizes[3], index, learner.n_tables, learner.bin_width
        )
        recipe = index, learner.n_tables, learner.n_hashes or count, learner.random_state or 0
        sizes[8:] = [int(size) for size in recipe]


def layout(learner: "Data", n: int, d: int, k: int, online: bool) -> "Layout":
    regresses, count = learner._ROLE == "regressor", learner.n_neighbors
    shapes = [("i", count), ("d", count), ("d", k)]
    if online or learner.capacity:
        n = learner.capacity or max(256, 2 * n)
        return shapes + [("f", n * d), ("H", n), ("i", n), ("f", n * k * regresses)]
    shapes.append(("H", 0 if regresses else n))  # a regressor keeps y's own buffer
    index = index_for(learner, n, d)
    if index == 1:
        from tinyml.indexes.kd_tree import kd_layout

        shapes += kd_layout(n, learner.leaf_size)
    elif index:
        from tinyml.indexes.lsh import lsh_layout

        shapes += lsh_layout(n, d, index, learner.n_tables, learner.n_hashes or 12)
    return shapes


def train(learner: "Data", job: "Data") -> "Data":
    X, y, (n, _, k), classes = job.X, job.y, job.shape, getattr(job, "classes", None)
    regresses, job.support = classes is None, None
    if not learner.capacity:
        if learner.n_neighbors > n:
            raise ValueError("n_neighbors is %d, but X has %d rows" % (learner.n_neighbors, n))
        targets = y.data if regresses else zeros("H", n)
        for i in range(0 if regresses else n):
            targets[i] = y[i]
        stages = stages_for(learner, X, targets, (n, k, classes), job)
    else:
        if learner.capacity < (n if learner.when_full == "error" else 1 if regresses else k):
            raise ValueError(
                "capacity is %d, too small for these rows or classes" % learner.capacity
            )
        rows = room_like(X, learner.capacity)
        stages, job.support = empty(learner, rows, learner.capacity, k, classes)
        model, store = stages[0], job.support.store

        def put(slot: int, i: int) -> None:
            model.search.put(slot, model.search.checked(X[i]) if isinstance(X, list) else X._row(i))
            if regresses:
                copy(model.arrays[1], slot * k, y.data, i * k, k)

        store.fill(zeros("B", n) if regresses else y, 1 if regresses else k, put)
        model.sizes[2] = store.counters[0]
    job.tick()
    if learner.reject_distance == "auto":
        stages[0].settle_reach(job.tick)
    return stages
