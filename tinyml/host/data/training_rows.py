"""From a training file to a dataset: choosing its target and features, and writing the recipe."""

import os
from collections import Counter
from collections.abc import Container
from itertools import groupby

from tinyml.core.hints import Label
from tinyml.base.estimator import CLASSIFIER, DETECTOR, REGRESSOR
from tinyml.host.data.cells import is_missing
from tinyml.host.data.choices import ColumnChoices
from tinyml.host.data.clocks import is_clock, is_named_for_time, is_sorted
from tinyml.host.data.columns import has_percents, is_numeric, read_keys, read_labels, read_words
from tinyml.host.data.cutting import cut_rows, cut_sounds, require_spans
from tinyml.host.data.dataset import Dataset, Gaps
from tinyml.host.data.decorations import (
    Decoration,
    find_decoration,
    note_decorations,
    split_cell,
    strip_decoration,
)
from tinyml.host.data.encoding import Column, NumericColumn, TextColumn, learn_column
from tinyml.host.data.file_labels import as_classes, as_quantities, compile_pattern, names_of
from tinyml.host.data.fronts import with_features
from tinyml.host.data.inputs import Expected, Sounds, read_input
from tinyml.host.data.placeholders import blank_declared, note_suspects
from tinyml.host.data.reading import DataFile
from tinyml.host.data.recipe import Layout, Recipe
from tinyml.host.data.recordings import (
    check_events,
    note_blank_lines,
    note_transposed,
    recordings_of,
)
from tinyml.host.data.screening import why_useless
from tinyml.host.data.sparse import LABEL_COLUMN
from tinyml.host.data.table import Table, name_key
from tinyml.host.text import listed

ALWAYS_CLASSES = 20  # a target with no more integers than this is never taken as a quantity
CLOCK = "a clock or counter"
MIN_RUN = 5  # rows of one label in a row, on average, where classes were recorded in turn


def rows_for_training(file: DataFile, choices: ColumnChoices, role: int | None) -> Dataset:
    """`role` is the chosen estimator's. With None, the target decides."""
    choices.check()
    if file.label_pattern is not None:
        compile_pattern(file.label_pattern)
        if choices.target:
            raise ValueError("the labels come from --target or from --label-pattern, not both")
    ignored = set(map(name_key, choices.ignore))
    expected = Expected(
        known=[choices.target or "", *choices.ignore],
        is_spare=lambda name: name_key(name) in ignored,
        may_be_text=choices.columns(),
        missing=file.missing,
    )
    content = read_input(file, expected)
    if isinstance(content, Sounds):
        data = _from_sounds(content, file, choices, role)
    else:
        data = _from_table(content, file, choices, role)
    data.recipe.label_pattern = file.label_pattern or ""
    require_spans(data)
    return with_features(data, choices) if data.cuts else data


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
    if choices.rate not in (None, samples.rate):
        raise ValueError(f"--rate is {choices.rate:g}, but {sounds.source} has {samples.rate} Hz")
    labels = _labels_of_files(sounds.paths(), file, role, sounds.notes)
    columns: list[Column] = [NumericColumn(str(c + 1), 0) for c in range(samples.n_channels)]
    recipe = Recipe(columns, rate=samples.rate)
    return cut_sounds(sounds, labels, recipe, role == REGRESSOR, choices.shape())


def _labels_of_files(
    paths: list[str], file: DataFile, role: int | None, notes: list[str]
) -> list[Label]:
    """One for each file. A detector needs none."""
    if role == DETECTOR:
        folders = sorted({os.path.dirname(path) for path in paths})
        if len(folders) > 1:
            notes.append(f"a detector takes all its files as normal: those in {listed(folders, 5)}")
        return []
    names = names_of(paths, file.label_pattern, notes)
    if role == REGRESSOR:
        return as_quantities(paths, names)
    labels = as_classes(names)
    if len(set(labels)) == 1:
        raise ValueError(
            "; ".join(
                [
                    f"every file has the label {labels[0]!r}, and a classifier needs two or more",
                    "give each label a folder, or name a column with --target",
                    *notes,
                ]
            )
        )
    return labels


