"""Listing a row's neighbours."""

from tinyml.core import sequence
from tinyml.core.params import whole
from tinyml.ops.search import Nearest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data


def kneighbors(learner: "Data", X: "Data", k: int) -> "tuple[list[Data], list[Data]]":
    fitted = learner._predictor()
    model, own = fitted._model, X is None
    n = model.sizes[2]
    nearest = Nearest(whole("n_neighbors", k, 1, n - own) + own)
    distances, numbers, learner.n_ranked_ = [], [], 0
    for i, row in enumerate(map(model.search.row, range(n)) if own else sequence(X)[0]):
        if not own:
            row = fitted._features(row, i) if model.sizes[0] else model.search.checked(row)
        model.find(row, nearest)
        learner.n_ranked_ += getattr(model.index, "ranked", 0)
        ranks = [r for r in range(nearest.count) if not own or nearest.rows[r] != i][:k]
        distances.append([nearest.distances[r] for r in ranks])
        numbers.append([nearest.rows[r] for r in ranks])
    return distances, numbers
