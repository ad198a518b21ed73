"""Dealing rows into folds. The other splitters differ from this one only in how they deal."""

from tinyml.base.parameters import Parameters
from tinyml.core.checks import sequence
from tinyml.core.params import check_integer
from tinyml.model_selection._rows import seeded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Column, Table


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
    ) -> "list[tuple[list[int], list[int]]]":
        """For each fold, the numbers of the training rows and of the test rows."""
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

    def _deal(
        self, order: "list[int]", y: "Column | None", groups: "Column | None"
    ) -> "list[list[int]]":
        """Each fold's rows."""
        return runs([order], self._count(len(order), "rows"))

    def _count(self, most: int, things: str) -> int:
        check_integer("n_splits", self.n_splits, 2)
        if self.n_splits > most:
            raise ValueError("cannot make %d folds from %d %s" % (self.n_splits, most, things))
        return int(self.n_splits)


def runs(classes: "list[list[int]]", count: int) -> "list[list[int]]":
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
