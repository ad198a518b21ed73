"""From a file to a dataset for a model that exists, by that model's recipe."""

import math
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto

from tinyml.core.hints import Callback, Label
from tinyml.core.spelling import folded, name_key
from tinyml.models.modes import ModesModel
from tinyml.models.picture import Picture
from tinyml.models.predictor import Predictor
from tinyml.models.recipe import NumericColumn
from tinyml.models.stage import Stream
from tinyml.host.data.columns.decorations import find_decoration, note_decorations, strip_decoration
from tinyml.host.data.columns.encoding import encode
from tinyml.host.data.columns.placeholders import blank_declared, note_suspects
from tinyml.host.data.columns.values import (
    has_percents,
    read_keys,
    read_labels,
    read_numbers,
    read_words,
)
from tinyml.host.data.columns.verdicts import NORMAL, OUTLIER, normal_by_words, verdicts
from tinyml.host.data.dataset import Dataset, dataset_of
from tinyml.host.data.formats.reading import DataFile
from tinyml.host.data.formats.sparse import LABEL_COLUMN
from tinyml.host.data.inputs import Expected, Sounds, read_input
from tinyml.host.data.pictures.album import album_of
from tinyml.host.data.pictures.rows import picture_dataset, pixel_rows
from tinyml.host.data.recipe import Recipe, recipe_of
from tinyml.host.data.recordings.cutting import (
    cut_rows,
    cut_sounds,
    has_long_blocks,
    recordings_of,
    require_spans,
)
from tinyml.host.data.recordings.extraction import shape_of
from tinyml.host.data.recordings.file_groups import add_groups
from tinyml.host.data.recordings.file_labels import Content, labels_for_model
from tinyml.host.data.recordings.mending import GARBLED_IN_USE, hold_gaps
from tinyml.host.data.recordings.samples import Recording, count_channels
from tinyml.host.data.table import TextTable
from tinyml.host.text import listed


class Targets(Enum):
    """What a command does with a file's true labels or values."""

    IGNORED = auto()
    OPTIONAL = auto()
    REQUIRED = auto()


def rows_for_model(
    fitted: Predictor,
    file: DataFile,
    target_name: str | None,
    targets: Targets,
    progress: Callback | None = None,
) -> Dataset:
    """The rows of the files, as a model takes them. `target_name` overrules the recipe's."""
    data = read_for_model(fitted, file, target_name, targets)
    return data.through(fitted.stream, progress) if fitted.stream else data


def read_for_model(
    fitted: Predictor, file: DataFile, target_name: str | None, targets: Targets
) -> Dataset:
    """The same, except that windows and events have no features yet."""
    if target_name and file.label_pattern is not None:
        raise ValueError("the labels come from --target or from --label-pattern, not both")
    if fitted.takes_cells:
        raise ValueError("the model has encoders of its own, so load it and predict in Python")
    recipe = recipe_of(fitted)
    if file.one_per_line and not fitted.stream:
        raise ValueError("--one-per-line needs a model that was trained on events or windows")
    aside = [*recipe.aside, target_name] if target_name else recipe.aside
    file = file._replace(is_recording=bool(fitted.stream), aside=aside)
    if isinstance(first := fitted.stages[0], Picture):
        data = _from_pictures(first, fitted, recipe, file, targets)
    elif isinstance(content := read_input(file, _expected(recipe, file, target_name)), Sounds):
        data = _from_sounds(content, fitted, recipe, file, targets)
    else:
        data = _from_table(content, fitted, recipe, file, target_name, targets)
    if targets is Targets.REQUIRED:
        require_spans(data)
        add_groups(data, file, by_folders=False)
    return data


def _expected(recipe: Recipe, file: DataFile, target_name: str | None) -> Expected:
    inputs = {name_key(column.name) for column in recipe.columns}
    by_position = all(name.isdecimal() for name in inputs)
    texts = [column.name for column in recipe.columns if not isinstance(column, NumericColumn)]
    return Expected(
        known=[*recipe.names(), target_name or ""],
        is_spare=lambda name: not by_position and name_key(name) not in inputs,
        may_be_text=[*texts, *recipe.series, recipe.target or "", target_name or ""],
        missing=[*recipe.missing, *file.missing],
        usual_mark=recipe.decimal_mark,
        rate=recipe.rate,
        is_mono=len(recipe.columns) == 1,
    )


def _from_pictures(
    stage: Picture, fitted: Predictor, recipe: Recipe, file: DataFile, targets: Targets
) -> Dataset:
    album = album_of(file, is_expected=True)
    if not album:
        raise ValueError(f"the model takes pictures, and {file.path} has no JPEG, PNG or .npy")
    X = pixel_rows(album, stage)
    y = _labels_of_files(album, fitted, recipe, file, targets)
    return replace(picture_dataset(album, X, y, stage, not fitted.head), recipe=recipe)


def _from_sounds(
    sounds: Sounds, fitted: Predictor, recipe: Recipe, file: DataFile, targets: Targets
) -> Dataset:
    stream, samples, paths = fitted.stream, sounds.samples, sounds.paths()
    if not stream:
        raise ValueError(f"{sounds.source} is sound, but the model takes rows of a table")
    if samples.n_channels != stream.n_inputs:
        raise ValueError(
            f"the model learned from {count_channels(stream.n_inputs)}, not the "
            f"{samples.n_channels} in {listed(paths, 5)}"
        )
    labels = _labels_of_files(sounds, fitted, recipe, file, targets)
    return cut_sounds(sounds, labels, recipe, not fitted.head, shape_of(stream))


