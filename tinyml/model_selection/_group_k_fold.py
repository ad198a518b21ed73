"""Folds that keep each group whole."""

from tinyml.model_selection._k_fold import KFold
from tinyml.model_selection._rows import by_label, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Column


class GroupKFold(KFold):
    """Folds in which no group is on both sides. The largest go first, each to the smallest fold.

    n_splits      the number of folds
    shuffle       whether groups of one size go in a random order
    random_state  the seed for that
    """

    def _deal(
        self, order: "list[int]", y: "Column | None", groups: "Column | None"
    ) -> "list[list[int]]":
        members = by_label(listed(groups, len(order), "groups"), order)
        folds: list[list[int]] = [[] for _ in range(self._count(len(members), "groups"))]
        for _, g in sorted([(-len(rows), g) for g, rows in enumerate(members)]):
            sizes = [len(rows) for rows in folds]
            folds[sizes.index(min(sizes))].extend(members[g])
        return folds
