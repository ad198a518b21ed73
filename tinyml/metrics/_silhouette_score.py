"""The score of a clustering (Rousseeuw, 1987)."""

from tinyml.core.buffers import numbered
from tinyml.core.checks import column
from tinyml.core.generator import Generator
from tinyml.core.labels import checked_label, class_sizes
from tinyml.core.params import check_limit, check_seed, check_that, is_function
from tinyml.base.inputs import as_matrix, as_objects
from tinyml.neighbors._nearest_neighbors import NearestNeighbors
from tinyml.neighbors._searches import METRICS, search_over

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from tinyml.core.hints import Column, Label, Pairwise, Table


def silhouette_score(
    X: "Table",
    labels: "Column",
    *,
    metric: "str | Pairwise" = "euclidean",
    sample_size: "int | None" = None,
    random_state: "int | None" = None,
    n_jobs: "int | None" = None,
) -> float:
    """The mean over rows of (b - a) / max(a, b), which is from -1 to 1.

    a is the row's mean distance to the rest of its cluster, and b that to the nearest other
    cluster. A row that is alone in its cluster scores 0. `metric` is a neighbour model's for
    numbers, a function of two rows, or "precomputed" if X holds the distances.

    It takes n^2 distances, and keeps none. `sample_size` scores only so many rows, drawn at random.
    """
    check_limit("sample_size", sample_size, 1)
    check_seed(random_state)
    n, distances = _distances(X, metric)
    names = [checked_label(label, i) for i, label in enumerate(column(labels, n, "labels"))]
    rows: Sequence[int] = range(n)
    if sample_size is not None:
        order = numbered(n)
        Generator(random_state).shuffle(order, n)
        rows = order[:sample_size]
    number: dict[Label, int] = {}
    clusters = [number.setdefault(names[i], len(number)) for i in rows]
    if not 2 <= len(number) < len(rows):
        raise ValueError(
            "a silhouette needs at least 2 clusters, and more rows than clusters; labels has %d "
            "in %d rows" % (len(number), len(rows))
        )
    sizes, total = class_sizes(clusters, len(number)), 0.0
    for i, own in zip(rows, clusters):
        sums = [0.0] * len(sizes)
        for j, cluster, apart in zip(rows, clusters, distances(i, rows)):
            if j != i:
                sums[cluster] += apart
        if sizes[own] > 1:
            a = sums[own] / (sizes[own] - 1)
            b = min([sums[c] / size for c, size in enumerate(sizes) if c != own])
            total += (b - a) / (max(a, b) or 1)
    return total / len(rows)


def _distances(
    X: "Table", metric: "str | Pairwise"
) -> "tuple[int, Callable[[int, Sequence[int]], Iterable[float]]]":
    """The number of rows, and a function that gives the distances from one of them to several."""
    check_that(is_function(metric), "metric", metric, "a function", "precomputed", *sorted(METRICS))
    if not isinstance(metric, str):
        objects, function = as_objects(X), metric
        return len(objects), lambda i, rows: [function(objects[i], objects[j]) for j in rows]
    if metric != "precomputed":  # it measures distances as the neighbours do
        _, X, _ = NearestNeighbors(metric=metric)._seen_from(X, None)
    table = as_matrix(X)
    n = table.n_rows
    if metric != "precomputed":
        search = search_over(table, metric, 2)
        return n, lambda i, rows: search.distances(search.row(i), rows)
    if table.n_features != n or any(abs(table.data[i * n + i]) > 1e-5 for i in range(n)):
        raise ValueError("precomputed distances must be square, with 0 on the diagonal")
    return n, lambda i, rows: [table.data[i * n + j] for j in rows]
