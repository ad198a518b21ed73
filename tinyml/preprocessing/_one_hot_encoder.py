"""A column for each category."""

from tinyml.core.checks import plain
from tinyml.core.delay import delayed
from tinyml.core.params import check_choice, check_flag, check_that
from tinyml.models.cells import NOWHERE, Code, OneHot, as_cell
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


class OneHotEncoder(Encoder):
    """For each category of each column, 1 if the row has it and else 0. A gap is a category.

    categories      "auto" for those of the fit, sorted; or a list of them for each column
    drop            the category that gets no column: None, "first", "if_binary", or one a column
    sparse_output   if True the rows, which are dense either way, also have `toarray` and `shape`
    dtype           None for floats, or a type such as `int`
    handle_unknown  "error"; "ignore", for all zeros; or "infrequent_if_exist"
    min_frequency   categories with a smaller count or share are rare, and share one column
    max_categories  the most columns that one column may become; the rarest share the last
    feature_name_combiner  only "concat"
    """

    _PARAMS = Encoder._PARAMS + ("drop", "sparse_output", "feature_name_combiner")
    _ATTRIBUTES = ("categories_", "drop_idx_", "infrequent_categories_")
    drop_idx_: "Array[int | None] | None"

    def __init__(
        self,
        *,
        categories: "str | Sequence[Iterable[Label]]" = "auto",
        drop: "str | Sequence[Label] | None" = None,
        sparse_output: bool = True,
        dtype: object = None,
        handle_unknown: str = "error",
        min_frequency: "float | None" = None,
        max_categories: "int | None" = None,
        feature_name_combiner: str = "concat",
    ) -> None:
        self.categories = categories
        self.drop = drop
        self.sparse_output = sparse_output
        self.dtype = dtype
        self.handle_unknown = handle_unknown
        self.min_frequency = min_frequency
        self.max_categories = max_categories
        self.feature_name_combiner = feature_name_combiner

    def _transformed(self, X: "Table") -> "list[list[Label]]":
        return typed(Encoder._transformed(self, X), self.dtype)

    def _is_sparse(self) -> bool:
        return self.sparse_output

    def inverse_transform(self, X: "Table") -> "Array[list[Label]]":
        """Each row's categories. All zeros are the dropped category, or else None."""
        rows = self._encoded_rows(X)
        columns, first = [], 0
        for kept, dropped in self._kept():
            flags = [row[first : first + len(kept)] for row in rows]
            columns.append([_chosen(own, kept, dropped) for own in flags])
            first += len(kept)
        return results.result([list(row) for row in zip(*columns)], X)

    def _check_params(self) -> None:
        Encoder._check_params(self)
        drop, choices = plain(self.drop), ("first", "if_binary", None)
        check_that(isinstance(drop, (list, tuple)), "drop", drop, "a list", *choices)
        check_flag("sparse_output", self.sparse_output)
        unknown = self.handle_unknown
        check_choice("handle_unknown", unknown, "error", "ignore", "infrequent_if_exist")
        check_choice("feature_name_combiner", self.feature_name_combiner, "concat")

    def _planned(self, found: "list[Found]", plan: EncodingPlan) -> "State":
        strict = self.handle_unknown == "error"
        drops = [self._dropped(own, j, plan) for j, own in enumerate(found)]
        for j, (own, drop) in enumerate(zip(found, drops)):
            kept = [category for at, category in enumerate(own.frequent) if at != drop]
            codes = {category: code for code, category in enumerate(kept)}
            shared = len(kept) if own.rare and drop != len(own.frequent) else NOWHERE
            for category in own.rare:
                codes[category] = shared
            unknown = shared if self.handle_unknown == "infrequent_if_exist" else NOWHERE
            in_turn = [codes.get(category, NOWHERE) for category in own.categories]
            (place,) = plan.add(j, Code(own.categories, in_turn, unknown, strict))
            plan.outputs += plan.add(place, OneHot(len(kept) + (shared != NOWHERE)))
        places = [
            None if drop is None else own.categories.index((own.frequent + own.rare)[drop])
            for own, drop in zip(found, drops)
        ]
        return plan.state(found=found, drops=drops, drop_idx_=None if self.drop is None else places)

    def _dropped(self, own: "Found", j: int, plan: EncodingPlan) -> "int | None":
        """Which of the column's frequent categories, and then its rare ones, gets no column."""
        if self.drop is None:
            return None
        if isinstance(self.drop, str):
            is_binary = len(own.frequent) + bool(own.rare) == 2
            return 0 if self.drop == "first" or is_binary else None
        if len(self.drop) != plan.width:
            raise ValueError("drop must name a category for each of the %d columns" % plan.width)
        category = as_cell(self.drop[j])
        if category not in own.frequent:
            raise ValueError(
                "drop names %r, which is rare or not in %s" % (category, title(plan.names, j))
            )
        return own.frequent.index(category)

    def _kept(self) -> "list[tuple[list[Cell], Cell]]":
        """For each column, the categories that have a column, and the one that was dropped."""
        found, drops, kept = self._found(), self._fitted().attributes["drops"], []
        assert isinstance(drops, list)
        for own, drop in zip(found, drops):
            titles = own.written(own.frequent) + ([INFREQUENT] if own.rare else [])
            dropped = None if drop is None else titles.pop(drop)
            kept.append((titles, dropped))
        return kept

    def _names_out(self, names: "list[str]") -> "list[str]":
        columns = zip(names, self._kept())
        return ["%s_%s" % (name, category) for name, (kept, _) in columns for category in kept]


def _chosen(flags: "list[Label]", kept: "list[Cell]", dropped: "Cell") -> "Cell":
    return kept[flags.index(max(flags))] if any(flags) else dropped