def _from_table(table: Table, file: DataFile, choices: ColumnChoices, role: int | None) -> Dataset:
    by_files = table.several or file.label_pattern is not None
    target = _find_target(table, choices, needed=role != DETECTOR and not by_files)
    categorical = {table.place(name) for name in choices.categorical}
    series = [table.place(name) for name in (choices.series, choices.group) if name]
    if not table.rows:
        raise ValueError(f"{table.source} has a header but no rows")

    learned = None if role == DETECTOR else target  # a detector only leaves the target out
    categorical |= table.nominal - {target}
    ignored = {table.place(name) for name in choices.ignore}
    used = {j: name for j, name in enumerate(table.names) if j not in {*series, *ignored}}
    missing = [_with_full_name(table, entry) for entry in file.missing]
    blank_declared(table, missing, used)
    may_be_numbers = [j for j in used if j not in categorical and j != target]
    if (
        learned is not None
        and learned not in categorical
        and _may_be_quantity(table, learned, role)
    ):
        may_be_numbers.append(learned)
    decorations = _strip_decorations(table, may_be_numbers)
    blank_declared(table, missing, {j: used[j] for j in used if used[j] in decorations})

    in_runs = False
    if learned is not None:
        labels = read_labels(table, learned, learned in categorical)
        has_label = [label is not None for label in labels]
        table.keep_rows(has_label, f"with no {table.names[learned]!r}")
        in_runs = MIN_RUN * len(list(groupby(labels))) <= len(labels)
    label_of: dict[str, Label] = {}
    if target is None and by_files:
        paths = table.paths()
        label_of = dict(zip(paths, _labels_of_files(paths, file, role, table.notes)))
        in_runs = bool(label_of)
    starts: Container[int] = ()  # the rows at which a clock may start again
    if table.several or choices.events:
        runs = recordings_of(table, read_keys(table, series), (), choices.events)
        starts = {run.start for run in runs}
    reserved = {target, *series, *ignored}
    if label_of:
        reserved |= _copies_of_label(table, label_of, {*reserved, *map(table.place, choices.keep)})
    inputs = _choose_inputs(table, choices, reserved, categorical, in_runs, starts)
    if not choices.are_samples():
        has_features = [not all(is_missing(row[j]) for j in inputs) for row in table.rows]
        table.keep_rows(has_features, "with no features")

    y: list[Label] = []
    regression = False
    if learned is not None:
        y = read_labels(table, learned, learned in categorical)
        regression = _is_regression(y, role, table.names[learned])
        if regression:
            y = [float(value) for value in y]
        else:
            _note_rare_classes(table, y)
    elif label_of:
        y = [label_of[table.path_of(i)] for i in range(len(table.rows))]
        regression = role == REGRESSOR
        if not choices.are_samples():
            table.notes.append(
                "each row is taken as an example; if the files are recordings, pass --events or "
                "--window"
            )

    recipe = Recipe(
        columns=[learn_column(table, j, j in categorical) for j in inputs],
        target=None if target is None else table.names[target],
        series=[table.names[j] for j in series] if choices.are_samples() else [],
        layout=Layout(inputs, target, len(table.names)),
        decorations=decorations,
        missing=missing,
        decimal_mark=table.number_reader.mark,
        rate=choices.rate,
        blocks=choices.events and bool(choices.group) and not choices.series,
    )
    numeric = [j for j, column in zip(inputs, recipe.columns) if isinstance(column, NumericColumn)]
    if regression and learned is not None:
        numeric.append(learned)
    recipe.percents = [table.names[j] for j in numeric if has_percents(table, j)]
    note_suspects(table, numeric)
    _note_text_columns(table, recipe)
    X = recipe.encode(table, inputs)
    data = Dataset(X, y, recipe, table.notes, regression)
    data.several = table.several
    data.files = [origin.path for origin in table.origins] if table.several else []
    data.gaps = _find_gaps(table, recipe, inputs)
    if choices.group:
        data.groups = read_keys(table, [table.place(choices.group)])
    if not choices.are_samples():
        return data

    by_blocks = choices.events and not choices.series
    recordings = recordings_of(table, read_keys(table, series), () if regression else y, by_blocks)
    note_transposed(table, recordings, X.n_features)
    if choices.events:
        check_events(table, recordings)
    elif not choices.series:
        note_blank_lines(table, recordings)
    return cut_rows(data, recordings, choices.shape())


