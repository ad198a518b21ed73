"""Random splits into training and test rows, whose test rows may overlap."""

from tinyml.core.checks import sequence
from tinyml.core.params import check_integer
from tinyml.model_selection._rows import seeded
from tinyml.model_selection._splitters import KFold
from tinyml.model_selection._train_test_split import draw_split, split_sizes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Column, Table
    from tinyml.model_selection._splitters import Splits


class ShuffleSplit(KFold):
    """Splits that are each drawn afresh, as `train_test_split` draws one.

    n_splits               how many
    test_size, train_size  a fraction or a number of rows; by default a tenth are for the test
    random_state           the seed
    """

    _PARAMS = ("n_splits", "test_size", "train_size", "random_state")

    def __init__(
        self,
        n_splits: int = 10,
        *,
        test_size: "float | None" = None,
        train_size: "float | None" = None,
        random_state: "int | None" = None,
    ) -> None:
        KFold.__init__(self, n_splits, shuffle=True, random_state=random_state)
        self.test_size = test_size
        self.train_size = train_size

    def _splits(self, X: "Table", y: "Column | None", groups: "Column | None") -> "Splits":
        check_integer("n_splits", self.n_splits, 1)
        (_, n), generator = sequence(X), seeded(self.random_state)
        n_train, n_test = split_sizes(n, self.train_size, self.test_size, 0.1)
        strata = self._strata(y)
        return [draw_split(n, n_train, n_test, strata, generator) for _ in range(self.n_splits)]

    def _strata(self, y: "Column | None") -> "Column | None":
        return None


class StratifiedShuffleSplit(ShuffleSplit):
    """Random splits, both parts of which have about the same share of each class.

    n_splits               how many
    test_size, train_size  a fraction or a number of rows; by default a tenth are for the test
    random_state           the seed
    """

    def _strata(self, y: "Column | None") -> "Column | None":
        sequence(y, "y")  # which refuses None
        return y
