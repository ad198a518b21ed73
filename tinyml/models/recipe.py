"""The recipe by which a model that the command trained turns named cells into features.

docs/spec/format.md has its JSON. The command builds on this reader, and on these columns and rules.
"""

import json

from tinyml.core.buffers import FLOAT_MAX
from tinyml.core.checks import within
from tinyml.core.numerals import read_number
from tinyml.core.platform import warn
from tinyml.core.spelling import MISSING, folded, is_missing, name_key
from tinyml.models.cells import NOWHERE, Code, OneHot, as_cell, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, TypeAlias

    from tinyml.core.hints import Cell

    Fields: TypeAlias = dict[str, Any]  # unchecked JSON
    Column: TypeAlias = "NumericColumn | TextColumn"

# What reading JSON of the wrong shape may raise:
DAMAGE = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RuntimeError)


class NumericColumn:
    """One feature. `fill` stands in for a gap; with None, a gap is an error."""

    def __init__(self, name: str, fill: "float | None") -> None:
        self.name = name
        self.fill = fill

    def features(self) -> "list[str]":
        return [self.name]

    def value(self, number: "float | None") -> float:
        """The feature for a number, or for a gap."""
        value = self.fill if number is None else number
        if value is None:
            raise ValueError("it is missing, and this model has no fill")
        return value


class TextColumn:
    """A 0 or 1 for each category. A gap is the category `fill`."""

    def __init__(self, name: str, fill: str, categories: "list[str]") -> None:
        self.name = name
        self.fill = fill
        self.categories = categories
        codes = range(len(categories))
        self.loose = Code([folded(word) for word in categories], codes, NOWHERE, False)
        self.exact = Code(categories, codes, None, False)  # "a" and "A" may both be categories

    def features(self) -> "list[str]":
        return [self.name + "=" + category for category in self.categories]

    def code(self, word: "str | None") -> int:
        """The place of its category, whatever its letter case and spacing; or NOWHERE."""
        filled = self.fill if word is None else word
        (code,) = self.exact.apply(filled)
        if code is None:
            (code,) = self.loose.apply(folded(filled))
        assert isinstance(code, int)
        return code


class RowEncoder:
    """The part of a recipe that says how each column is written, and what it becomes."""

    def __init__(self, fields: "Fields") -> None:
        self.columns = [_column(entry[0], entry[1], entry[2:]) for entry in fields["columns"]]
        self.decorations = {
            name: (as_text(before), as_text(after))
            for name, (before, after) in dict(fields.get("decorations", {})).items()
        }
        self.decimal_mark: str = fields["decimal"] if fields.get("decimal") in (".", ",") else ""
        self.missing = [as_text(entry) for entry in fields.get("missing", ())]
        self.names = [column.name for column in self.columns]
        self.gaps = [declared_gaps(self.missing, name) for name in self.names]
        self.warned: list[str] = []  # the columns that have met an unseen category

    def encode(self, row: "dict[str, object]", number: int) -> "list[Cell]":
        """The features of row `number`. Keys that name no column are ignored."""
        features: list[Cell] = []
        for column, gaps, value in zip(self.columns, self.gaps, by_name(self.names, row, number)):
            try:
                cell = as_cell(value)
                if isinstance(cell, str):
                    cell = None if folded(cell) in gaps else cell.strip()
                if isinstance(column, TextColumn):
                    features += self._flags(column, None if cell in gaps else cell)
                else:
                    cell = self._number(column.name, cell) if isinstance(cell, str) else cell
                    features.append(column.value(None if cell in gaps else cell))
                    if not within(features[-1], -FLOAT_MAX, FLOAT_MAX):
                        raise ValueError("%r is no number that fits a 32-bit float" % (value,))
            except ValueError as error:
                raise ValueError("row %d, column %r: %s" % (number, column.name, error))
        return features

    def _flags(self, column: TextColumn, cell: "Cell") -> "Sequence[Cell]":
        if isinstance(cell, float) and cell % 1 == 0 and str(cell) not in column.exact.codes:
            cell = int(cell)  # 2007.0 is the category "2007"
        word = None if cell is None or str(cell).lower() in MISSING else str(cell)
        name, code = column.name, column.code(word)
        if code == NOWHERE and name not in self.warned:
            self.warned.append(name)
            warn("training never saw %r in %r, so it counts as no category" % (word, name), 4)
        return OneHot(len(column.categories)).apply(code)

    def _number(self, name: str, text: str) -> "float | None":
        """A number that is still text, read as the command reads a file's."""
        bare, (before, after) = text, self.decorations.get(name, ("", ""))
        if bare.startswith(before) and bare.endswith(after):
            bare = bare[len(before) : len(bare) - len(after)].strip()
        if is_missing(bare):
            return None
        if bare.isdigit():
            return int(bare)  # so that a board keeps all the digits of a Unix time
        number = read_number(bare, self.decimal_mark)
        if number is None:
            raise ValueError("%r is not a number" % text)
        return number


def read_recipe(text: bytes) -> "tuple[RowEncoder, Fields]":
    """The encoder of a recipe's JSON, and all its fields, of which the command needs more."""
    try:
        fields = json.loads(str(text, "utf-8"))
        return RowEncoder(fields), fields
    except DAMAGE:
        raise ValueError("invalid model: bad columns")


def _column(name: object, fill: "Cell", categories: "Sequence[object]") -> "Column":
    if categories:
        return TextColumn(as_text(name), as_text(fill), [as_text(word) for word in categories])
    number = as_cell(fill)
    return NumericColumn(as_text(name), None if number is None else float(number))


def as_text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError("expected text")
    return value


def declared_gaps(entries: "Sequence[str]", name: str) -> "list[Cell]":
    """The words and numbers that `--missing` named for a column, as VALUE or COLUMN=VALUE."""
    found: list[Cell] = []
    for entry in entries:
        parts = entry.rsplit("=", 1)
        if len(parts) == 1 or name_key(parts[0]) in ("", name_key(name)):
            found.append(folded(parts[-1]))
            try:
                found.append(float(parts[-1]))
            except ValueError:
                pass
    return found


def by_name(names: "Sequence[str]", row: "dict[str, object]", number: int) -> "list[object]":
    """The row's value for each name. A key may differ from it in letter case and spacing."""
    keys = list(names)
    others = [key for key in row if key not in names] if any(n not in row for n in names) else []
    for j, name in enumerate(names if others else ()):
        alike = [key for key in others if name not in row and name_key(str(key)) == name_key(name)]
        if len(alike) > 1:
            raise ValueError("row %d has the column %r twice: %s" % (number, name, shown(alike)))
        if alike:
            keys[j] = alike[0]
            others.remove(alike[0])
    absent = [key for key in keys if key not in row]
    if absent:
        hint = "it has the unknown " + shown(others) if others else "for a gap, give None"
        raise ValueError("row %d lacks the columns %s; %s" % (number, shown(absent), hint))
    return [row[key] for key in keys]
