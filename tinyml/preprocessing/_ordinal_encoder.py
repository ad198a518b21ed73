"""A number for each category."""

from tinyml.core.delay import delayed
from tinyml.core.params import LARGEST, check_choice, check_that, is_integer, is_number
from tinyml.models.cells import Code, as_cell
from tinyml.models.raw_rows import NAN
from tinyml.base.families.tables import EncodingPlan, title
from tinyml.preprocessing._categories import INFREQUENT, Encoder, typed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from tinyml.core.arrays import Array, results
    from tinyml.core.hints import Cell, Label, Table
    from tinyml.base.state import State
    from tinyml.preprocessing._categories import Found
else:
    results = delayed("tinyml.core.arrays.results")


class OrdinalEncoder(Encoder):
    """Each category as its place among its column's, from 0.

    categories             "auto" for those of the fit, sorted; or a list of them for each column
    dtype                  None for floats, or a type such as `int`
    handle_unknown         "error", or "use_encoded_value"
    unknown_value          that value: an integer that no category has, or NaN
    encoded_missing_value  what a gap becomes, if the fit had one in that column
    min_frequency          categories with a smaller count or share are rare, and share one code
    max_categories         the most codes in a column; the rarest categories share the last
    """

    _PARAMS = Encoder._PARAMS + ("unknown_value", "encoded_missing_value")
    _ATTRIBUTES = ("categories_", "infrequent_categories_")
    _KEEPS_SHAPE = True
    _GAP_MAY_BE_RARE = False

    def __init__(
        self,
        *,
        categories: "str | Sequence[Iterable[Label]]" = "auto",
        dtype: object = None,
        handle_unknown: str = "error",
        unknown_value: "float | None" = None,
        encoded_missing_value: float = NAN,
        min_frequency: "float | None" = None,
        max_categories: "int | None" = None,
    ) -> None:
        self.categories = categories
        self.dtype = dtype
        self.handle_unknown = handle_unknown
        self.unknown_value = unknown_value
        self.encoded_missing_value = encoded_missing_value
        self.min_frequency = min_frequency
        self.max_categories = max_categories

    def _transformed(self, X: "Table") -> "list[list[Label]]":
        return typed(Encoder._transformed(self, X), self.dtype)

    def inverse_transform(self, X: "Table") -> "Array[list[Label]]":
        """Each row's categories, with None for one that was unknown."""
        meanings: list[dict[Cell, Cell]] = []
        for own in self._found():
            meaning: dict[Cell, Cell] = {}
            if self.handle_unknown != "error":
                meaning[_as_code(self.unknown_value)] = None
            for category, code in zip(own.categories, self._codes(own)):
                meaning[code] = own.gap if category is None else category
            if own.rare:
                meaning[len([cell for cell in own.frequent if cell is not None])] = INFREQUENT
            meanings.append(meaning)
        rows = self._encoded_rows(X)
        for i, row in enumerate(rows):
            for j, code in enumerate(row):
                if code not in meanings[j]:
                    raise ValueError(
                        "row %d, column %d: no category has the code %r" % (i, j, code)
                    )
                row[j] = meanings[j][code]
        return results.result(rows, X)

    def _check_params(self) -> None:
        Encoder._check_params(self)
        check_choice("handle_unknown", self.handle_unknown, "error", "use_encoded_value")
        unknown, missing = self.unknown_value, self.encoded_missing_value
        if self.handle_unknown == "error":
            wanted = 'None, unless handle_unknown is "use_encoded_value"'
            check_that(unknown is None, "unknown_value", unknown, wanted)
        else:
            holds = is_integer(unknown, -LARGEST, LARGEST) or unknown != unknown
            check_that(holds, "unknown_value", unknown, "an integer or NaN")
        holds = is_number(missing, -LARGEST, LARGEST) or missing != missing
        check_that(holds, "encoded_missing_value", missing, "a number or NaN")

    def _planned(self, found: "list[Found]", plan: EncodingPlan) -> "State":
        strict = self.handle_unknown == "error"
        unknown = _as_code(self.unknown_value)
        for j, own in enumerate(found):
            codes = self._codes(own)
            taken = [code for cell, code in zip(own.categories, codes) if cell is not None]
            if unknown in taken:
                raise ValueError(
                    "unknown_value is the code of a category of " + title(plan.names, j)
                )
            if None in own.categories and self.encoded_missing_value in taken:
                raise ValueError(
                    "encoded_missing_value is a category's code in " + title(plan.names, j)
                )
            plan.outputs += plan.add(j, Code(own.categories, codes, unknown, strict))
        return plan.state(found=found)

    def _codes(self, own: "Found") -> "list[Cell]":
        """That of each of a column's categories."""
        present = [category for category in own.frequent if category is not None]
        codes: dict[Cell, Cell] = {category: float(at) for at, category in enumerate(present)}
        codes[None] = _as_code(self.encoded_missing_value)
        return [codes.get(category, float(len(present))) for category in own.categories]


def _as_code(value: "float | None") -> "Cell":
    return None if value is None else as_cell(float(value))
