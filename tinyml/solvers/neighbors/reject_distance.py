"""How far a row may be from all stored rows before it is called unknown.

That is the distance within which 90% of a sample of the stored rows find r others. The very
nearest would be too near, since rows often come in near copies, such as overlapping windows. So r
is a sixth of a class, from 3 to 8.
"""

from tinyml.core.buffers import rounded
from tinyml.ops.search import Nearest
from tinyml.models.neighbors import NO_REJECT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.progress import Progress
    from tinyml.models.neighbors import NeighborsModel

SAMPLE = 48
SHARE = 0.9


def usual_reject_distance(model: "NeighborsModel", progress: "Progress") -> float:
    """Nothing is rejected until there are two rows."""
    n = model.n_rows
    if n < 2:
        return NO_REJECT
    per_class = n // model.n_outputs
    r = max(1, min(per_class - 1, 8, max(3, per_class // 6)))
    nearest, gaps = Nearest(r + 1), []  # a row finds itself too
    for i in range(0, n, 1 + n // SAMPLE):
        model.find(model.search.row(i), nearest)
        gaps.append(nearest.distances[nearest.count - 1])
        progress.tick()
    return rounded(min(sorted(gaps)[int(SHARE * len(gaps))], 3e38))
