"""One value for each column's gaps."""

from tinyml.core.buffers import numbered
from tinyml.core.checks import plain
from tinyml.core.params import check_choice, check_flag, check_that
from tinyml.core.platform import warn
from tinyml.core.statistics import moments
from tinyml.ops.sorting import sort_rows
from tinyml.models.cells import Code, Fill, as_cell
from tinyml.models.encoding import Encoding, as_number
from tinyml.models.raw_rows import NAN
from tinyml.base.families.tables import EncodingPlan, RawTable, TableTransformer, counted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.arrays import Array
    from tinyml.core.hints import Cell, Column, Label, Table
    from tinyml.core.progress import Progress
    from tinyml.base.state import State


class SimpleImputer(TableTransformer):
    """Fills each gap with a value that it learns from the rest of its column.

    missing_values       what marks a gap. NaN and None each stand for both.
    strategy             "mean", "median", "most_frequent" (the least of a tie) or "constant"
    fill_value           that constant; by default 0, or "missing_value" if the table has text
    copy                 accepted and ignored
    add_indicator        whether each column that had gaps in the fit adds one that marks them
    keep_empty_features  whether a column of nothing but gaps is kept, as 0 or the constant
    """

    _PARAMS = (
        "missing_values",
        "strategy",
        "fill_value",
        "copy",
        "add_indicator",
        "keep_empty_features",
    )
    _ATTRIBUTES = ("statistics_",)
    statistics_: "Array[Label]"

    def __init__(
        self,
        *,
        missing_values: object = NAN,
        strategy: str = "mean",
        fill_value: "Cell" = None,
        copy: bool = True,
        add_indicator: bool = False,
        keep_empty_features: bool = False,
    ) -> None:
        self.missing_values = missing_values
        self.strategy = strategy
        self.fill_value = fill_value
        self.copy = copy
        self.add_indicator = add_indicator
        self.keep_empty_features = keep_empty_features

    def _check_params(self) -> None:
        check_choice("strategy", self.strategy, "mean", "median", "most_frequent", "constant")
        for name in ("copy", "add_indicator", "keep_empty_features"):
            check_flag(name, getattr(self, name))
        for name in ("missing_values", "fill_value"):
            try:
                as_cell(getattr(self, name))
            except ValueError:
                check_that(False, name, plain(getattr(self, name)), "text or a number", None)

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> "State":
        table, missing = RawTable(X), as_cell(self.missing_values)
        plan, marked = EncodingPlan(table.width, table.names), []
        statistics: list[Cell] = []
        constant = as_cell(self.fill_value)
        if self.fill_value is None:
            has_text = any(isinstance(cell, str) for row in table.rows for cell in row)
            constant = "missing_value" if has_text else 0.0
        for j in range(table.width):
            present = self._present(table, j, missing)
            if len(present) < len(table.rows):
                marked.append(j)
            if not (present or self.keep_empty_features):
                warn("%s has only gaps, so it is left out" % table.title(j), 3)
                statistics.append(None)
                continue
            value = constant if self.strategy == "constant" else self._statistic(present)
            statistics.append(value)
            plan.outputs += plan.add(j, Fill(missing, value))
        for j in marked if self.add_indicator else ():
            plan.outputs += plan.add(j, Code([missing], [1.0], 0.0, False))
        progress.tick()
        return plan.state(statistics_=[NAN if value is None else value for value in statistics])

    def _present(self, table: RawTable, j: int, missing: "Cell") -> "list[Cell]":
        """The cells of column j that are no gaps, which a mean or median needs to be numbers."""
        present: list[Cell] = []
        numeric = self.strategy in ("mean", "median")
        for i, cell in enumerate(table.column(j)):
            if cell == missing:
                continue
            try:
                if cell is None:
                    raise ValueError("it is a gap, but missing_values is %r" % (missing,))
                if numeric and isinstance(cell, str):
                    raise ValueError('text has no %s: use strategy="most_frequent"' % self.strategy)
                present.append(cell if isinstance(cell, str) else as_number(cell))
            except ValueError as error:
                raise table.fault(i, j, error)
        return present

    def _statistic(self, present: "list[Label]") -> "Cell":
        n = len(present)
        if not n:
            return 0.0
        if self.strategy == "mean":
            return moments(present, 0, n, 1)[0]
        if self.strategy == "median":
            order = numbered(n)
            sort_rows(order, 0, n, present, 0, 1)
            return float(present[order[(n - 1) // 2]] + present[order[n // 2]]) / 2
        counts = counted(present)
        commonest: Cell = min(counts, key=lambda cell: (-counts[cell], isinstance(cell, str), cell))
        return commonest

    def _names_out(self, names: "list[str]") -> "list[str]":
        return [
            names[j] if isinstance(rule, Fill) else "missingindicator_" + names[j]
            for j, rule in self._fitted().stage(Encoding).rules
        ]
