"""The rules by which a table's cells become numbers, for the encoders and for the command alike.

A cell is text, a number, or None for a gap. A rule makes `width` new cells from one.
"""

from tinyml.core.checks import plain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Cell

NOWHERE = -1  # the code of a category that has no column of its own
MAX_SHOWN = 8


def as_cell(given: object) -> "Cell":
    """None, NaN and pandas' NA are all the gap."""
    value = plain(given)
    if isinstance(value, (str, int, float, bool)):
        return value if value == value else None
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return None
    raise ValueError("%r is neither text nor a number" % (value,))


def shown(values: "Sequence[object]") -> str:
    """The first few, for a message."""
    return ", ".join(map(repr, values[:MAX_SHOWN])) + (", ..." if len(values) > MAX_SHOWN else "")


class Rule:
    width = 1

    def apply(self, cell: "Cell") -> "Sequence[Cell]":
        raise NotImplementedError

    def fields(self) -> "list[object]":
        """Its name in a file, and then its constructor's arguments."""
        raise NotImplementedError


class Fill(Rule):
    """`value` in place of each cell that equals `missing`."""

    def __init__(self, missing: "Cell", value: "Cell") -> None:
        self.missing = missing
        self.value = value

    def apply(self, cell: "Cell") -> "Sequence[Cell]":
        return [self.value if cell == self.missing else cell]

    def fields(self) -> "list[object]":
        return ["fill", self.missing, self.value]


class Code(Rule):
    """Each category's code. Any other cell gets the code `unknown`, or if `strict` is refused."""

    def __init__(
        self, categories: "Sequence[Cell]", codes: "Sequence[Cell]", unknown: "Cell", strict: bool
    ) -> None:
        self.categories = categories
        self.codes = dict(zip(categories, codes))
        self.unknown = unknown
        self.strict = strict

    def apply(self, cell: "Cell") -> "Sequence[Cell]":
        if self.strict and cell not in self.codes:
            raise ValueError(
                "found the unknown category %r, where the fit had %s; see handle_unknown"
                % (cell, shown(self.categories))
            )
        return [self.codes.get(cell, self.unknown)]

    def is_mistaken(self, cell: "Cell") -> bool:
        """Whether it is unknown, and so gets the very code of a category that was dropped."""
        if cell in self.codes or self.strict or self.unknown != NOWHERE:
            return False
        return any(code == NOWHERE and own is not None for own, code in self.codes.items())

    def fields(self) -> "list[object]":
        codes = [self.codes[category] for category in self.categories]
        return ["code", self.categories, codes, self.unknown, self.strict]


class OneHot(Rule):
    """For each code from 0 to `width` - 1, 1 if the cell is that code and else 0."""

    def __init__(self, width: int) -> None:
        self.width = width

    def apply(self, cell: "Cell") -> "Sequence[Cell]":
        return [1.0 if cell == code else 0.0 for code in range(self.width)]

    def fields(self) -> "list[object]":
        return ["one-hot", self.width]
