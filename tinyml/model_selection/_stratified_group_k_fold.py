"""Folds that keep groups whole, and classes in proportion as far as that allows."""

from math import sqrt

from tinyml.core.buffers import numbered
from tinyml.ops.sorting import sort_rows
from tinyml.model_selection._rows import by_label, listed
from tinyml.model_selection._splitters import KFold

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Column, Ints, Label

TIE = 1e-5  # relative: folds whose imbalances are this close are as good as each other


class StratifiedGroupKFold(KFold):
    """Folds in which no group is on both sides, and which have about the same share of each class.

    n_splits      the number of folds
    shuffle       whether groups that are equally lopsided go in a random order, not by name
    random_state  the seed for that

    The groups whose counts of the classes are most lopsided go first. Each goes to the fold in
    which it leaves the least imbalance: the sum over classes of the standard deviation, among the
    folds, of their shares of that class. Ties go to the fold with the fewest rows.
    """

    def __init__(
        self, n_splits: int = 5, shuffle: bool = False, random_state: "int | None" = None
    ) -> None:
        KFold.__init__(self, n_splits, shuffle=shuffle, random_state=random_state)

    def _deal(
        self, order: "list[int]", y: "Column | None", groups: "Column | None"
    ) -> "list[list[int]]":
        labels, names = listed(y, len(order)), listed(groups, len(order), "groups")
        classes, members = by_label(labels, range(len(order))), by_label(names, order)
        self._count(max([0] + [len(rows) for rows in classes]), "rows of a class")
        folds: list[list[int]] = [[] for _ in range(self._count(len(members), "groups"))]
        if not self.shuffle:
            members = [members[g] for g in _ascending([names[rows[0]] for rows in members])]
        place = {labels[rows[0]]: c for c, rows in enumerate(classes)}
        counts = [[0] * len(classes) for _ in members]
        for own, rows in zip(counts, members):
            for i in rows:
                own[place[labels[i]]] += 1
        shares = [Shares(len(rows), len(folds)) for rows in classes]
        for g in _ascending([-_spread(own) for own in counts]):
            fold = _best_fold(shares, counts[g], [len(rows) for rows in folds])
            folds[fold].extend(members[g])
            for share, count in zip(shares, counts[g]):
                share.add(fold, count)
        if not all(folds):
            raise ValueError("these groups leave one of %d folds empty: make fewer" % len(folds))
        return folds


class Shares:
    """How many of one class's `size` rows each fold holds so far."""

    def __init__(self, size: int, n_folds: int) -> None:
        self.size = size
        self.held = [0] * n_folds
        self.spread = 0  # _spread(held), which is an integer, so that ties are exact
        self.total = 0

    def spread_with(self, fold: int, count: int) -> int:
        """What `spread` would be if a fold took `count` more."""
        n = len(self.held)
        return self.spread + count * (n * (2 * self.held[fold] + count) - 2 * self.total - count)

    def add(self, fold: int, count: int) -> None:
        self.spread = self.spread_with(fold, count)
        self.held[fold] += count
        self.total += count


def _best_fold(shares: "list[Shares]", counts: "list[int]", sizes: "list[int]") -> int:
    """That for a group with these counts of the classes. `sizes` are the folds' rows so far."""
    imbalances = [
        sum([sqrt(own.spread_with(fold, count)) / own.size for own, count in zip(shares, counts)])
        for fold in range(len(sizes))
    ]
    bound = min(imbalances) * (1 + TIE)
    return min([(size, fold) for fold, size in enumerate(sizes) if imbalances[fold] <= bound])[1]


def _spread(counts: "list[int]") -> int:
    """The variance of n counts, times n^2."""
    return len(counts) * sum([count * count for count in counts]) - sum(counts) ** 2


def _ascending(keys: "Sequence[Label]") -> "Ints":
    """The positions of the keys from the least up; of equal ones, the earlier first."""
    order = numbered(len(keys))
    try:
        sort_rows(order, 0, len(keys), keys, 0, 1)
    except TypeError:
        raise ValueError("groups must be all numbers or all strings")
    return order
