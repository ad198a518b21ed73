"""How one column of a table becomes features: as a number, or one-hot."""

from collections import Counter
from dataclasses import dataclass
from typing import TypeAlias

from tinyml.core.spelling import folded
from tinyml.matrix import Matrix
from tinyml.models.cells import NOWHERE, Fill
from tinyml.models.recipe import Categories
from tinyml.host.data.columns.values import is_numeric, read_numbers, read_words
from tinyml.host.data.table import Table
from tinyml.host.text import listed


@dataclass
class NumericColumn:
    """One feature. `fill` stands in for a missing cell; with None, that is an error."""

    name: str
    fill: float | None

    def features(self) -> list[str]:
        """The name of its one feature."""
        return [self.name]

    def encode(self, table: Table, j: int, X: Matrix, first: int) -> int:
        """Write the table's column j into X as the feature `first`. Returns the cells filled."""
        values = read_numbers(table, j)
        rule = Fill(None, self.fill)
        for i, value in enumerate(values):
            (number,) = rule.apply(value)
            if not isinstance(number, float):
                raise table.fault(i, j, "it is missing, and this model has no fill")
            X.data[i * X.n_features + first] = number
        return values.count(None)


@dataclass
class TextColumn:
    """A 0 or 1 for each category. `fill` is the category of a missing cell."""

    name: str
    fill: str
    categories: list[str]

    def features(self) -> list[str]:
        """The name of each category's feature."""
        return [f"{self.name}={category}" for category in self.categories]

    def encode(self, table: Table, j: int, X: Matrix, first: int) -> int:
        """Write the table's column j into X, from the feature `first`. Returns the cells filled."""
        words = read_words(table, j)
        rule = Categories(self.fill, self.categories)
        codes = {word: rule.code(word) for word in set(words)}
        for i, word in enumerate(words):
            if codes[word] != NOWHERE:
                X.data[i * X.n_features + first + codes[word]] = 1.0
        unseen = {word or self.fill for word, code in codes.items() if code == NOWHERE}
        if unseen:
            table.notes.append(
                f"{self.name!r} has values that training never saw, which count as none of its "
                f"categories: {listed(sorted(unseen), 5)}"
            )
        return words.count(None)


Column: TypeAlias = NumericColumn | TextColumn


def learn_column(table: Table, j: int, as_text: bool) -> Column:
    """The encoding of a training column. A gap takes the mean, or the commonest category."""
    name = table.names[j]
    if not as_text and is_numeric(table.column(j)):
        hint = f"; correct it, or pass --categorical {name!r} if the column holds categories"
        values = [value for value in read_numbers(table, j, hint) if value is not None]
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