def _labels_of_files(
    content: Content, fitted: Predictor, recipe: Recipe, file: DataFile, targets: Targets
) -> list[Label]:
    """One for each file; or none, if they are not wanted, or not needed and not to be had."""
    if targets is Targets.IGNORED:
        return []
    classes = fitted.classes_ if fitted.head else None
    try:
        return labels_for_model(content, file, recipe, classes)
    except ValueError:
        if targets is Targets.REQUIRED or file.label_pattern is not None:
            raise
        return []


def _labels_without_column(
    table: TextTable, fitted: Predictor, recipe: Recipe, file: DataFile, targets: Targets
) -> list[Label]:
    """Each row's label, from its file. A single file has one only if the model's files had."""
    wanted = f"the column {recipe.target!r}" if recipe.target else "a column of labels"
    lack = f"{table.source} lacks {wanted}; name it with --target"
    learned_from_files = bool(recipe.model) and not recipe.target
    paths, labels = table.paths(), []
    if table.several or learned_from_files or file.label_pattern is not None:
        try:
            labels = _labels_of_files(table, fitted, recipe, file, targets)
        except ValueError as error:
            if file.label_pattern is not None or (table.several and not recipe.target):
                raise
            raise ValueError(f"{lack}, since {error}" if table.several else lack)
    elif targets is Targets.REQUIRED:
        raise ValueError(lack)
    return table.by_row(dict(zip(paths, labels))) if labels else []


def _from_table(
    table: TextTable,
    fitted: Predictor,
    recipe: Recipe,
    file: DataFile,
    target_name: str | None,
    targets: Targets,
) -> Dataset:
    target = _find_target(table, recipe, target_name)
    has_column = target is not None and file.label_pattern is None
    y = [] if has_column else _labels_without_column(table, fitted, recipe, file, targets)
    if not has_column:
        targets = Targets.IGNORED  # as far as the table's columns go
    places = recipe.locate(table, target)

    regression = not fitted.head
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

    if targets is not Targets.IGNORED and target is not None:
        if regression:
            y = read_numbers(table, target)
        else:
            y = _read_classes(table, target, fitted.classes_, recipe.normal)
        table.keep_rows([label is not None for label in y], f"with no {table.names[target]!r}")
        y = [label for label in y if label is not None]

    stream = fitted.stream
    recordings = _recordings(table, recipe, () if regression else y, stream, file) if stream else []
    hold_gaps(table, [j for j, _ in inputs], recordings)
    typecode = "d" if fitted.takes_all_digits and not stream else "f"
    X, _ = encode(table, recipe.columns, places, typecode)
    note_suspects(table, numeric)
    data = dataset_of(table, X, y, recipe, regression)
    if not stream:
        return data
    taken = {target, *places, *map(table.find, recipe.series)}
    garbled = math.inf if isinstance(fitted.model, ModesModel) else GARBLED_IN_USE  # it must tell
    return cut_rows(table, data, recordings, taken, shape_of(stream), garbled)


def _recordings(
    table: TextTable, recipe: Recipe, classes: Sequence[Label], stream: Stream, file: DataFile
) -> list[Recording]:
    window = shape_of(stream)
    series = [j for j in map(table.find, recipe.series) if j is not None]
    if window and recipe.series and not series:
        what = "each file" if table.several else "this"
        table.notes.append(f"there is no {recipe.series[0]!r} column, so {what} is one recording")
    is_named = bool(series) and not recipe.blocks and table.find(recipe.series[0]) is not None
    by_blocks = has_long_blocks(table, window) if window else not is_named
    by_blocks |= bool(file.one_per_line)
    return recordings_of(table, read_keys(table, series), classes, by_blocks)


def _read_as_in_training(table: TextTable, recipe: Recipe, numeric: dict[int, str]) -> None:
    """Bare the numbers of these columns, which training knew by these names."""
    unexpected = {}
    for j, name in numeric.items():
        if name in recipe.decorations:
            strip_decoration(table, j, recipe.decorations[name])
        elif decoration := find_decoration(table, j):
            strip_decoration(table, j, decoration)
            unexpected[name] = decoration
        if has_percents(table, j) != (name in recipe.percents):
            _check_percents(table, j, recipe, name)
    note_decorations(table, unexpected)


def _check_percents(table: TextTable, j: int, recipe: Recipe, name: str) -> None:
    """Only one of the files has % signs. 12% is read as 12, so the other may not have 0.12."""
    fills = [c.fill for c in recipe.columns if isinstance(c, NumericColumn) and c.name == name]
    values = [abs(value) for value in map(table.number, table.column(j)) if value is not None]
    if not (fills and fills[0] and values):
        return
    usual, largest = abs(fills[0]), max(values)
    bare, signed = (largest, usual) if name in recipe.percents else (usual, largest)
    if 0 < bare < 1 < signed:
        where = "in training but not" if name in recipe.percents else "unlike in training,"
        raise ValueError(
            f"{name!r} has % signs {where} in {table.source}, and the bare numbers look like "
            "shares; write 0.12 as 12%, or 12% as 0.12"
        )


def _find_target(table: TextTable, recipe: Recipe, name: str | None) -> int | None:
    if table.sparse:
        return table.place(LABEL_COLUMN)
    if name:
        return table.place(name)
    if table.has_header:
        return table.find(recipe.target) if recipe.target else None
    if recipe.layout and recipe.layout.width == len(table.names):
        return recipe.layout.target
    return None


def _read_classes(table: TextTable, j: int, classes: list[Label], normal: list[str]) -> list[Label]:
    """The column's labels, spelled as the model spells them. `normal` is from its recipe."""
    if not isinstance(classes[0], str):
        found = read_labels(table, j)
        meant = normal_by_words(found, normal) if classes == [OUTLIER, NORMAL] else None
        if meant is None and not normal:
            return found
        named = {*normal, *(meant or ())}
        pairs = zip(found, verdicts(found, named))
        return [None if label is None and "" not in named else verdict for label, verdict in pairs]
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
