"""What the encoders share: finding each column's categories, and which of them are rare."""

from math import isfinite

from tinyml.core.checks import plain, sequence
from tinyml.core.params import check_limit, check_that, is_integer, is_number
from tinyml.models.cells import as_cell, shown
from tinyml.models.encoding import checked_cells
from tinyml.models.raw_rows import NAN
from tinyml.base.families.tables import EncodingPlan, RawTable, TableTransformer, counted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from tinyml.core.arrays import Array
    from tinyml.core.hints import Cell, Column, Label, Table
    from tinyml.core.progress import Progress
    from tinyml.base.state import State

INFREQUENT = "infrequent_sklearn"  # scikit-learn's name for a column's rare categories together


def in_order(distinct: "Iterable[Label]", where: str) -> "list[Cell]":
    """Sorted, with the gap last."""
    present = [cell for cell in distinct if cell is not None]
    if any(isinstance(cell, float) and not isfinite(cell) for cell in present):
        raise ValueError("%s holds an infinity" % where)
    if len({isinstance(cell, str) for cell in present}) > 1:
        raise ValueError("%s mixes text and numbers: %s" % (where, shown(present)))
    return sorted(present) + [cell for cell in distinct if cell is None]


class Found:
    """A column's `categories`, split into the `frequent` and the `rare`, which share one code."""

    def __init__(self, categories: "list[Cell]", rare: "set[Cell]", gap: "Cell") -> None:
        self.categories = categories
        self.frequent = [category for category in categories if category not in rare]
        self.rare = [category for category in categories if category in rare]
        self.gap = gap  # as the user wrote it: None or NaN

    def written(self, cells: "Iterable[Cell]") -> "list[Cell]":
        return [self.gap if cell is None else cell for cell in cells]


class Encoder(TableTransformer):
    """Its State has `found`, with an entry for each column."""

    _PARAMS: "tuple[str, ...]" = (
        "categories",
        "dtype",
        "handle_unknown",
        "min_frequency",
        "max_categories",
    )
    _GAP_MAY_BE_RARE = True
    handle_unknown: str
    categories: "str | Sequence[Iterable[Label]]"
    min_frequency: "float | None"
    max_categories: "int | None"
    dtype: object
    categories_: "list[Array[Label]]"
    infrequent_categories_: "list[Array[Label] | None]"

    def _check_params(self) -> None:
        given = plain(self.categories)
        are_lists = isinstance(given, (list, tuple)) and all(
            isinstance(plain(own), (list, tuple, range)) for own in given
        )
        check_that(are_lists, "categories", given, "a list for each column", "auto")
        least = self.min_frequency
        holds = is_integer(least, 1, 1e30) or (is_number(least, 0, 1) and least not in (0, 1))
        check_that(holds, "min_frequency", least, "a count, or a share below 1", None)
        check_limit("max_categories", self.max_categories, 1)
        check_dtype(self.dtype)

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> "State":
        table = RawTable(X)
        found = self._find(table)
        progress.tick()
        return self._planned(found, EncodingPlan(table.width, table.names))

    def _planned(self, found: "list[Found]", plan: EncodingPlan) -> "State":
        """Give an empty plan the rules for these categories."""
        raise NotImplementedError

    def _find(self, table: RawTable) -> "list[Found]":
        if not isinstance(self.categories, str) and len(self.categories) != table.width:
            raise ValueError(
                "categories has %d lists, but X has %d columns"
                % (len(self.categories), table.width)
            )
        found = []
        for j in range(table.width):
            cells = table.column(j)
            counts, written = counted(cells), [row[j] for row in table.rows]
            if isinstance(self.categories, str):
                categories = in_order(counts, table.title(j))
            else:
                written = list(self.categories[j])
                categories = [as_cell(category) for category in written]
                known = set(categories)
                if not known or len(known) < len(categories):
                    raise ValueError("the categories of %s repeat, or are none" % table.title(j))
                for i, cell in enumerate(cells if self.handle_unknown == "error" else ()):
                    if cell not in known:
                        raise table.fault(i, j, "found the unknown category %r" % (cell,))
            ranked = [own for own in categories if self._GAP_MAY_BE_RARE or own is not None]
            gap = None if any(cell is None for cell in written) else NAN
            found.append(Found(categories, self._rare(ranked, counts, len(cells)), gap))
        return found

    def _rare(self, categories: "list[Cell]", counts: "dict[Cell, int]", n: int) -> "set[Cell]":
        least = self.min_frequency or 0
        least = least * n if least < 1 else least
        rare = {own for own in categories if counts.get(own, 0) < least}
        if self.max_categories and len(categories) - len(rare) >= self.max_categories:
            order = sorted([(counts.get(own, 0), at) for at, own in enumerate(categories)])
            rare = {categories[at] for _, at in order[: len(order) - self.max_categories + 1]}
        return rare

    def _found(self) -> "list[Found]":
        found = self._fitted().attributes.get("found")
        if not isinstance(found, list):
            raise AttributeError("an encoder that was loaded from a file only transforms")
        return found

    def _derive(self, state: "State", name: str) -> object:
        if name == "categories_":
            return [own.written(own.categories) for own in self._found()]
        return [own.written(own.rare) or None for own in self._found()]

    def _encoded_rows(self, X: "Table") -> "list[list[Cell]]":
        """The rows for `inverse_transform`, checked."""
        width, (rows, _) = self._predictor().stages[0].n_outputs, sequence(X)
        return [list(map(as_cell, checked_cells(row, width, i))) for i, row in enumerate(rows)]


def check_dtype(dtype: object) -> None:
    holds = dtype is None or any(word in str(dtype) for word in ("int", "float", "bool"))
    check_that(holds, "dtype", dtype, "a type of number", None)


def typed(rows: "list[list[Label]]", dtype: object) -> "list[list[Label]]":
    """The rows as integers, if `dtype` names such a type. A gap stays NaN."""
    if dtype is None or "float" in str(dtype):
        return rows
    return [[int(value) if value == value else value for value in row] for row in rows]
