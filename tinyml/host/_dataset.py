"""From a command's data file to rows and targets: for training, or for a model that exists."""

from argparse import Namespace
from collections import Counter
from dataclasses import dataclass
from typing import Any

from tinyml.host._cells import folded, is_missing
from tinyml.host._columns import describe, is_numeric, numbers, useless, words
from tinyml.host._recipe import Recipe, recipe_of
from tinyml.host._table import Table, listed, read_table
from tinyml.matrix import Matrix
from tinyml.sensors import WindowFeatures


@dataclass
class Dataset:
    """With a window, X has a row for each one, and `ends` the number of its last sample."""

    X: Any
    y: Any
    recipe: Recipe
    notes: list[str]
    n_rows: int
    regression: bool = False
    groups: list[Any] | None = None
    series: list[Any] | None = None
    window: tuple[int, int, int] | None = None
    ends: Any = None

    def cut(self, window: tuple[int, int, int]) -> None:
        stage = WindowFeatures(*window)._predictor()._window
        rows, self.y, self.ends = stage.cut(self.X, self.y, self.series)
        self.X, self.window = Matrix(len(rows), 6 * window[0]), window
        for row in rows:
            self.X.append(row)
        self.groups = self.groups and [self.groups[i] for i in self.ends]


def _labels(table: Table, j: int, as_text: bool) -> list[Any]:
    cells = table.column(j)
    padded = any(cell[:1] == "0" and cell[1:2].isdecimal() for cell in cells)  # as in 007
    if as_text or padded or not is_numeric(cells):
        return list(words(table, j))
    hint = f"; correct it, or pass --categorical {table.names[j]!r} if the labels are text"
    return [
        value if value is None or value % 1 else int(cell if cell.isdecimal() else value)
        for cell, value in zip(cells, numbers(table, j, hint))
    ]


def _keep_rows(table: Table, wanted: list[bool], why: str) -> None:
    if not all(wanted):
        first = table.lines[wanted.index(False)]
        table.notes.append(f"left out {wanted.count(False)} rows {why}, the first on line {first}")
        table.keep(wanted)
    if not table.rows:
        raise ValueError(f"{table.source} has no rows, except any {why}")


def _keys(table: Table, places: list[int]) -> list[Any] | None:
    """What each row has in these columns, none of which may be blank."""
    for j in places:
        if "" in (cells := table.column(j)):
            raise table.fault(cells.index(""), j, "it is empty")
    return [tuple(folded(row[j]) for j in places) for row in table.rows] if places else None


def _inputs(table: Table, args: Namespace, reserved: set[int | None], text: set[int]) -> list[int]:
    """The columns that become features."""
    reserved = reserved | {table.place(name) for name in args.ignore}
    forced, chosen, left = text | {table.place(name) for name in args.keep}, [], []
    for j, name in enumerate(table.names):
        if j not in reserved:
            table.find(name)
            why = None if j in forced or table.sparse else useless(table, j)
            if not why and args.window and not is_numeric(table.column(j)):
                why = "text, which is no sensor channel"
            left += [f"{name!r} ({why})"] * bool(why)
            chosen += [j] * (not why)
    if left:
        table.notes.append(f"left out {', '.join(left)}; --keep COLUMN overrides this")
    if not chosen:
        raise ValueError("; ".join([f"{table.source} has no column to learn from", *table.notes]))
    return chosen


def _is_regression(y: list[Any], role: str | None, name: str) -> bool:
    fractions = any(isinstance(value, float) for value in y)
    if role == "regressor" and isinstance(y[0], str):
        raise ValueError(f"{name!r} holds text, but a regression model needs numbers")
    if role == "classifier" and fractions:
        raise ValueError(
            f"{name!r} holds fractions, not labels; choose a regression model such as svr, or pass "
            f"--categorical {name!r}"
        )
    if role or isinstance(y[0], str):
        return role == "regressor"
    return fractions or len(set(y)) > max(20, 2 * len(y) ** 0.5)


