"""Folds for rows in the order of time."""

from tinyml.core.checks import sequence
from tinyml.core.params import check_integer, check_limit
from tinyml.model_selection._splitters import KFold

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Column, Table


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

    def split(
        self, X: "Table", y: "Column | None" = None, groups: "Column | None" = None
    ) -> "list[tuple[list[int], list[int]]]":
        """For each fold, the numbers of the training rows and of the test rows."""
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
