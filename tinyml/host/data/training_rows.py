"""From a training file to a dataset: the steps in their order, and the recipe that they leave."""

from collections.abc import Container, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from tinyml.core.hints import Label
from tinyml.core.spelling import is_missing, name_key
from tinyml.models.recipe import NumericColumn, TextColumn
from tinyml.base.estimator import DETECTOR, REGRESSOR
from tinyml.host.data.choices import ColumnChoices
from tinyml.host.data.columns.decorations import (
    Decoration,
    find_decoration,
    note_decorations,
    strip_decoration,
)
from tinyml.host.data.columns.encoding import Column, encode, learn_column, narrowed
from tinyml.host.data.columns.placeholders import blank_declared, find_codes, note_suspects
from tinyml.host.data.columns.selection import (
    MIN_RUN,
    choose_inputs,
    copies_of_label,
    find_target,
    is_regression,
    may_be_quantity,
    note_rare_classes,
)
from tinyml.host.data.columns.values import has_percents, read_keys, read_labels
from tinyml.host.data.columns.verdicts import NORMAL, OUTLIER, normal_in_column, verdicts
from tinyml.host.data.dataset import Dataset, dataset_of
from tinyml.host.data.formats.reading import DataFile
from tinyml.host.data.inputs import Expected, Sounds, read_input
from tinyml.host.data.pictures.album import album_of
from tinyml.host.data.pictures.rows import pictures_for_training
from tinyml.host.data.recipe import FileLayout, Recipe
from tinyml.host.data.recordings.cutting import (
    check_events,
    check_shape,
    cut_rows,
    cut_sounds,
    has_long_blocks,
    recordings_of,
    require_spans,
)
from tinyml.host.data.recordings.feature_sets import STATS, FeatureSet
from tinyml.host.data.recordings.file_groups import add_groups
from tinyml.host.data.recordings.file_labels import labels_for_detector, labels_for_training
from tinyml.host.data.recordings.mending import GARBLED_IN_TRAINING, hold_gaps
from tinyml.host.data.recordings.sensor_steps import with_features
from tinyml.host.data.table import TextTable
from tinyml.host.text import listed


def rows_for_training(file: DataFile, choices: ColumnChoices, role: int | None) -> Dataset:
    """`read_for_training`, with the chosen features of any spans, or else their statistics."""
    data = read_for_training(file, choices, role)
    features = FeatureSet(choices.features or STATS, choices.magnitude)
    return with_features(data, features, seed=0) if data.cuts else data


def read_for_training(file: DataFile, choices: ColumnChoices, role: int | None) -> Dataset:
    """`role` is the chosen estimator's. With None, the target decides.

    Windows and events have no features yet. A detector's y is NORMAL or OUTLIER, or is empty.
    """
    if file.one_per_line and not choices.window:
        choices = replace(choices, events=True)
    choices.check()
    file = file._replace(is_recording=choices.are_samples(), aside=choices.columns())
    if file.label_pattern is not None and choices.target:
        raise ValueError("the labels come from --target or from --label-pattern, not both")
    if file.group_pattern is not None and choices.group:
        raise ValueError("the groups come from --group or from --group-pattern, not both")
    ignored = set(map(name_key, choices.ignore))
    expected = Expected(
        known=[choices.target or "", *choices.ignore],
        is_spare=lambda name: name_key(name) in ignored,
        may_be_text=choices.columns(),
        missing=file.missing,
        rate=choices.rate,
    )
    may_be_pictures = file.is_several() and not (choices.are_samples() or choices.columns())
    if may_be_pictures and (album := album_of(file, choices.expects_pictures())):
        data = pictures_for_training(album, file, choices.pictures, role)
    elif choices.expects_pictures():
        raise ValueError("--size, --shrink, --colour and --brightness need a folder of pictures")
    elif isinstance(content := read_input(file, expected), Sounds):
        data = _from_sounds(content, file, choices, role)
    else:
        data = _from_table(content, file, choices, role)
    data.recipe.label_pattern = file.label_pattern or ""
    require_spans(data)
    has_folders = bool(data.files and data.y) and not (data.recipe.target or file.label_pattern)
    add_groups(data, file, by_folders=has_folders and not data.regression and role != DETECTOR)
    return data


