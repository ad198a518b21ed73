"""`Dataset`: rows of numbers and their targets, ready for a model."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace

from tinyml.core.buffers import zeros
from tinyml.core.hints import Callback, Label, T
from tinyml.matrix import Matrix
from tinyml.models.picture import Picture
from tinyml.models.stage import Stream
from tinyml.base.families.streams import StreamFeatures
from tinyml.host.data.columns.encoding import Gaps
from tinyml.host.data.columns.values import Key
from tinyml.host.data.recipe import Recipe
from tinyml.host.data.recordings.extraction import features_of
from tinyml.host.data.recordings.feature_names import names_after
from tinyml.host.data.recordings.feature_sets import FeatureSet
from tinyml.host.data.recordings.samples import Cuts
from tinyml.host.data.table import TextTable


@dataclass
class Dataset:
    """X, y, `groups` and `files` have an entry for each row; or with `cuts`, for each span.

    `y` and `groups` are empty if the table has none, and `files` if a single one was named.
    """

    X: Matrix
    y: list[Label]
    recipe: Recipe
    notes: list[str]
    regression: bool
    groups: list[Key] = field(default_factory=list)  # such as persons, to validate across
    files: list[str] = field(default_factory=list)
    several: bool = False  # whether a folder or a list was named
    gaps: list[Gaps] = field(default_factory=list)  # in a table; a recording's are held
    cuts: Cuts | None = None
    stream: Stream | None = None  # what made X from the cuts
    sensor_step: StreamFeatures | None = None  # in training, the step that has that stream
    feature_set: FeatureSet | None = None  # likewise
    copies: Matrix | None = None  # the features of altered copies of the spans, once they are made
    picture: Picture | None = None  # if the rows are pictures, the stage that takes them

    def through(self, stream: Stream, progress: Callback | None = None) -> "Dataset":
        """The same spans, with this stream's features as X."""
        assert self.cuts
        X = features_of(stream, self.cuts, progress)
        return replace(self, X=X, stream=stream, copies=None)

    def only(self, rows: Sequence[int]) -> "Dataset":
        """These rows; or these spans, before they have features. Its gaps stay filled."""

        def of(entries: list[T]) -> list[T]:
            return [entries[i] for i in rows] if entries else []

        part = replace(self, y=of(self.y), groups=of(self.groups), files=of(self.files), gaps=[])
        if self.cuts:
            part.cuts = replace(self.cuts, spans=of(self.cuts.spans))
        else:
            part.X = take(self.X, rows)
        return part

    def filled_from(self, train: Sequence[int]) -> Matrix:
        """X as it would be if only these rows had been there to fill its gaps."""
        if not self.gaps:
            return self.X
        X = deepcopy(self.X)
        for gaps in self.gaps:
            gaps.refill(X.data, X.n_features, train)
        return X

    def feature_names(self) -> list[str]:
        """The name of each column of X."""
        return names_after(self.stream, self.recipe.features(), self.recipe.rate)

    def things(self) -> str:
        """What a report calls the rows of X."""
        return self.cuts.things() if self.cuts else "pictures" if self.picture else "rows"

    def describe(self) -> str:
        """Its size, in words."""
        rows = f"{len(self.X):,} {self.things()}"
        if self.cuts:
            rows += f" of {len(self.cuts.samples):,} samples"
        if self.files and not self.picture:
            rows += f" from {len(set(self.files)):,} files"
        return f"{rows}, {self.X.n_features:,} features"


def take(X: Matrix, rows: Sequence[int]) -> Matrix:
    """A copy of these rows."""
    values, width = zeros(X.typecode, 0), X.n_features
    for i in rows:
        values.extend(X.data[i * width : (i + 1) * width])
    return Matrix(len(rows), width, X.typecode, values)


def dataset_of(
    table: TextTable, X: Matrix, y: list[Label], recipe: Recipe, regression: bool
) -> Dataset:
    """The table's rows, once encoded. It shares the table's notes."""
    files = [origin.path for origin in table.origins] if table.several else []
    return Dataset(X, y, recipe, table.notes, regression, files=files, several=table.several)
