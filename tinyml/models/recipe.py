"""Rows by column name, for a model that the command trained. docs/format.md has the recipe."""

import json

from tinyml.core.buffers import FLOAT_MAX
from tinyml.core.checks import within
from tinyml.core.platform import warn
from tinyml.core.spelling import MISSING, folded, is_missing, name_key
from tinyml.models.cells import NOWHERE, Code, Fill, OneHot, as_cell, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Cell


class Categories:
    """A column of words. A gap is the category `fill`, and letter case and spacing are ignored."""

    def __init__(self, fill: str, categories: "Sequence[str]") -> None:
        codes = range(len(categories))
        self.fill = Fill(None, fill)
        self.loose = Code([folded(word) for word in categories], codes, NOWHERE, False)
        self.exact = Code(categories, codes, None, False)  # "a" and "A" may both be categories
        self.one_hot = OneHot(len(categories))

    def code(self, word: "str | None") -> int:
        """The place of its category, or NOWHERE."""
        (filled,) = self.fill.apply(word)
        (code,) = self.exact.apply(filled)
        if code is None:
            (code,) = self.loose.apply(folded(str(filled)))
        assert isinstance(code, int)
        return code


class Recipe:
    """What the command knew of its table's columns, from the file's JSON."""

    def __init__(self, text: bytes) -> None:
        try:
            fields = json.loads(str(text, "utf-8"))
            self.names: list[str] = [entry[0] + "" for entry in fields["columns"]]
            self.columns = [
                Categories(entry[1], entry[2:]) if entry[2:] else Fill(None, as_cell(entry[1]))
                for entry in fields["columns"]
            ]
            self.decorations: dict[str, list[str]] = dict(fields.get("decorations", {}))
            self.has_commas = fields.get("decimal") == ","
            self.declared = [_declared(fields.get("missing", ()), name) for name in self.names]
        except (ValueError, TypeError, LookupError, AttributeError, RuntimeError):
            raise ValueError("invalid model: bad columns")
        self.warned: list[str] = []  # the columns that have met an unseen category

    def encode(self, row: "dict[str, object]", number: int) -> "list[Cell]":
        """The features of row `number`. Keys that name no column are ignored."""
        features: list[Cell] = []
        given = by_name(self.names, row, number)
        for name, column, declared, value in zip(self.names, self.columns, self.declared, given):
            try:
                cell = as_cell(value)
                if isinstance(cell, str):
                    cell = None if folded(cell) in declared else cell.strip()
                if isinstance(column, Categories):
                    features += self._flags(name, column, None if cell in declared else cell)
                else:
                    cell = self._number(name, cell) if isinstance(cell, str) else cell
                    features += column.apply(None if cell in declared else cell)
                    if not within(features[-1], -FLOAT_MAX, FLOAT_MAX):
                        raise ValueError("%r is no number that fits a 32-bit float" % (value,))
            except ValueError as error:
                raise ValueError("row %d, column %r: %s" % (number, name, error))
        return features

    def _flags(self, name: str, column: Categories, cell: "Cell") -> "Sequence[Cell]":
        if isinstance(cell, float) and cell % 1 == 0 and str(cell) not in column.exact.codes:
            cell = int(cell)  # 2007.0 is the category "2007"
        word = None if cell is None or str(cell).lower() in MISSING else str(cell)
        code = column.code(word)
        if code == NOWHERE and name not in self.warned:
            self.warned.append(name)
            warn("training never saw %r in %r, so it counts as no category" % (word, name), 4)
        return column.one_hot.apply(code)

    def _number(self, name: str, text: str) -> "float | None":
        """A number that is still text, written as the training file wrote it."""
        bare, (before, after) = text, self.decorations.get(name, ("", ""))
        if bare.startswith(before) and bare.endswith(after):
            bare = bare[len(before) : len(bare) - len(after)].strip()
        if is_missing(bare):
            return None
        if self.has_commas and "." in bare:
            raise ValueError("%r has a point, where training had decimal commas" % text)
        try:
            return float((bare.replace(",", ".") if self.has_commas else bare).rstrip("% "))
        except ValueError:
            raise ValueError("%r is not a number" % text)


def _declared(entries: "Sequence[str]", name: str) -> "list[Cell]":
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
