"""The neighbour model for strings and other objects."""

from tinyml import structured
from tinyml._estimators._indexing import index_for
from tinyml.models.object_search import ObjectNeighborsModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data


def object_model(learner: "Data", sizes: "list[int]", arrays: "Data") -> ObjectNeighborsModel:
    index_for(learner, sizes[2], 0)  # which refuses an index that it was asked for
    functions: Data = None, None if learner.metric == "equal" else learner.metric
    if learner.metric in ("edit", "words"):
        functions = structured._METRICS[learner.metric]
    return ObjectNeighborsModel(sizes, arrays, functions)
