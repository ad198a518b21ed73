"""How a table becomes a model's rows. The recipe travels in the model file, as JSON."""

import json
from dataclasses import dataclass, field
from typing import Any

from tinyml.host._cells import folded
from tinyml.host._columns import Column, numbers, words
from tinyml.host._table import Table, check_size, listed
from tinyml.matrix import Matrix

WINDOW_FEATURES = ("mean", "deviation", "minimum", "maximum", "mean step", "crossings")


@dataclass
class Recipe:
    """`places` are the inputs' and the target's positions in the training file, and its width."""

    columns: list[Column]
    target: str | None = None
    series: list[str] = field(default_factory=list)  # a change in one of these ends a recording
    model: str = ""
    places: list[int] = field(default_factory=list)

    def features(self) -> list[str]:
        return [name for column in self.columns for name in column.features()]

    def names(self) -> list[str]:
        return [column.name for column in self.columns] + [self.target or ""]

    def to_bytes(self) -> bytes:
        columns = [[c.name, c.fill, *(c.categories or ())] for c in self.columns]
        fields = {**vars(self), "columns": columns}
        return json.dumps(fields, separators=(",", ":"), ensure_ascii=False).encode()

    def locate(self, table: Table, target: int | None) -> list[int | None]:
        """Where each input is: by name, or without a header by position. None is a sparse zero."""
        count = len(self.columns)
        others: list[int | None] = [j for j in range(len(table.names)) if j != target]
        if table.sparse:
            first = 0 if "0" in (self.columns[0].name, table.names[1]) else 1
            if int(table.names[-1]) >= count + first:
                raise ValueError(
                    f"{table.source} has the index {table.names[-1]}, "
                    f"but the model has {count} features"
                )
            return [table.find(str(j + first)) for j in range(count)]
        numbered = all(column.name.isdecimal() for column in self.columns)
        if table.headed and not (numbered and table.find(self.columns[0].name) is None):
            found = [table.find(column.name) for column in self.columns]
            absent = [column.name for column, j in zip(self.columns, found) if j is None]
            if absent:
                raise ValueError(f"{table.source} lacks the model's columns {listed(absent)}")
            return found
        if self.places[-1:] == [len(table.names)]:
            return list(self.places[:-2])
        if len(others) == count:
            return others
        raise ValueError(
            f"{table.source} has {len(others)} columns for a model that takes {count}, and no "
            "names to match them by; name the label's column with --target"
        )

    def encode(self, table: Table, places: list[int | None]) -> Matrix:
        """The rows of numbers. What was filled in goes into the table's notes."""
        n, width, at = len(table.rows), len(self.features()), 0
        check_size(f"{table.source}, once encoded,", n, width)
        X, gaps = Matrix(n, width), []
        X.n_rows = n
        for column, j in zip(self.columns, places):
            if j is not None:
                values: list[Any] = words(table, j) if column.categories else numbers(table, j)
                gaps += [f"{values.count(None)} in {column.name!r}"] * (None in values)
                values = [column.fill if value is None else value for value in values]
                if column.categories:
                    self._one_hot(X, at, column, values, table)
                else:
                    for i, value in enumerate(values):
                        X.data[i * width + at] = value
            at += len(column.features())
        if gaps:
            more = f" and more in {len(gaps) - 8} other columns" * (len(gaps) > 8)
            where = ", ".join(gaps[:8]) + more
            table.notes.append(
                f"filled missing cells with the training mean or commonest value: {where}"
            )
        return X

    def _one_hot(self, X: Matrix, at: int, column: Column, values: list[str], table: Table) -> None:
        exact = {word: c for c, word in enumerate(column.categories or ())}
        loose, unseen = {folded(word): c for word, c in exact.items()}, set()
        for i, word in enumerate(values):
            c = exact.get(word, loose.get(folded(word)))
            if c is None:
                unseen.add(word)
            else:
                X.data[i * X.n_features + at + c] = 1.0
        if unseen:
            table.notes.append(
                f"{column.name!r} has values that training never saw, which count as none of its "
                f"categories: {listed(sorted(unseen), 5)}"
            )


def recipe_of(fitted: Any) -> Recipe:
    """A model's recipe. One that was saved from Python takes numbers, by position."""
    width = fitted._stages[0].sizes[0]
    if not fitted._columns:
        return Recipe([Column(str(j + 1), float("nan")) for j in range(width)])
    try:
        fields = json.loads(fitted._columns)
        columns = [
            Column(name + "", fill + ("" if rest else 0.0), [word + "" for word in rest] or None)
            for name, fill, *rest in fields["columns"]
        ]
        series, places = [name + "" for name in fields["series"]], list(map(int, fields["places"]))
        recipe = Recipe(
            columns, fields["target"] and fields["target"] + "", series, fields["model"], places
        )
        sound = not places or (len(places) == len(columns) + 2 and max(places[:-1]) < places[-1])
        if sound and min(places, default=0) >= -1 and len(recipe.features()) == width:
            return recipe
    except (ValueError, TypeError, KeyError, RecursionError):
        pass
    raise ValueError("invalid model: bad columns")


def feature_names(fitted: Any) -> list[str]:
    """The names of what `predict_one` takes: behind a window, its features."""
    names = recipe_of(fitted).features()
    return [f"{n} {what}" for n in names for what in WINDOW_FEATURES] if fitted._window else names
