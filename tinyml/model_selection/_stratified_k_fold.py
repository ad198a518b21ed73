"""Folds that keep the classes' shares."""

from tinyml.model_selection._k_fold import KFold, runs
from tinyml.model_selection._rows import by_label, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Column


class StratifiedKFold(KFold):
    """Folds that all have about the same share of each class.

    n_splits      the number of folds
    shuffle       whether to shuffle the rows first
    random_state  the seed for that
    """

    def _deal(
        self, order: "list[int]", y: "Column | None", groups: "Column | None"
    ) -> "list[list[int]]":
        classes = by_label(listed(y, len(order)), order)
        largest = max([0] + [len(rows) for rows in classes])
        return runs(classes, self._count(largest, "rows of a class"))