def _with_every_class(data: Dataset, labels: Sequence[Label]) -> Dataset:
    """The dataset, unless one of these labels is left without a window."""
    lost = sorted(set(labels) - set(data.y), key=str)
    if lost and data.y and data.cuts and not data.regression:
        raise ValueError(
            f"no recording of {listed(lost, 5)} has the {data.cuts.usual_length()} samples that a "
            "window needs; record longer ones, or pass a shorter --window"
        )
    return data


def _from_sounds(
    sounds: Sounds, file: DataFile, choices: ColumnChoices, role: int | None
) -> Dataset:
    samples = sounds.samples
    if not choices.are_samples():
        raise ValueError(
            f"{sounds.source} is sound; pass --events if each file is one example, "
            "or --window N to cut the files into windows"
        )
    if named := choices.columns():
        raise ValueError(f"WAV files have no column {named[0]!r}; folders or names give the labels")
    columns: list[Column] = [NumericColumn(str(c + 1), 0) for c in range(samples.n_channels)]
    recipe = Recipe(columns, rate=samples.rate)
    if role == DETECTOR:
        labels, recipe.normal = _judged(*labels_for_detector(sounds, file, choices.normal))
        return cut_sounds(sounds, labels, recipe, False, choices.shape())
    labels = labels_for_training(sounds, file, role)
    data = cut_sounds(sounds, labels, recipe, role == REGRESSOR, choices.shape())
    return _with_every_class(data, labels)


def _judged(labels: Sequence[Label], normal: set[str]) -> tuple[list[Label], list[str]]:
    """The verdict on each label, and the normal names; or neither, if there is no fault."""
    found = verdicts(labels, normal)
    return (found, sorted(normal)) if OUTLIER in found else ([], [])


def _judged_rows(
    table: TextTable, target: int | None, file: DataFile, asked: Sequence[str]
) -> tuple[list[Label], list[str]]:
    """The same for a table's rows: by its target, or else by its files."""
    if target is not None:
        labels = read_labels(table, target)
        return _judged(labels, normal_in_column(labels, asked, table.notes))
    if not (table.several or file.label_pattern):
        if asked:
            raise ValueError("--normal needs labels: from --target, or from folders")
        return [], []
    names, normal = labels_for_detector(table, file, asked)
    return _judged(table.by_row(dict(zip(table.paths(), names))), normal)


