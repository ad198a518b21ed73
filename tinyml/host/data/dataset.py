"""`Dataset`: rows of numbers and their targets, ready for a model."""

from collections.abc import Sequence
from dataclasses import dataclass, field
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

    def cut(self, shape: WindowShape) -> None:
        """Take the rows as samples, and put their windows' features in their place."""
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
