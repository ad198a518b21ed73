"""From a training file to a dataset: choosing its target and features, and writing the recipe."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from tinyml.core.hints import Label
from tinyml.base.estimator import CLASSIFIER, DETECTOR, REGRESSOR
from tinyml.host.data.cells import is_missing
from tinyml.host.data.columns import is_numeric, read_keys, read_labels
from tinyml.host.data.dataset import Dataset, WindowShape
from tinyml.host.data.encoding import TextColumn, learn_column
from tinyml.host.data.reading import DataFile, read_table
from tinyml.host.data.recipe import Layout, Recipe
from tinyml.host.data.screening import why_useless
from tinyml.host.data.sparse import LABEL_COLUMN
from tinyml.host.data.table import Table
from tinyml.host.text import listed

ALWAYS_CLASSES = 20  # a target with no more integers than this is never taken as a quantity


@dataclass(frozen=True)
class ColumnChoices:
    """What the user said of the columns. Each field is the command's option of that name."""

    target: str | None = None
    ignore: Sequence[str] = ()
    keep: Sequence[str] = ()
    categorical: Sequence[str] = ()
    group: str | None = None
    series: str | None = None
    window: int | None = None
    step: int | None = None


def rows_for_training(file: DataFile, choices: ColumnChoices, role: int | None) -> Dataset:
    """`role` is the chosen estimator's. With None, the target decides."""
    if (choices.step or choices.series) and not choices.window:
        raise ValueError("--step and --series need --window")
    table = read_table(file, known=[choices.target or "", *choices.ignore])
    target = _find_target(table, choices, role)
    categorical = {table.place(name) for name in choices.categorical}
    series = [table.place(name) for name in (choices.series, choices.group) if name]
    if not table.rows:
        raise ValueError(f"{table.source} has a header but no rows")

    learned = None if role == DETECTOR else target  # a detector only leaves the target out
    if learned is not None:
        labels = read_labels(table, learned, learned in categorical)
        has_label = [label is not None for label in labels]
        table.keep_rows(has_label, f"with no {table.names[learned]!r}")
    inputs = _choose_inputs(table, choices, {target, *series}, categorical)
    if not choices.window:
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

    recipe = Recipe(
        columns=[learn_column(table, j, j in categorical) for j in inputs],
        target=None if target is None else table.names[target],
        series=[table.names[j] for j in series] if choices.window else [],
        layout=Layout(inputs, target, len(table.names)),
    )
    _note_text_columns(table, recipe)
    X = recipe.encode(table, inputs)
    data = Dataset(X, y, recipe, table.notes, len(table.rows), regression)
    if choices.group:
        data.groups = read_keys(table, [table.place(choices.group)])
    if choices.window:
        data.series = read_keys(table, series)
        step = choices.step or max(1, choices.window // 2)
        data.cut(WindowShape(X.n_features, choices.window, step))
    return data


def _find_target(table: Table, choices: ColumnChoices, role: int | None) -> int | None:
    if choices.target:
        return table.place(choices.target)
    if table.sparse:
        return table.place(LABEL_COLUMN)
    if role != DETECTOR:
        raise ValueError(f"say which column to predict with --target; it has {listed(table.names)}")
    return None


def _choose_inputs(
    table: Table, choices: ColumnChoices, reserved: set[int | None], categorical: set[int]
) -> list[int]:
    """The columns that become features."""
    ignored = {table.place(name) for name in choices.ignore}
    kept = categorical | {table.place(name) for name in choices.keep}
    inputs, left_out = [], []
    for j, name in enumerate(table.names):
        if j in reserved or j in ignored:
            continue
        table.find(name)  # refuses a name that two columns share
        why = None if j in kept or table.sparse else why_useless(table, j)
        if not why and choices.window and not is_numeric(table.column(j)):
            why = "text, which is no sensor channel"
        if why:
            left_out.append(f"{name!r} ({why})")
        else:
            inputs.append(j)
    if left_out:
        table.notes.append(f"left out {', '.join(left_out)}; --keep COLUMN overrides this")
    if not inputs:
        raise ValueError("; ".join([f"{table.source} has no column to learn from", *table.notes]))
    return inputs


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
