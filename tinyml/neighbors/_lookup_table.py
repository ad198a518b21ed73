"""The lookup table."""

from tinyml.core.buffers import packed
from tinyml.core.checks import sequence
from tinyml.core.labels import encode
from tinyml.core.params import check_unknown_label
from tinyml.indexes.kd_tree import kd_tree_bytes
from tinyml.indexes.object_search import KeySearch
from tinyml.indexes.recipe import KD_TREE, IndexRecipe
from tinyml.models.head import SHARES, Head
from tinyml.models.neighbors import NeighborsModel
from tinyml.base.estimator import Learner
from tinyml.base.inputs import as_matrix, as_objects
from tinyml.base.state import State
from tinyml.neighbors._searches import search_over

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tinyml.core.arrays import Array
    from tinyml.core.hints import Column, Label, Table
    from tinyml.core.progress import Progress

LEAF_SIZE = 8
TREE_FROM = 64  # rows. An exact match follows one path down, so the width does not matter.


class LookupTable(Learner):
    """The label of the first stored row or key that matches exactly.

    unknown_label  the answer if none does

    It is the nearest neighbour, within a distance of zero.
    """

    _PARAMS = ("unknown_label",)
    reject_distance = 0.0
    classes_: "Array[Label]"

    def __init__(self, unknown_label: "Label" = None) -> None:
        self.unknown_label = unknown_label

    def _check_params(self) -> None:
        check_unknown_label(self.unknown_label)

    def _fitted(self) -> State:
        """An `unknown_label` that is set after the fit takes effect."""
        state = Learner._fitted(self)
        head = state.stage(Head)
        if head.unknown is not self.unknown_label:
            self._check_params()
            head.unknown = self.unknown_label
        return state

    def _takes_floats(self) -> bool:
        return True  # if its keys are numbers; no other column is ever far from 0

    def _takes_objects(self) -> bool:
        return True

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        return 12 + 8 * k + 2 * n + (kd_tree_bytes(n, LEAF_SIZE) if n >= TREE_FROM else 0)

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> State:
        rows, n = sequence(X)
        numeric = n > 0 and _is_numeric(next(iter(rows)))
        search = search_over(as_matrix(X), "chebyshev", 2) if numeric else KeySearch(as_objects(X))
        classes, ids = encode(y, n)
        model = NeighborsModel(
            search,
            n,
            len(classes),
            1,
            False,
            packed("H", iter(ids)),
            reject_distance=self.reject_distance,
        )
        if numeric and n >= TREE_FROM:
            model.build_index(IndexRecipe(KD_TREE, LEAF_SIZE), progress)
        progress.tick()
        return State([model, Head(classes, SHARES, unknown=self.unknown_label)])


def _is_numeric(row: "Any") -> bool:
    """Whether it looks like a row of numbers."""
    try:
        return not isinstance(row, str) and sum(row) is not None
    except TypeError:
        return False