def _copies_of_label(table: Table, label_of: dict[str, Label], exempt: set[int | None]) -> set[int]:
    """The columns that have one value for each label of the files, and would give it away."""
    labels = [label_of[table.path_of(i)] for i in range(len(table.rows))]
    n_labels, copies = len(set(labels)), set()
    for j in range(len(table.names)) if len(labels) > MIN_RUN * n_labels else ():
        cells = table.column(j)
        if j not in exempt and len(set(cells)) == n_labels == len(set(zip(cells, labels))):
            copies.add(j)
    if len(copies) == len(set(range(len(table.names))) - exempt):  # there is nothing else
        return set()
    if copies:
        table.notes.append(
            f"left out {listed([table.names[j] for j in sorted(copies)], 5)}, which only repeats "
            "the files' labels; --keep COLUMN overrides this"
        )
    return copies


def _find_target(table: Table, choices: ColumnChoices, needed: bool) -> int | None:
    if choices.target:
        return table.place(choices.target)
    if table.sparse:
        return table.place(LABEL_COLUMN)
    if needed:
        raise ValueError(f"say which column to predict with --target; it has {listed(table.names)}")
    return None


def _with_full_name(table: Table, entry: str) -> str:
    """An entry of --missing, whose column must exist and may have been given by number."""
    name, _, value = entry.rpartition("=")
    return f"{table.names[table.place(name)]}={value}" if name else value


def _may_be_quantity(table: Table, j: int, role: int | None) -> bool:
    """Labels such as "5 kg" and "10 kg" stay as they are, unless there are many."""
    if role is not None:
        return role == REGRESSOR
    n_distinct, n_rows = len(set(table.column(j))), len(table.rows)
    return 2 * n_distinct > n_rows or n_distinct > max(ALWAYS_CLASSES, 2 * n_rows**0.5)


def _strip_decorations(table: Table, places: list[int]) -> dict[str, Decoration]:
    decorations = {}
    for j in places:
        if decoration := find_decoration(table, j):
            strip_decoration(table, j, decoration)
            decorations[table.names[j]] = decoration
    note_decorations(table, decorations)
    return decorations


def _choose_inputs(
    table: Table,
    choices: ColumnChoices,
    reserved: set[int | None],
    categorical: set[int],
    in_runs: bool,
    starts: Container[int],
) -> list[int]:
    """The columns that become features. `in_runs` says that each label fills a stretch of rows."""
    kept = categorical | {table.place(name) for name in choices.keep}
    are_channels = choices.are_samples()
    inputs = []
    left_out: dict[int, str] = {}
    for j, name in enumerate(table.names):
        if j in reserved:
            continue
        table.find(name)  # refuses a name that two columns share
        why = None if j in kept or table.sparse else why_useless(table, j)
        if not why and are_channels and not is_numeric(table.column(j)):
            why = "text, which is no sensor channel"
        if why:
            left_out[j] = why
        else:
            inputs.append(j)
    doubtful = [j for j in inputs if j not in kept and is_numeric(table.column(j))]
    clocks = [] if table.sparse else _clocks(table, doubtful, are_channels, in_runs, starts)
    if are_channels or len(clocks) < len(inputs):  # else it is the x of a curve
        left_out |= dict.fromkeys(clocks, CLOCK)
        inputs = [j for j in inputs if j not in clocks]
    _note_left_out(table, left_out)
    if not (are_channels or table.sparse):
        _note_order(table, [j for j in doubtful if j in inputs and is_sorted(table, j)])
        if clocks and in_runs and not (choices.group or table.several):
            table.notes.append(
                "the rows seem to be a recording, in which neighbours are alike, so shuffled folds "
                "give an optimistic score; --window or --group keeps neighbours together"
            )
    if not inputs:
        raise ValueError("; ".join([f"{table.source} has no column to learn from", *table.notes]))
    return inputs


