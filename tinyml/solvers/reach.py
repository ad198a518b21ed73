"""How far a familiar row may lie from the nearest stored one: `reject_distance="auto"`.

For a sample of the stored rows, find the distance to the RANK-th nearest other row. The very
nearest would be too near: rows often come in near copies, such as overlapping windows. The reach
is the distance within which SHARE of the sample find it.
"""

from tinyml.ops.search import Nearest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data

SAMPLE, RANK, SHARE = 48, 5, 0.95


def reach(model: "Data", tick: "Data") -> float:
    """Negative, which rejects nothing, until there are two rows."""
    n = model.sizes[2]
    nearest, gaps = Nearest(min(RANK + 1, max(2, n // model.sizes[1]))), []
    for i in range(0, n if n > 1 else 0, 1 + n // SAMPLE):
        model.find(model.search.row(i), nearest)
        gaps.append(nearest.distances[nearest.count - 1])
        if tick:
            tick()
    return min(sorted(gaps)[int(SHARE * len(gaps))], 3e38) if gaps else -1.0
