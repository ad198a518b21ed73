"""How a table's columns become features, by the rules of `models/recipe.py`."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress
from statistics import fmean
from typing import NamedTuple, TypeAlias

from tinyml.core.buffers import packed
from tinyml.core.hints import Floats
from tinyml.core.spelling import folded
from tinyml.matrix import Matrix
from tinyml.models.cells import NOWHERE
from tinyml.models.recipe import NumericColumn
from tinyml.models.recipe import TextColumn as TextColumn
from tinyml.base.inputs import would_lose_digits
from tinyml.host.data.columns.values import holds_numbers, read_numbers, read_quantities, read_words
from tinyml.host.data.limits import check_size
from tinyml.host.data.table import TextTable
from tinyml.host.text import listed

MAX_GAPS_NAMED = 8

Column: TypeAlias = NumericColumn | TextColumn


class Gaps(NamedTuple):
    """The cells of one column that were missing, and have been filled."""

    column: Column
    features: range  # those that it became
    rows: set[int]

    def refill(self, values: Floats, width: int, known: Sequence[int]) -> None:
        """Fill them from these rows alone: with the mean, or the commonest category."""
        present = [i for i in known if i not in self.rows]
        fill = [fmean([values[i * width + j] for i in present] or [0]) for j in self.features]
        if isinstance(self.column, TextColumn):
            commonest = fill.index(max(fill))
            fill = [float(c == commonest) for c in range(len(fill))]
        for i in self.rows:
            for j, value in zip(self.features, fill):
                values[i * width + j] = value


def learn_column(table: TextTable, j: int, as_text: bool, usual: Sequence[bool] = ()) -> Column:
    """The encoding of a training column. A gap takes the mean, or the commonest category.

    If some rows are marked as `usual`, the mean is theirs.
    """
    name = table.names[j]
    if not as_text and holds_numbers(table, j):
        cells = read_quantities(table, j)
        values = [value for value in compress(cells, usual) if value is not None]
        values = values or [value for value in cells if value is not None]
        mean = sum(values) / len(values)
        short = float(f"{mean:.6g}")  # which keeps the recipe small, unless it is far from 0
        close = abs(short - mean) <= 1e-3 * (max(values) - min(values))
        return NumericColumn(name, fill=short if close else mean)
    counts = Counter(word for word in read_words(table, j) if word is not None)
    if not counts:
        raise ValueError(f"{table.source}: the column {name!r} is empty")
    categories = sorted(counts, key=lambda word: (folded(word), word))
    commonest = max(categories, key=lambda word: counts[word])
    return TextColumn(name, commonest, categories)


def encode(
    table: TextTable, columns: Sequence[Column], places: Sequence[int | None], typecode: str
) -> tuple[Matrix, list[Gaps]]:
    """The rows of numbers, and the cells that were filled in. A column with no place is zeros."""
    n_rows, width = len(table.rows), sum(len(column.features()) for column in columns)
    check_size(f"{table.source}, once encoded,", n_rows, width)
    X = Matrix(n_rows, width, typecode)
    X.n_rows = n_rows
    gaps, features = [], range(0)
    for column, j in zip(columns, places):
        features = range(features.stop, features.stop + len(column.features()))
        if j is not None and (rows := _write(table, j, column, X, features.start)):
            gaps.append(Gaps(column, features, rows))
    if gaps:
        where = ", ".join(f"{len(g.rows)} in {g.column.name!r}" for g in gaps[:MAX_GAPS_NAMED])
        if len(gaps) > MAX_GAPS_NAMED:
            where += f" and more in {len(gaps) - MAX_GAPS_NAMED} other columns"
        table.notes.append(
            f"filled missing cells with the training mean or commonest value: {where}"
        )
    return X, gaps


def narrowed(X: Matrix) -> Matrix:
    """Encoded rows to learn from: in 32 bits, as a board has them, unless a column needs more."""
    if X.typecode == "f" or would_lose_digits(X):
        return X
    return Matrix(X.n_rows, X.n_features, _data=packed("f", X.data))


def _write(table: TextTable, j: int, column: Column, X: Matrix, first: int) -> set[int]:
    """Write the table's column j into X, from the feature `first`. Returns the rows of its gaps."""
    if isinstance(column, NumericColumn):
        if plain := table.plain_numbers(j):
            X.data[first :: X.n_features] = packed(X.typecode, plain)
            return set()
        numbers = read_numbers(table, j)
        for i, number in enumerate(numbers):
            try:
                X.data[i * X.n_features + first] = column.value(number)
            except ValueError as error:
                raise table.fault(i, j, error)
        return {i for i, number in enumerate(numbers) if number is None}
    words = read_words(table, j)
    codes = {word: column.code(word) for word in set(words)}
    for i, word in enumerate(words):
        if codes[word] != NOWHERE:
            X.data[i * X.n_features + first + codes[word]] = 1.0
    if unseen := {word or column.fill for word, code in codes.items() if code == NOWHERE}:
        table.notes.append(
            f"{column.name!r} has values that training never saw, which count as none of its "
            f"categories: {listed(sorted(unseen), 5)}"
        )
    return {i for i, word in enumerate(words) if word is None}