def _clocks(
    table: Table, places: list[int], are_channels: bool, in_runs: bool, starts: Container[int]
) -> list[int]:
    """In a table, even steps may be an experiment's settings. It takes a name or runs to tell."""
    return [
        j
        for j in places
        if (are_channels or in_runs or is_named_for_time(table, j))
        and is_clock(table, j, are_channels, starts)
    ]


def _note_left_out(table: Table, left_out: dict[int, str]) -> None:
    if left_out:
        told = [f"{table.names[j]!r} ({why})" for j, why in sorted(left_out.items())]
        table.notes.append(f"left out {', '.join(told)}; --keep COLUMN overrides this")
    for j, why in left_out.items():
        cells = table.column(j)
        example = cells[len(cells) // 2]
        has_digits = split_cell(example) or sum(map(str.isdigit, example)) * 3 > len(example)
        if why != "dates" and has_digits and not is_numeric(cells):
            table.notes.append(
                f"{table.names[j]!r} has cells such as {example[:40]!r}, which are not read as "
                "numbers; if they are readings, remove the text around them"
            )


def _note_order(table: Table, places: list[int]) -> None:
    if places:
        table.notes.append(
            f"the rows are in the order of {listed([table.names[j] for j in places], 5)}; "
            "if that is a clock, the score is optimistic, so pass it to --ignore"
        )


def _find_gaps(table: Table, recipe: Recipe, inputs: list[int]) -> list[Gaps]:
    found, first = [], 0
    for j, column in zip(inputs, recipe.columns):
        is_text, width = isinstance(column, TextColumn), len(column.features())
        if is_text:
            rows = {i for i, word in enumerate(read_words(table, j)) if word is None}
        else:
            rows = {i for i, cell in enumerate(table.column(j)) if is_missing(cell)}
        if rows:
            found.append(Gaps(range(first, first + width), is_text, rows))
        first += width
    return found


def _is_regression(y: list[Label], role: int | None, name: str) -> bool:
    is_text = isinstance(y[0], str)
    has_fractions = any(isinstance(value, float) for value in y)
    if role == REGRESSOR and is_text:
        raise ValueError(f"{name!r} holds text, but a regression model needs numbers")
    if role == CLASSIFIER and has_fractions:
        raise ValueError(
            f"{name!r} holds fractions, not labels; choose a regression model such as svr, or pass "
            f"--categorical {name!r}"
        )
    if role is not None or is_text:
        return role == REGRESSOR
    return has_fractions or len(set(y)) > max(ALWAYS_CLASSES, 2 * len(y) ** 0.5)


def _note_rare_classes(table: Table, y: list[Label]) -> None:
    rare = [label for label, count in Counter(y).items() if count == 1]
    if rare:
        table.notes.append(f"these classes have one row each, and may be typos: {listed(rare, 5)}")


def _note_text_columns(table: Table, recipe: Recipe) -> None:
    encoded = [
        f"{column.name!r} ({len(column.categories)})"
        for column in recipe.columns
        if isinstance(column, TextColumn)
    ]
    if encoded:
        table.notes.append("one-hot encoded " + ", ".join(encoded))
