"""LSH's settings, from a sample of near pairs: a row and its k-th neighbour."""

from math import sqrt

from tinyml.core.distances import COSINE, HAMMING
from tinyml.core.progress import Progress
from tinyml.ops.search import Nearest
from tinyml.indexes.lsh import LSH
from tinyml.indexes.recipe import BY_PROJECTIONS, IndexRecipe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.ops.search import NeighborSearch

SAMPLE = 24
FAR = 16  # times the median gap. Such a pair has a glitch, and would put all rows in one bin.
MISSED = 0.05  # the share of near pairs that may collide in no table


def _bin_width(search: "NeighborSearch", near: "list[tuple[int, int]]", family: int) -> float:
    """Wide enough that a near pair usually shares a bin. Under Hamming, only equal values do."""
    gaps = []
    for i, j in near:
        x, z = search.row(i), search.row(j)
        apart = [abs(a - b) for a, b in zip(x, z)]
        if search.metric == COSINE:  # rows are hashed at unit length
            length = sqrt(2.0 * sum(search.distances(x, [j])))
            gaps.append(length if family == BY_PROJECTIONS else length / sqrt(len(x)))
        elif family == BY_PROJECTIONS:
            gaps.append(sqrt(sum([gap * gap for gap in apart])))
        elif search.metric == HAMMING:
            gaps += [gap / 4 for gap in apart if gap]
        else:
            gaps.append(sum(apart) / len(apart))
    if not sum(gaps):
        return 1.0
    usual = sorted(gaps)[len(gaps) // 2]
    gaps = [gap for gap in gaps if gap <= FAR * usual or not usual]
    return 4.0 * (min(gaps) if search.metric == HAMMING else sum(gaps) / len(gaps))


def tune(
    search: "NeighborSearch", n: int, k: int, family: int, n_tables: int, bin_width: "float | None"
) -> "tuple[int, float]":
    """The most hashes a table, up to 32, that still find near pairs; and the bins' width."""
    nearest, near = Nearest(min(k + 1, n)), []
    for i in range(0, n, 1 + n // SAMPLE):
        nearest.clear()
        search.scan(search.row(i), n, nearest)
        near.append((i, nearest.rows[nearest.count - 1]))
    bin_width = bin_width or min(max(_bin_width(search, near, family), 1e-30), 1e30)
    rates = []  # how often one hash agrees on each near pair
    recipe = IndexRecipe(family, n_tables=1, n_hashes=64, bin_width=bin_width)
    trial = LSH(search, 0, recipe, Progress())
    for i, j in near:
        both = zip(trial.bins(search.row(i)), trial.bins(search.row(j)))
        rates.append(sum([a == b for a, b in both]) / 64)
    n_hashes = 1
    while n_hashes < 32:
        missed = sum([(1.0 - rate ** (n_hashes + 1)) ** n_tables for rate in rates])
        if missed > 2 * MISSED * len(rates):  # the nearer k - 1 are missed less often
            break
        n_hashes += 1
    return n_hashes, bin_width
