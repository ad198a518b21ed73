"""Ways to deal rows into folds."""

from tinyml.core.checks import sequence
from tinyml.core.delay import delayed
from tinyml.core.params import check_integer, check_limit
from tinyml.base.parameters import Parameters
from tinyml.model_selection._rows import by_label, listed, seeded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.arrays import Array, results
    from tinyml.core.hints import Column, Table

    Splits = list[tuple[list[int], list[int]]]
else:
    results = delayed("tinyml.core.arrays.results")


class KFold(Parameters):
    """Folds of consecutive rows.

    n_splits      the number of folds
    shuffle       whether to shuffle the rows first
    random_state  the seed for that
    """

    _PARAMS: "tuple[str, ...]" = ("n_splits", "shuffle", "random_state")

    def __init__(
        self, n_splits: int = 5, *, shuffle: bool = False, random_state: "int | None" = None
    ) -> None:
        self.n_splits = n_splits
        self.shuffle = shuffle
        self.random_state = random_state

    def split(
        self, X: "Table", y: "Column | None" = None, groups: "Column | None" = None
    ) -> "list[tuple[Array[int], Array[int]]]":
        """For each fold, the numbers of the training rows and of the test rows."""
        splits = self._splits(X, y, groups)
        return [(results.result(train, X), results.result(test, X)) for train, test in splits]

    def _splits(self, X: "Table", y: "Column | None", groups: "Column | None") -> "Splits":
        _, n = sequence(X)
        order, fold_of = list(range(n)), [0] * n
        if self.shuffle:
            seeded(self.random_state).shuffle(order, n)
        folds = self._deal(order, y, groups)
        for fold, rows in enumerate(folds):
            for i in rows:
                fold_of[i] = fold
        splits = []
        for fold in range(len(folds)):
            train = [i for i in range(n) if fold_of[i] != fold]
            splits.append((train, [i for i in range(n) if fold_of[i] == fold]))
        return splits

    def get_n_splits(
        self, X: "Table | None" = None, y: "Column | None" = None, groups: "Column | None" = None
    ) -> int:
        """The number of folds."""
        return self.n_splits

    def _deal(
        self, order: "list[int]", y: "Column | None", groups: "Column | None"
    ) -> "list[list[int]]":
        """Each fold's rows."""
        return _runs([order], self._count(len(order), "rows"))

    def _count(self, most: int, things: str) -> int:
        check_integer("n_splits", self.n_splits, 2)
        if self.n_splits > most:
            raise ValueError("cannot make %d folds from %d %s" % (self.n_splits, most, things))
        return int(self.n_splits)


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
        return _runs(classes, self._count(largest, "rows of a class"))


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


class GroupsOfEachClass(GroupKFold):
    """GroupKFold's folds, unless one of them would take all the groups of a class.

    Then the groups are dealt class by class, the rarest first, each to the fold that has the
    fewest of that class. It stands behind a number of folds, since GroupKFold must not look at y.
    """

    def _deal(
        self, order: "list[int]", y: "Column | None", groups: "Column | None"
    ) -> "list[list[int]]":
        folds = GroupKFold._deal(self, order, y, groups)
        labels, names = listed(y, len(order)), listed(groups, len(order), "groups")
        members = {names[rows[0]]: rows for rows in by_label(names, order)}
        classes = [by_label(names, rows) for rows in by_label(labels, order)]  # each by its groups
        fold_of = {names[i]: fold for fold, rows in enumerate(folds) for i in rows}
        spans = [{fold_of[names[rows[0]]] for rows in parts} for parts in classes if parts[1:]]
        if all(len(span) > 1 for span in spans):
            return folds
        folds, fold_of = [[] for _ in folds], {}
        for _, c in sorted([(len(parts), c) for c, parts in enumerate(classes)]):
            own = [names[rows[0]] for rows in classes[c]]
            taken = [fold_of[name] for name in own if name in fold_of]
            for name in own:
                if name not in fold_of:
                    fold = min([(taken.count(f), len(rows), f) for f, rows in enumerate(folds)])[2]
                    folds[fold].extend(members[name])
                    fold_of[name] = fold
                    taken.append(fold)
        return folds


class LeaveOneOut(KFold):
    """A fold for each row. It has no parameters."""

    _PARAMS = ()

    def __init__(self) -> None:
        KFold.__init__(self, 2)

    def get_n_splits(
        self, X: "Table | None" = None, y: "Column | None" = None, groups: "Column | None" = None
    ) -> int:
        """The number of rows."""
        return sequence(X)[1]

    def _deal(
        self, order: "list[int]", y: "Column | None", groups: "Column | None"
    ) -> "list[list[int]]":
        self._count(len(order), "rows")
        return [[i] for i in order]


class LeaveOneGroupOut(KFold):
    """A fold for each group, in their sorted order. It has no parameters."""

    _PARAMS = ()

    def __init__(self) -> None:
        KFold.__init__(self, 2)

    def get_n_splits(
        self, X: "Table | None" = None, y: "Column | None" = None, groups: "Column | None" = None
    ) -> int:
        """The number of different groups."""
        names, _ = sequence(groups, "groups")
        return len(set(names))

    def _deal(
        self, order: "list[int]", y: "Column | None", groups: "Column | None"
    ) -> "list[list[int]]":
        names = listed(groups, len(order), "groups")
        members = by_label(names, order)
        self._count(len(members), "groups")
        return sorted(members, key=lambda rows: names[rows[0]])


def apart(
    train: "Sequence[int]", test: "Sequence[int]", times: "Sequence[int]", length: int
) -> "list[int]":
    """The training windows that share no sample with a test window. Each has a time in `times`."""
    tested, at, kept = sorted([times[i] for i in test]), 0, []
    for time, i in sorted([(times[i], i) for i in train]):
        while at < len(tested) and tested[at] <= time - length:
            at += 1
        if at == len(tested) or tested[at] >= time + length:
            kept.append(i)
    return sorted(kept)


class TimeSeriesSplit(KFold):
    """Each fold tests a run of rows, and trains only on earlier ones. The last run ends the rows.

    n_splits        the number of folds
    max_train_size  the most training rows, which are the latest; None for all
    test_size       the rows in a run; None is n // (n_splits + 1)
    gap             the rows left out between the training rows and the run
    """

    _PARAMS = ("n_splits", "max_train_size", "test_size", "gap")

    def __init__(
        self,
        n_splits: int = 5,
        *,
        max_train_size: "int | None" = None,
        test_size: "int | None" = None,
        gap: int = 0,
    ) -> None:
        KFold.__init__(self, n_splits)
        self.max_train_size = max_train_size
        self.test_size = test_size
        self.gap = gap

    def _splits(self, X: "Table", y: "Column | None", groups: "Column | None") -> "Splits":
        _, n = sequence(X)
        count = self._count(n, "rows")
        check_limit("max_train_size", self.max_train_size, 1)
        check_limit("test_size", self.test_size, 1)
        check_integer("gap", self.gap, 0)
        size = self.test_size or max(1, n // (count + 1))
        first = n - count * size
        if first <= self.gap:
            raise ValueError(
                "%d rows leave none to train on, with n_splits=%d, test_size=%d and gap=%d"
                % (n, count, size, self.gap)
            )
        splits = []
        for start in range(first, n, size):
            end = start - self.gap
            train = range(max(0, end - (self.max_train_size or end)), end)
            splits.append((list(train), list(range(start, start + size))))
        return splits
