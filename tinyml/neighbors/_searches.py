"""From an estimator's `metric` to a search over its rows."""

from tinyml.core.buffers import INFINITY, packed, rounded
from tinyml.core.delay import delayed
from tinyml.core.distances import CHEBYSHEV, COSINE, EUCLIDEAN, HAMMING, MANHATTAN, MINKOWSKI
from tinyml.core.params import check_choice, check_integer, check_real, check_that, is_function
from tinyml.matrix import Matrix
from tinyml.ops.twins import search_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Pairwise
    from tinyml.ops.search import NeighborSearch
    from tinyml.indexes import object_search
    from tinyml.base.inputs import Inputs
    from tinyml import structured
else:
    object_search = delayed("tinyml.indexes.object_search")
    structured = delayed("tinyml.structured")

METRICS = {
    "minkowski": MINKOWSKI,
    "euclidean": EUCLIDEAN,
    "l2": EUCLIDEAN,
    "manhattan": MANHATTAN,
    "cityblock": MANHATTAN,
    "l1": MANHATTAN,
    "chebyshev": CHEBYSHEV,
    "hamming": HAMMING,
    "cosine": COSINE,
}
TEXT_METRICS = ("edit", "words")


def check_search(leaf_size: int, metric: "str | Pairwise", p: float, metric_params: None) -> None:
    check_integer("leaf_size", leaf_size, 1)
    check_real("p", p, 1, INFINITY)
    names = sorted(METRICS) + list(TEXT_METRICS)
    check_that(is_function(metric), "metric", metric, "a function", *names)
    check_choice("metric_params", metric_params, None)


def compares_objects(metric: "str | Pairwise") -> bool:
    return not (isinstance(metric, str) and metric in METRICS)


def metric_number(name: str, p: float) -> int:
    """As distances.py numbers them. Minkowski's three usual powers have loops of their own."""
    if name == "minkowski":
        return {2: EUCLIDEAN, 1: MANHATTAN, INFINITY: CHEBYSHEV}.get(p, MINKOWSKI)
    return METRICS[name]


def search_over(X: "Inputs", metric: "str | Pairwise", p: float) -> "NeighborSearch":
    """A Matrix of floats or bytes is not copied."""
    if isinstance(X, Matrix):
        data = packed("f", X.data) if X.typecode == "d" else X._lend()
        typecode, number = "b" if X.typecode == "b" else "f", metric_number(str(metric), p)
        return search_of(data, typecode, X.n_features, number, rounded(min(p, 1e30)))
    if not isinstance(metric, str):
        return object_search.ObjectSearch(X, metric)
    if metric == "edit":
        return object_search.ObjectSearch(X, structured.edit_distance, structured._symbols)
    return object_search.ObjectSearch(X, structured.word_distance, structured._counted)
