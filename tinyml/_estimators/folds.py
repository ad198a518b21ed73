"""Ways to deal rows into folds. `split` lists each fold's training rows and test rows."""

from tinyml._estimators.holdout import by_label, indexable, seeded
from tinyml.core import sequence
from tinyml.core.labels import column
from tinyml.core.params import whole

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data


class KFold:
    """`n_splits` runs of consecutive rows, after a shuffle if asked."""

    def __init__(
        self, n_splits: int = 5, *, shuffle: bool = False, random_state: "int | None" = None
    ) -> None:
        self.n_splits, self.shuffle, self.random_state = n_splits, shuffle, random_state

    def split(self, X: "Data", y: "Data" = None, groups: "Data" = None) -> "list[Data]":
        n = sequence(X)[1]
        order, fold_of = list(range(n)), [0] * n
        if self.shuffle:
            seeded(self.random_state).shuffle(order, n)
        folds = self._deal(order, y, groups)
        for fold, rows in enumerate(folds):
            for i in rows:
                fold_of[i] = fold
        return [
            (
                [i for i in range(n) if fold_of[i] != fold],
                [i for i in range(n) if fold_of[i] == fold],
            )
            for fold in range(len(folds))
        ]

    def _count(self, most: int, things: str) -> int:
        count = whole("n_splits", self.n_splits, 2)
        if count > most:
            raise ValueError("cannot make %d folds from %d %s" % (count, most, things))
        return count

    def _deal(self, order: "list[int]", y: "Data", groups: "Data") -> "list[list[int]]":
        return _runs([order], self._count(len(order), "rows"))


def _runs(classes: "list[list[int]]", count: int) -> "list[list[int]]":
    """Cut each class into `count` runs. The longer runs go round the folds in turn."""
    folds: list[list[int]] = [[] for _ in range(count)]
    dealt = 0
    for rows in classes:
        at = 0
        for fold in range(count):
            size = len(rows) // count + ((fold - dealt) % count < len(rows) % count)
            folds[fold] += rows[at : at + size]
            at += size
        dealt += len(rows)
    return folds


class StratifiedKFold(KFold):
    """Every fold has about the same share of each class."""

    def _deal(self, order: "list[int]", y: "Data", groups: "Data") -> "list[list[int]]":
        classes = by_label(indexable(column(y, len(order))), order)
        return _runs(classes, self._count(max([0] + [len(c) for c in classes]), "rows of a class"))


class GroupKFold(KFold):
    """No group is on both sides. The largest groups go first, each to the smallest fold."""

    def _deal(self, order: "list[int]", y: "Data", groups: "Data") -> "list[list[int]]":
        members = by_label(indexable(column(groups, len(order), "groups")), order)
        folds: list[list[int]] = [[] for _ in range(self._count(len(members), "groups"))]
        for _, g in sorted([(-len(rows), g) for g, rows in enumerate(members)]):
            sizes = [len(rows) for rows in folds]
            folds[sizes.index(min(sizes))].extend(members[g])
        return folds


class LeaveOneGroupOut(KFold):
    """A fold for each group, in their sorted order."""

    def __init__(self) -> None:
        KFold.__init__(self, 2)

    def _deal(self, order: "list[int]", y: "Data", groups: "Data") -> "list[list[int]]":
        groups = indexable(column(groups, len(order), "groups"))
        members = by_label(groups, order)
        self._count(len(members), "groups")
        return sorted(members, key=lambda rows: groups[rows[0]])
