"""`Table`: a data file as named columns of text."""

import difflib
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, compress
from typing import NamedTuple

from tinyml.core.spelling import name_key
from tinyml.host.data.columns.numerals import NumberReader
from tinyml.host.text import listed


class Origin(NamedTuple):
    """A row's file, and which of its blocks between blank lines the row is in."""

    path: str
    block: int


@dataclass
class Table:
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
    origins: list[Origin] = field(default_factory=list)  # by row, if the format has blocks
    several: bool = False  # whether it was joined from the files of a folder or a list

    @cached_property
    def number_reader(self) -> NumberReader:
        """What reads numbers in this file's style."""
        return NumberReader(chain.from_iterable(self.rows), self.separator, self.usual_mark)

    @cached_property
    def _places_by_key(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for j, name in enumerate(self.names):
            places.setdefault(name_key(name), []).append(j)
        return places

    def column(self, j: int) -> list[str]:
        """The cells of a column."""
        return [row[j] for row in self.rows]

    def rewrite(self, j: int, cells: dict[str, str]) -> None:
        """Replace each cell of a column. The new ones may settle the style of numbers."""
        for row in self.rows:
            row[j] = cells[row[j]]
        vars(self).pop("number_reader", None)

    def find(self, name: str) -> int | None:
        """The column of that name, whatever its letter case and spacing. Two are a ValueError."""
        alike = self._places_by_key.get(name_key(name), [])
        found = [j for j in alike if self.names[j] == name] or alike
        if len(found) > 1:
            raise ValueError(f"{self.source} has {len(found)} columns named {name!r}")
        return found[0] if found else None

    def has(self, name: str) -> bool:
        """Whether `place` finds a column."""
        is_number = name.isdecimal() and 0 < int(name) <= len(self.names)
        return self.find(name) is not None or name == "last" or is_number

    def path_of(self, i: int) -> str:
        """The file that row i came from."""
        return self.origins[i].path if self.origins else self.source

    def paths(self) -> list[str]:
        """The files that the rows came from."""
        return list(dict.fromkeys(origin.path for origin in self.origins)) or [self.source]

    def place(self, name: str) -> int:
        """The column that a user means: by name, by number from 1, or "last"."""
        j = self.find(name)
        if j is not None:
            return j
        if name == "last":
            return len(self.names) - 1
        if name.isdecimal() and 0 < int(name) <= len(self.names):
            return int(name) - 1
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
            f"{self.path_of(i)}, line {self.lines[i]}, column {self.names[j]!r}: {problem}"
        )

    def keep_rows(self, wanted: list[bool], why: str) -> None:
        """Drop the other rows, with a note. `why` describes them, as in "with no features"."""
        if not all(wanted):
            first, count = wanted.index(False), wanted.count(False)
            where = f"line {self.lines[first]}" + f" of {self.path_of(first)}" * self.several
            self.notes.append(f"left out {count} rows {why}, the first on {where}")
            self.origins = list(compress(self.origins, wanted))
            self.rows = list(compress(self.rows, wanted))
            self.lines = list(compress(self.lines, wanted))
        if not self.rows:
            raise ValueError(f"{self.source} has no rows, except any {why}")
