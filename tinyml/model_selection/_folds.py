"""The data of a cross-validation, and a fresh estimator for each of its folds."""

from tinyml.core.checks import sequence
from tinyml.core.platform import warn
from tinyml.models.recordings import cut
from tinyml.models.stage import Stream
from tinyml.base.estimator import CLASSIFIER, WINDOW, Estimator
from tinyml.base.inputs import as_matrix
from tinyml.model_selection._rows import indexable, listed, take
from tinyml.model_selection._splitters import GroupKFold, GroupsOfEachClass, KFold, StratifiedKFold

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Protocol, TypeAlias, TypeVar

    from tinyml.core.hints import Callback, Column, Label, Table
    from tinyml.base.estimator import Learner

    E = TypeVar("E", bound=Estimator)
    Split: TypeAlias = tuple[Sequence[int], Sequence[int]]  # the training rows and the test rows

    class Splitter(Protocol):
        def split(self, X: Table, y: Column, groups: Column | None) -> Iterable[Split]: ...

    CV: TypeAlias = int | Splitter | Iterable[Split] | None

USUAL_FOLDS = 5


def clone(estimator: "E") -> "E":
    """An unfitted estimator with the same parameters."""
    params = estimator.get_params(False)
    if "steps" in params:
        params["steps"] = [(name, type(s)(**s.get_params())) for name, s in params["steps"]]
    return type(estimator)(**params)


class Folds:
    """Raw samples are cut into windows once, before the folds are dealt."""

    def __init__(
        self,
        estimator: "Learner",
        X: "Table",
        y: "Column | None",
        groups: "Column | None",
        cv: "CV",
    ) -> None:
        if not isinstance(estimator, Estimator):
            raise ValueError("the estimator must be one of tinyml's, not %r" % (estimator,))
        steps, (_, n) = estimator._steps(), sequence(X)
        first, final = steps[0], steps[-1]
        classifies = final._ROLE == CLASSIFIER
        self.y = listed(y, n)
        names = None if groups is None else listed(groups, n, "groups")
        if first._ROLE == WINDOW:
            X, self.y, ends = cut(first._fitted().stage(Stream), X, self.y, classifies, names)
            names = names and [names[i] for i in ends]
            if not names and getattr(cv, "shuffle", False):
                warn("shuffled folds part windows of one recording, so the score is optimistic")
        self.square = getattr(final, "kernel", "") == "precomputed"
        # Checked once, and so that an error names the row's own number.
        self.X = indexable(X) if final._takes_objects() else as_matrix(X)
        if cv is None or isinstance(cv, (int, float, str)):
            cv = _usual_splitter(cv, classifies, names)
        self.splits = list(cv.split(indexable(X), self.y, names) if hasattr(cv, "split") else cv)

    def part(self, rows: "Sequence[int]", train: "Sequence[int]") -> "tuple[Table, list[Label]]":
        """X and y of some rows. A precomputed X keeps the columns of the `train` rows."""
        X: Table = take(self.X, rows)
        if self.square:
            X = [take(indexable(row), train) for row in X]
        return X, [self.y[i] for i in rows]

    def fitted(
        self, estimator: "Learner", train: "Sequence[int]", progress: "Callback | None"
    ) -> "Learner":
        X, y = self.part(train, train)
        return clone(estimator).fit(X, y, progress=progress)


def _usual_splitter(count: "int | None", classifies: bool, groups: "list[Label] | None") -> KFold:
    if groups:
        splitter = GroupsOfEachClass if classifies else GroupKFold
        return splitter(max(2, min(USUAL_FOLDS, len(set(groups)))) if count is None else count)
    count = USUAL_FOLDS if count is None else count
    return StratifiedKFold(count) if classifies else KFold(count)