def _from_table(
    table: TextTable, file: DataFile, choices: ColumnChoices, role: int | None
) -> Dataset:
    by_files = table.several or file.label_pattern is not None
    target = find_target(table, choices, needed=role != DETECTOR and not by_files)
    categorical = {table.place(name) for name in choices.categorical}
    series = [table.place(name) for name in (choices.series, choices.group) if name]
    if not table.rows:
        raise ValueError(f"{table.source} has a header but no rows")

    learned = None if role == DETECTOR else target  # which tells a detector only its faults
    categorical |= table.nominal - {target}
    ignored = {table.place(name) for name in choices.ignore}
    used = {j: name for j, name in enumerate(table.names) if j not in {*series, *ignored}}
    missing = [_with_full_name(table, entry) for entry in file.missing]
    blank_declared(table, missing, used)
    may_be_numbers = [j for j in used if j not in categorical and j != target]
    if learned is not None and learned not in categorical and may_be_quantity(table, learned, role):
        may_be_numbers.append(learned)
    decorations = _strip_decorations(table, may_be_numbers)
    blank_declared(table, missing, {j: used[j] for j in used if used[j] in decorations})
    codes = find_codes(table, sorted({*may_be_numbers} - {*map(table.place, choices.keep)}))
    blank_declared(table, codes, used)
    missing += codes

    in_runs = False
    if learned is not None:
        labels = read_labels(table, learned, learned in categorical)
        has_label = [label is not None for label in labels]
        table.keep_rows(has_label, f"with no {table.names[learned]!r}")
        in_runs = MIN_RUN * len(list(groupby(labels))) <= len(labels)
    label_of: dict[str, Label] = {}
    if target is None and by_files and role != DETECTOR:
        paths = table.paths()
        labels = labels_for_training(table, file, role)
        label_of = dict(zip(paths, labels))
        in_runs = bool(label_of)
    starts: Container[int] = ()  # the rows at which a clock may start again
    by_blocks = choices.events or bool(file.one_per_line)
    if table.several or by_blocks:
        runs = recordings_of(table, read_keys(table, series), (), by_blocks)
        starts = {run.start for run in runs}
    reserved = {target, *series, *ignored}
    if label_of:
        reserved |= copies_of_label(table, label_of, {*reserved, *map(table.place, choices.keep)})
    inputs = choose_inputs(table, choices, reserved, categorical, in_runs, starts)
    if not choices.are_samples():
        has_features = [not all(is_missing(row[j]) for j in inputs) for row in table.rows]
        table.keep_rows(has_features, "with no features")

    y: list[Label] = []
    normal: list[str] = []
    regression = False
    if role == DETECTOR:
        y, normal = _judged_rows(table, target, file, choices.normal)
    elif learned is not None:
        y = read_labels(table, learned, learned in categorical)
        regression = is_regression(y, role, table.names[learned])
        if regression:
            y = [float(value) for value in y]
        else:
            note_rare_classes(table, y)
    elif label_of:
        y = table.by_row(label_of)
        regression = role == REGRESSOR
        if not choices.are_samples():
            table.notes.append(
                "each row is taken as an example; if the files are recordings, pass --events or "
                "--window"
            )

    recordings = []
    if choices.are_samples():
        window = choices.shape()
        by_blocks = has_long_blocks(table, window) if window else not choices.series
        by_blocks |= bool(file.one_per_line)
        keys = read_keys(table, series)
        recordings = recordings_of(table, keys, () if regression else y, by_blocks)
        if file.header is None:
            check_shape(table, recordings, len(inputs))
        hold_gaps(table, inputs, recordings)

    usual = [verdict == NORMAL for verdict in y] if normal else []
    recipe = Recipe(
        columns=[learn_column(table, j, j in categorical, usual) for j in inputs],
        target=None if target is None else table.names[target],
        series=[table.names[j] for j in series] if choices.are_samples() else [],
        layout=FileLayout(inputs, target, len(table.names)),
        decorations=decorations,
        missing=missing,
        decimal_mark=table.number_reader.mark,
        rate=choices.rate,
        aside=list(file.aside) if file.one_per_line else [],
        blocks=choices.events and bool(choices.group) and not choices.series,
        normal=normal,
    )
    numeric = [j for j, column in zip(inputs, recipe.columns) if isinstance(column, NumericColumn)]
    if regression and learned is not None:
        numeric.append(learned)
    recipe.percents = [table.names[j] for j in numeric if has_percents(table, j)]
    note_suspects(table, numeric)
    _note_text_columns(table, recipe)
    X, gaps = encode(table, recipe.columns, inputs, "f" if choices.are_samples() else "d")
    data = dataset_of(table, narrowed(X), y, recipe, regression)
    data.gaps = gaps
    if choices.group:
        data.groups = read_keys(table, [table.place(choices.group)])
    if not recordings:
        return data
    if choices.events:
        check_events(table, recordings)
    taken, window = {target, *series, *inputs}, choices.shape()
    data = cut_rows(table, data, recordings, taken, window, GARBLED_IN_TRAINING, learns_rate=True)
    runs = [label for label, after in pairwise(() if regression or normal else y) if label == after]
    return _with_every_class(data, runs)  # a stray label is no class


def _with_full_name(table: TextTable, entry: str) -> str:
    """An entry of --missing, whose column must exist and may have been given by number."""
    name, _, value = entry.rpartition("=")
    return f"{table.names[table.place(name)]}={value}" if name else value


def _strip_decorations(table: TextTable, places: list[int]) -> dict[str, Decoration]:
    decorations = {}
    for j in places:
        if decoration := find_decoration(table, j):
            strip_decoration(table, j, decoration)
            decorations[table.names[j]] = decoration
    note_decorations(table, decorations)
    return decorations


def _note_text_columns(table: TextTable, recipe: Recipe) -> None:
    encoded = [
        f"{column.name!r} ({len(column.categories)})"
        for column in recipe.columns
        if isinstance(column, TextColumn)
    ]
    if encoded:
        table.notes.append("one-hot encoded " + ", ".join(encoded))
