"""From a file to a dataset for a model that exists, by that model's recipe."""

from enum import Enum, auto

from tinyml.core.hints import Label
from tinyml.models.predictor import Predictor
from tinyml.models.window import Window
from tinyml.host.data.cells import folded
from tinyml.host.data.columns import has_percents, read_keys, read_labels, read_numbers, read_words
from tinyml.host.data.dataset import Dataset, WindowShape
from tinyml.host.data.decorations import find_decoration, note_decorations, strip_decoration
from tinyml.host.data.encoding import NumericColumn
from tinyml.host.data.placeholders import blank_declared, note_suspects
from tinyml.host.data.reading import DataFile, read_table
from tinyml.host.data.recipe import Recipe, recipe_of
from tinyml.host.data.sparse import LABEL_COLUMN
from tinyml.host.data.table import Table


class Targets(Enum):
    """What a command does with a file's true labels or values."""

    IGNORED = auto()
    OPTIONAL = auto()
    REQUIRED = auto()


def rows_for_model(
    fitted: Predictor, file: DataFile, target_name: str | None, targets: Targets
) -> Dataset:
    """The rows of a file, as a model takes them. `target_name` overrules the recipe's."""
    recipe = recipe_of(fitted)
    table = read_table(file, [*recipe.names(), target_name or ""], recipe.decimal_mark)
    target = _find_target(table, recipe, target_name)
    if targets is Targets.REQUIRED and target is None:
        wanted = f"the column {recipe.target!r}" if recipe.target else "a column of labels"
        raise ValueError(f"{table.source} lacks {wanted}; name it with --target")
    places = recipe.locate(table, target)

    regression = not fitted._head
    inputs = [(j, column) for j, column in zip(places, recipe.columns) if j is not None]
    used = {j: column.name for j, column in inputs}
    numeric = {j: column.name for j, column in inputs if isinstance(column, NumericColumn)}
    if targets is not Targets.IGNORED and target is not None:
        used[target] = recipe.target or table.names[target]
        if regression or used[target] in recipe.decorations:
            numeric[target] = used[target]
    missing = [*recipe.missing, *file.missing]
    blank_declared(table, missing, used)
    _read_as_in_training(table, recipe, numeric)
    blank_declared(table, missing, numeric)  # now that they are bare

    y: list[Label] = []
    if targets is not Targets.IGNORED and target is not None:
        if regression:
            y = read_numbers(table, target)
        else:
            y = _read_classes(table, target, fitted.classes_)
        table.keep_rows([label is not None for label in y], f"with no {table.names[target]!r}")
        y = [label for label in y if label is not None]

    X = recipe.encode(table, places)
    note_suspects(table, numeric)
    data = Dataset(X, y, recipe, table.notes, len(table.rows), regression)
    window = fitted._window
    if isinstance(window, Window):
        series = [j for j in map(table.find, recipe.series) if j is not None]
        if recipe.series and not series:
            table.notes.append(f"there is no {recipe.series[0]!r} column, so this is one recording")
        data.series = read_keys(table, series)
        data.cut(WindowShape(window.n_inputs, window.length, window.step))
    return data


def _read_as_in_training(table: Table, recipe: Recipe, numeric: dict[int, str]) -> None:
    """Bare the numbers of these columns, which training knew by these names."""
    unexpected = {}
    for j, name in numeric.items():
        if name in recipe.decorations:
            strip_decoration(table, j, recipe.decorations[name])
        elif decoration := find_decoration(table, j):
            strip_decoration(table, j, decoration)
            unexpected[name] = decoration
        if has_percents(table, j) != (name in recipe.percents):
            where = "in training but not here" if name in recipe.percents else "here"
            table.notes.append(
                f"{name!r} has % signs {where}; 12% is read as 12, not 0.12, so check its scale"
            )
    note_decorations(table, unexpected)


def _find_target(table: Table, recipe: Recipe, name: str | None) -> int | None:
    if table.sparse:
        return table.place(LABEL_COLUMN)
    if name:
        return table.place(name)
    if table.has_header:
        return table.find(recipe.target) if recipe.target else None
    if recipe.layout and recipe.layout.width == len(table.names):
        return recipe.layout.target
    return None


def _read_classes(table: Table, j: int, classes: list[Label]) -> list[Label]:
    """The column's labels, spelled as the model spells them."""
    if not isinstance(classes[0], str):
        return read_labels(table, j)
    spelling = {folded(label): label for label in classes}
    labels: list[Label] = []
    for cell, word in zip(table.column(j), read_words(table, j)):
        if cell in classes:  # even if it looks missing, as a class named "NA" does
            labels.append(cell)
        elif word is None:
            labels.append(None)
        else:
            labels.append(spelling.get(folded(word), word))
    return labels
