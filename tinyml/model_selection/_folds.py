"""The data of a cross-validation, and a fresh estimator for each of its folds."""

from tinyml.core.checks import plain, sequence
from tinyml.core.delay import delayed
from tinyml.core.progress import Progress
from tinyml.models.recordings import cut
from tinyml.models.stage import Stream
from tinyml.base._clone import clone, is_estimator
from tinyml.base.estimator import CLASSIFIER, Estimator
from tinyml.base.families.streams import StreamFeatures
from tinyml.base.inputs import as_matrix, would_lose_digits
from tinyml.model_selection._rows import in_form_of, indexable, listed, next_seed, part_of, take
from tinyml.model_selection._splitters import (
    GroupKFold,
    GroupsOfEachClass,
    KFold,
    StratifiedKFold,
    apart,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Protocol, TypeAlias

    from tinyml.core.hints import Callback, Column, Label, Table
    from tinyml.matrix import Matrix
    from tinyml.models.examples import Examples
    from tinyml.solvers.augmentation import restraint
    from tinyml.base import own_step

    Split: TypeAlias = tuple[Sequence[int], Sequence[int]]  # the training rows and the test rows

    class Splitter(Protocol):
        def split(self, X: Table, y: Column | None, groups: Column | None) -> Iterable[Split]: ...

    CV: TypeAlias = int | Splitter | Iterable[Split] | None
else:
    restraint = delayed("tinyml.solvers.augmentation.restraint")
    own_step = delayed("tinyml.base.own_step")

USUAL_FOLDS = 5


def check_estimator(estimator: object) -> None:
    if not is_estimator(estimator):
        raise ValueError("the estimator must be an instance with fit, not %r" % (estimator,))


def steps_of(estimator: object) -> "list[Estimator]":
    """The single estimators that it is made of, be it tinyml's or a user's own."""
    return estimator._steps() if isinstance(estimator, Estimator) else [own_step.OwnStep(estimator)]


def _checked_rows(steps: "list[Estimator]", X: "Table") -> "Table":
    """X as numbers, if the steps need those: so an error names the row's own number."""
    if not all(step._IS_NUMERIC for step in steps):
        return X if hasattr(X, "shape") else indexable(X)  # a user's step may count on a DataFrame
    if steps[-1]._takes_objects():
        return indexable(X)
    rows = as_matrix(X)
    return indexable(X) if rows is not X and would_lose_digits(X) else rows


class LearnedFeatures:
    """The features of every example, from a first step that must be fitted.

    Kernels are fitted on each fold's training examples alone. Other features take nothing from the
    examples but their typical length, so they are computed once.
    """

    def __init__(self, step: StreamFeatures, examples: "Examples", progress: Progress) -> None:
        self.step = step
        self.examples = examples
        self.progress = progress
        self.found: list[tuple[Sequence[int], Stream, Matrix]] = []
        self.copies: list[tuple[Sequence[int], Matrix]] = []

    def rows(self, train: "Sequence[int]") -> "Matrix":
        return self._learned_from(train)[1]

    def copy_rows(self, train: "Sequence[int]", n_copies: int) -> "Matrix":
        """Those of the altered copies of a fold's training examples."""
        for chosen, rows in self.copies:
            if chosen is train:
                return rows
        stream, _ = self._learned_from(train)
        rows = self.step._copy_rows(stream, self.examples, train, n_copies, self.progress)
        self.copies.append((train, rows))
        return rows

    def _learned_from(self, train: "Sequence[int]") -> "tuple[Stream, Matrix]":
        step, examples = self.step, self.examples
        for chosen, stream, rows in self.found:
            if chosen is train or not step._has_kernels():
                return stream, rows
        chosen = train if step._has_kernels() else range(len(examples.ends))
        state = step._learned(examples, chosen, self.progress)
        stream, rows = state.stage(Stream), step._rows(state, examples, self.progress)
        self.found.append((chosen, stream, rows))
        return stream, rows


class Folds:
    """Raw samples become features before the folds are dealt, and all candidates share them."""

    def __init__(
        self,
        estimator: Estimator,
        X: "Table",
        y: "Column | None",
        groups: "Column | None",
        cv: "CV",
        progress: "Callback | None" = None,
    ) -> None:
        check_estimator(estimator)
        steps, (_, n) = steps_of(estimator), sequence(X)
        first, final = steps[0], steps[-1]
        self.classifies = classifies = final._ROLE == CLASSIFIER
        if isinstance(first, StreamFeatures):
            _, n = sequence(y, "y")  # X may be interleaved, and is checked against y below
        self.y = None if y is None and not classifies else listed(y, n)
        self.given_y = y
        names = None if groups is None else listed(groups, n, "groups")
        self.learned: LearnedFeatures | None = None
        self.skips_first = False  # whether that step would take rows of features for raw ones
        length = 0  # of the windows, if no groups keep those that overlap together
        if isinstance(first, StreamFeatures):
            first._check_params()
            if first._learns():
                examples = first._examples(X, self.y, classifies, names)
                self.learned = LearnedFeatures(first, examples, Progress(progress))
                self.y, ends, self.skips_first = examples.y, examples.ends, True
                X = [[end] for end in ends]  # a row for each, for the splitter
            else:
                stream = first._stream()
                X, self.y, ends = cut(stream, X, self.y, classifies, names)
                self.skips_first = stream.n_inputs == stream.n_outputs
            names = names and [names[i] for i in ends]
            if hasattr(first, "step") and not names and len(ends) < n:
                length = first.get_params()["length"]
                if getattr(cv, "shuffle", False):  # every test window would lie between others
                    cv = getattr(cv, "n_splits", None)
        self.square = getattr(final, "kernel", "") == "precomputed"
        self.X = _checked_rows(steps, X)
        if cv is None or isinstance(cv, (int, float, str)):
            cv = _usual_splitter(cv, classifies, names)
        splits = cv.split(indexable(X), self._labels(self.y), names) if hasattr(cv, "split") else cv
        self.splits: list[Split] = [(plain(train), plain(test)) for train, test in splits]
        if length and hasattr(cv, "split"):
            self.splits = [(apart(train, test, ends, length), test) for train, test in self.splits]
        if not self.splits:
            raise ValueError("cv has no folds; if it is an iterator, it may have been used up")

    def part(
        self, rows: "Sequence[int]", train: "Sequence[int]"
    ) -> "tuple[Table, list[Label] | None]":
        """X and y of some rows. A precomputed X keeps the columns of the `train` rows."""
        whole = self.learned.rows(train) if self.learned else self.X
        X: Table = part_of(whole, list(rows))
        if self.square:
            X = [take(indexable(row), train) for row in X]
        return X, self._labels(None if self.y is None else [self.y[i] for i in rows])

    def _labels(self, labels: "list[Label] | None") -> "list[Label] | None":
        """In the form that y had, since a user's own estimator, splitter or scorer may get them."""
        return None if labels is None else in_form_of(self.given_y, labels)

    def fitted(
        self, estimator: Estimator, train: "Sequence[int]", progress: "Callback | None"
    ) -> Estimator:
        """A fresh copy of the estimator, fitted on these rows."""
        X, y = self.part(train, train)
        if self.learned and y is not None:
            n_copies = self.learned.step._n_copies(steps_of(estimator)[-1], len(train))
            if n_copies:
                X, y = restraint.with_copies(
                    as_matrix(X), plain(y), self.learned.copy_rows(train, n_copies)
                )
        fresh = clone(estimator)
        if self.skips_first:
            fresh.set_params(steps=fresh.get_params(False)["steps"][1:])
        if isinstance(fresh, Estimator):
            return fresh.fit(X, y, progress=progress)
        fresh.fit(X, y)
        return fresh


def pinned(cv: "CV") -> "CV":
    """An unseeded splitter of ours with a seed, so that it deals the same folds each time."""
    if isinstance(cv, KFold) and cv.shuffle and cv.random_state is None:
        params = cv.get_params()
        params["random_state"] = next_seed()
        return type(cv)(**params)
    return cv


def _usual_splitter(count: "int | None", classifies: bool, groups: "list[Label] | None") -> KFold:
    if groups:
        splitter = GroupsOfEachClass if classifies else GroupKFold
        return splitter(max(2, min(USUAL_FOLDS, len(set(groups)))) if count is None else count)
    count = USUAL_FOLDS if count is None else count
    return StratifiedKFold(count) if classifies else KFold(count)