def for_training(args: Namespace, role: str | None) -> Dataset:
    """`role` is the chosen estimator's. With None, the target decides."""
    if (args.step or args.series) and not args.window:
        raise ValueError("--step and --series need --window")
    table = read_table(args.data, args.encoding, args.header, [args.target or "", *args.ignore])
    name = args.target or ("label" if table.sparse else None)
    if not name and role != "detector":
        raise ValueError(f"say which column to predict with --target; it has {listed(table.names)}")
    target, text = table.place(name) if name else None, {table.place(n) for n in args.categorical}
    series = [table.place(name) for name in (args.series, args.group) if name]
    if not table.rows:
        raise ValueError(f"{table.source} has a header but no rows")
    y, regression = None, False
    if target is not None and role != "detector":
        labels = _labels(table, target, target in text)
        _keep_rows(
            table, [label is not None for label in labels], f"with no {table.names[target]!r}"
        )
    places = _inputs(table, args, {target, *series}, text)
    if not args.window:
        filled = [not all(is_missing(row[j]) for j in places) for row in table.rows]
        _keep_rows(table, filled, "with no features")
    if target is not None and role != "detector":
        y = _labels(table, target, target in text)
        regression = _is_regression(y, role, table.names[target])
        y = [float(value) for value in y] if regression else y
        if not regression and (rare := [label for label, n in Counter(y).items() if n == 1]):
            table.notes.append(
                f"these classes have one row each, and may be typos: {listed(rare, 5)}"
            )
    recipe = Recipe([describe(table, j, j in text) for j in places])
    recipe.target = None if target is None else table.names[target]
    recipe.series = [table.names[j] for j in series if args.window]
    recipe.places = [*places, -1 if target is None else target, len(table.names)]
    if encoded := [f"{c.name!r} ({len(c.categories)})" for c in recipe.columns if c.categories]:
        table.notes.append("one-hot encoded " + ", ".join(encoded))
    data = Dataset(
        recipe.encode(table, list(places)), y, recipe, table.notes, len(table.rows), regression
    )
    data.groups = _keys(table, series[-1:] if args.group else [])
    if args.window:
        data.series = _keys(table, series)
        data.cut((data.X.n_features, args.window, args.step or max(1, args.window // 2)))
    return data


def _as_classes(table: Table, j: int, classes: list[Any]) -> list[Any]:
    """The column's labels, spelled as the model spells them."""
    if not isinstance(classes[0], str):
        return _labels(table, j, False)
    spelling = {folded(label): label for label in classes}
    return [
        cell if cell in classes else word and spelling.get(folded(word), word)
        for cell, word in zip(table.column(j), words(table, j))
    ]


def for_model(fitted: Any, path: str, args: Namespace, labelled: bool | None) -> Dataset:
    """The rows of a file, as a model takes them. With `labelled` None, labels are optional."""
    recipe = recipe_of(fitted)
    table = read_table(path, args.encoding, args.header, [*recipe.names(), args.target or ""])
    if args.target or table.sparse:
        target: int | None = table.place("label" if table.sparse else args.target)
    elif table.headed:
        target = table.find(recipe.target) if recipe.target else None
    else:
        whole = recipe.places[-1:] == [len(table.names)] and recipe.places[-2] >= 0
        target = recipe.places[-2] if whole else None
    if labelled and target is None:
        wanted = f"the column {recipe.target!r}" if recipe.target else "a column of labels"
        raise ValueError(f"{table.source} lacks {wanted}; name it with --target")
    places, y = recipe.locate(table, target), None
    if labelled is not False and target is not None:
        y = _as_classes(table, target, fitted.classes_) if fitted._head else numbers(table, target)
        _keep_rows(table, [label is not None for label in y], f"with no {table.names[target]!r}")
        y = [label for label in y if label is not None]
    for column, j in zip(recipe.columns, places):
        if j is not None and column.fill != column.fill and None in (values := numbers(table, j)):
            raise table.fault(values.index(None), j, "it is missing, and this model has no fill")
    X = recipe.encode(table, places)
    data = Dataset(X, y, recipe, table.notes, len(table.rows), not fitted._head)
    if fitted._window:
        series = [j for j in map(table.find, recipe.series) if j is not None]
        if recipe.series and not series:
            table.notes.append(f"there is no {recipe.series[0]!r} column, so this is one recording")
        data.series = _keys(table, series)
        channels, _, length, step = fitted._window.sizes
        data.cut((channels, length, step))
    return data
