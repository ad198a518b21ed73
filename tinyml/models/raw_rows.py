"""Rows that are not yet numbers: dicts by column name, and whatever an encoding takes."""

from tinyml.core.checks import checked_row, exact_row
from tinyml.core.delay import delayed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Protocol

    from tinyml.core import frames
    from tinyml.core.hints import Scores, Table, Values
    from tinyml.models import encoding, recipe
    from tinyml.models.stage import Stage, Transform

    class Owner(Protocol):
        """What this file needs of a Predictor."""

        recipe_json: bytes
        column_names: Sequence[str]
        _row_encoder: recipe.RowEncoder | None
        stages: Sequence[Stage]
        transforms: list[Transform]

else:
    frames = delayed("tinyml.core.frames")
    encoding = delayed("tinyml.models.encoding")
    recipe = delayed("tinyml.models.recipe")

NAN = float("nan")


def from_names(owner: "Owner", row: "dict[str, object]", number: int) -> "Sequence[object]":
    """A dict as the row of numbers that the first stage takes."""
    if owner.recipe_json:
        if not owner._row_encoder:
            owner._row_encoder, _ = recipe.read_recipe(owner.recipe_json)
        return owner._row_encoder.encode(row, number)
    if owner.column_names:
        return recipe.by_name(owner.column_names, row, number)
    raise ValueError(
        "row %d must be a sequence of numbers, not a dict: this model has no column names, or "
        "too many for a board" % number
    )


def samples(owner: "Owner", X: "Table") -> "Table":
    """A recording whose samples are dicts, as numbers."""
    return [from_names(owner, x, i) if isinstance(x, dict) else x for i, x in enumerate(X)]


def features(owner: "Owner", row: object, number: int) -> "Values":
    """The row after all transforms, of which the first are encodings. Those may leave text."""
    encodings = [stage for stage in owner.transforms if isinstance(stage, encoding.Encoding)]
    for stage in encodings[:-1]:
        row = stage.encode(row, number, False)
    is_last = encodings[-1] is owner.stages[-1]
    cells = encodings[-1].encode(row, number, not is_last)
    if is_last:
        table_row: Scores = [NAN if cell is None else cell for cell in cells]
        return table_row
    rest = owner.transforms[len(encodings) :]
    check = exact_row if rest and rest[0].takes_all_digits else checked_row
    values: Values = check(cells, len(cells), number)
    for transform in rest:
        values = transform.apply(values)
    return values


def rows_of(X: "Table", by_name: object) -> "Table":
    """A data frame as rows that keep each column's type: dicts, if it has names and `by_name`."""
    if hasattr(X, "itertuples"):
        rows = list(X.itertuples(index=False, name=None))
    elif hasattr(X, "iter_rows"):
        rows = list(X.iter_rows())
    elif hasattr(X, "columns"):  # a part of one, from `train_test_split`
        rows = list(X)
    else:
        return X
    names = frames.names_of(X) if by_name else ()
    return [dict(zip(names, row)) for row in rows] if names else rows
