"""`TextTable`: a data file as named columns of text."""

import difflib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from operator import itemgetter
from typing import NamedTuple

from tinyml.core.hints import Label
from tinyml.core.spelling import name_key
from tinyml.host.data.columns.notation import NumberReader, plain_values
from tinyml.host.text import listed


class Origin(NamedTuple):
    """A row's file, and which of its blocks between blank lines the row is in."""

    path: str
    block: int


@dataclass
class TextTable:
    """Without a header, the columns are named 1, 2, ... Rows count by i, and columns by j."""

    source: str  # how messages name the file
    names: list[str]
    rows: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)  # the line on which each row starts
    has_header: bool = True
    separator: str = ","
    sparse: bool = False
    notes: list[str] = field(default_factory=list)  # what the user should know was done
    nominal: set[int] = field(default_factory=set)  # the columns that the file calls categorical
    usual_mark: str = ""  # the decimal mark to assume if the cells do not settle it
    origins: list[Origin] = field(default_factory=list)  # by row; one block, unless given
    several: bool = False  # whether it was joined from the files of a folder or a list
    lost: Mapping[str, str] = field(default_factory=dict)  # the fault of each that gave no rows

    def __post_init__(self) -> None:
        self.origins = self.origins or [Origin(self.source, 0)] * len(self.rows)
        self._plain: dict[int, Sequence[float] | None] = {}  # by column

    @cached_property
    def number_reader(self) -> NumberReader:
        """What reads numbers in this file's style."""
        return NumberReader(self.rows, self.separator, self.usual_mark)

    @cached_property
    def _places_by_key(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for j, name in enumerate(self.names):
            places.setdefault(name_key(name), []).append(j)
        return places

    def add_row(self, cells: list[str], line: int, block: int = 0) -> None:
        self.rows.append(cells)
        self.lines.append(line)
        self.origins.append(Origin(self.source, block))

    def column(self, j: int) -> list[str]:
        """The cells of a column."""
        return list(map(itemgetter(j), self.rows))

    def plain_numbers(self, j: int) -> Sequence[float] | None:
        """A column's values, if all are plain numbers. They are read only once."""
        if j not in self._plain:
            self._plain[j] = plain_values(self.column(j))
        return None if "," in self.number_reader.decimal_marks else self._plain[j]

    def set_cell(self, i: int, j: int, cell: str) -> None:
        """Change a cell, so that its column is read anew."""
        self.rows[i][j] = cell
        self._plain.pop(j, None)

    def number(self, cell: str) -> float | None:
        """None unless the cell is surely one number. Reading its column reports any doubt."""
        try:
            return self.number_reader.read(cell)
        except ValueError:
            return None

    def rewrite(self, j: int, cells: dict[str, str]) -> None:
        """Replace each cell of a column. The new ones may settle the style of numbers."""
        for i, cell in enumerate(self.column(j)):
            self.set_cell(i, j, cells[cell])
        vars(self).pop("number_reader", None)

    def find(self, name: str) -> int | None:
        """The column of that name, whatever its letter case and spacing. Two are a ValueError."""
        alike = self._places_by_key.get(name_key(name), [])
        found = [j for j in alike if self.names[j] == name] or alike
        if len(found) > 1:
            raise ValueError(f"{self.source} has {len(found)} columns named {name!r}")
        return found[0] if found else None

    def paths(self) -> list[str]:
        """The files that the rows came from."""
        return list(dict.fromkeys(origin.path for origin in self.origins)) or [self.source]

    def by_row(self, label_of: Mapping[str, Label]) -> list[Label]:
        """Each row's label, from those of the files."""
        return [label_of[origin.path] for origin in self.origins]

    def resolve(self, name: str) -> int | None:
        """The column that a user means: by name, by number from 1, or "last"."""
        if (j := self.find(name)) is not None:
            return j
        if name == "last":
            return len(self.names) - 1
        return int(name) - 1 if name.isdecimal() and 0 < int(name) <= len(self.names) else None

    def place(self, name: str) -> int:
        """`resolve`, for a column that must be there."""
        if (j := self.resolve(name)) is not None:
            return j
        if not self.has_header:
            hint = f"it has no header, so give a number from 1 to {len(self.names)}"
        elif near := difflib.get_close_matches(name, self.names, 1):
            hint = f"did you mean {near[0]!r}?"
        else:
            hint = "it has " + listed(self.names)
        raise ValueError("; ".join([f"{self.source} has no column {name!r}", hint, *self.notes]))

    def fault(self, i: int, j: int, problem: object) -> ValueError:
        """An error that says where the cell is in the file."""
        return ValueError(
            f"{self.origins[i].path}, line {self.lines[i]}, column {self.names[j]!r}: {problem}"
        )

    def keep_rows(self, wanted: list[bool], why: str) -> None:
        """Drop the other rows, with a note. `why` describes them, as in "with no features"."""
        if not all(wanted):
            first, count = wanted.index(False), wanted.count(False)
            where = f"line {self.lines[first]}" + f" of {self.origins[first].path}" * self.several
            self.notes.append(f"left out {count} rows {why}, the first on {where}")
            self.origins = list(compress(self.origins, wanted))
            self.rows = list(compress(self.rows, wanted))
            self.lines = list(compress(self.lines, wanted))
            self._plain.clear()
        if not self.rows:
            raise ValueError(f"{self.source} has no rows, except any {why}")
