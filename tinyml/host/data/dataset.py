"""`Dataset`: rows of numbers and their targets, ready for a model."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import NamedTuple

from tinyml.core.hints import Label
from tinyml.matrix import Matrix
from tinyml.models.recordings import cut
from tinyml.models.window import Window
from tinyml.host.data.columns import Key
from tinyml.host.data.recipe import Recipe
from tinyml.sensors import WindowFeatures


class WindowShape(NamedTuple):
    """A window of `length` samples, taken every `step` samples."""

    n_channels: int
    length: int
    step: int


class Windows(NamedTuple):
    """How recordings were cut."""

    shape: WindowShape
    ends: Sequence[int]  # the number of each window's last sample


class Gaps(NamedTuple):
    """The cells of one column that were missing, and have been filled."""

    features: range  # those that the column became
    is_text: bool
    rows: set[int]

    def refill(self, X: Matrix, known: Sequence[int]) -> None:
        """Fill them from these rows alone: with the mean, or the commonest category."""
        present, width = [i for i in known if i not in self.rows], X.n_features
        fill = [fmean([X.data[i * width + j] for i in present] or [0]) for j in self.features]
        if self.is_text:
            commonest = fill.index(max(fill))
            fill = [float(c == commonest) for c in range(len(fill))]
        for i in self.rows:
            for j, value in zip(self.features, fill):
                X.data[i * width + j] = value


@dataclass
class Dataset:
    """X, y and `groups` have an entry for each row of the table; once cut, for each window.

    `y`, `groups` and `series` are empty if the table has none.
    """

    X: Matrix
    y: list[Label]
    recipe: Recipe
    notes: list[str]
    n_rows: int  # in the table
    regression: bool
    groups: list[Key] = field(default_factory=list)  # such as persons, to validate across
    series: list[Key] = field(default_factory=list)  # each sample's recording
    windows: Windows | None = None
    gaps: list[Gaps] = field(default_factory=list)
    _uncut: "Dataset | None" = None  # the samples, if their gaps may have to be filled again
    _recut: dict[tuple[int, ...], Matrix] = field(default_factory=dict)  # by training windows

    def filled_from(self, train: Sequence[int]) -> Matrix:
        """X as it would be if only these rows, or windows, had been there to fill its gaps."""
        if not self.gaps:
            return self.X
        if self.windows and self._uncut:
            key, (shape, ends) = tuple(train), self.windows
            if key not in self._recut:
                samples = {ends[w] - back for w in train for back in range(shape.length)}
                again = replace(self._uncut, X=self._uncut.filled_from(sorted(samples)))
                again.cut(shape)
                self._recut[key] = again.X
            return self._recut[key]
        X = Matrix(len(self.X), self.X.n_features)
        for row in self.X:
            X.append(row)
        for gaps in self.gaps:
            gaps.refill(X, train)
        return X

    def cut(self, shape: WindowShape) -> None:
        """Take the rows as samples, and put their windows' features in their place."""
        if self.gaps:
            self._uncut = replace(self)
        step = WindowFeatures(shape.n_channels, shape.length, shape.step)  # which checks the shape
        window = step._fitted().stage(Window)
        rows, self.y, ends = cut(
            window, self.X, self.y or None, labelled=not self.regression, series=self.series or None
        )
        self.X = Matrix(len(rows), window.n_outputs)
        for row in rows:
            self.X._append(row)
        self.windows = Windows(shape, ends)
        if self.groups:
            self.groups = [self.groups[end] for end in ends]

    def describe(self) -> str:
        """Its size, in words."""
        if self.windows:
            rows = f"{len(self.X):,} windows of {self.n_rows:,} samples"
        else:
            rows = f"{self.n_rows:,} rows"
        return f"{rows}, {self.X.n_features:,} features"
