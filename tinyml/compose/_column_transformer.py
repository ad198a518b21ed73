"""Different transforms for different columns."""

from tinyml.core.params import check_flag, check_real, check_that
from tinyml.core.platform import ON_BOARD
from tinyml.models.cells import shown
from tinyml.base._clone import is_estimator
from tinyml.base.families.tables import EncodingPlan, RawTable, TableTransformer, check_size
from tinyml.base.nesting import check_names, names_for, set_on, settings_for, with_parts
from tinyml.base.state import State
from tinyml.base.unsaved import Unsaved
from tinyml.compose._branch import Branch, places_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from typing_extensions import Self

    from tinyml.core.arrays import Array
    from tinyml.core.hints import Column, Label, Table
    from tinyml.core.progress import Progress


class ColumnTransformer(TableTransformer):
    """Fits a copy of each transform on its columns, and puts their results side by side.

    transformers  a list of (name, transform, columns). A transform may be a pipeline, "drop" or
                  "passthrough". Columns are a list of positions or names, a slice, a mask, or a
                  function of X that gives one of those; or one column alone, as for a vectoriser.
    remainder     what becomes of the other columns: "drop", "passthrough", or a transform
    transformer_weights        only None
    verbose_feature_names_out  whether a new column's name starts with that of its transform
    sparse_threshold, n_jobs, verbose  accepted and ignored

    Names need rows that are dicts, or a DataFrame. A transform's parameter is `name__parameter`.
    Named columns may come in any order, and those that are dropped may be absent.
    """

    _PARAMS = (
        "transformers",
        "remainder",
        "sparse_threshold",
        "n_jobs",
        "transformer_weights",
        "verbose",
        "verbose_feature_names_out",
    )
    _N_REQUIRED = 1
    _ATTRIBUTES = ("named_transformers_", "output_indices_", "transformers_")
    named_transformers_: "dict[str, Label]"
    output_indices_: "dict[str, slice]"
    transformers_: "list[tuple[str, Label, Label]]"

    def __init__(
        self,
        transformers: "Sequence[tuple[str, object, object]]",
        *,
        remainder: object = "drop",
        sparse_threshold: float = 0.3,
        n_jobs: "int | None" = None,
        transformer_weights: None = None,
        verbose: bool = False,
        verbose_feature_names_out: bool = True,
    ) -> None:
        self.transformers = transformers
        self.remainder = remainder
        self.sparse_threshold = sparse_threshold
        self.n_jobs = n_jobs
        self.transformer_weights = transformer_weights
        self.verbose = verbose
        self.verbose_feature_names_out = verbose_feature_names_out

    def _transformed(self, X: "Table") -> "list[list[Label]]":
        """Named columns may come in any order, and dropped ones may be absent."""
        if not isinstance(self._predictor().stages[0], Unsaved):
            return TableTransformer._transformed(self, X)
        table, used = RawTable(X), [branch for branch in self._branches() if branch.is_used]
        check_size(len(table.rows), sum([branch.width for branch in used]), "keep fewer columns")
        rows: list[list[object]] = [[] for _ in table.rows]
        for branch in used:
            for row, part in zip(rows, branch.transform(table, X, self._places(branch, table))):
                row.extend(part)
        return rows

    def fit_transform(self, X: "Table", y: "Column | None" = None) -> "Array[list[Label]]":
        """`fit`, and then `transform` the same rows."""
        return self.fit(X, y).transform(X)

    def get_params(self, deep: bool = True) -> "dict[str, object]":
        """Its own; and if `deep`, each transform by its name and each of its parameters."""
        own = TableTransformer.get_params(self)
        if not deep:
            return own
        parts = [(name, transformer) for name, transformer, _ in self.transformers]
        return with_parts(own, parts + [("remainder", self.remainder)])

    def set_params(self, **params: object) -> "Self":
        """Change its own, a transform by its name, or a transform's as `name__parameter`."""
        entries = params.get("transformers", self.transformers)
        if isinstance(entries, (list, tuple)) and any(key not in self._PARAMS for key in params):
            entries = [(name, params.get(name, old), columns) for name, old, columns in entries]
            parts = {name: transformer for name, transformer, _ in entries}
            parts["remainder"] = params.get("remainder", self.remainder)
            for part, setting in settings_for(parts, params, self._PARAMS, "ColumnTransformer"):
                set_on(part, setting)
        own = {key: params[key] for key in params if key in self._PARAMS}
        own["transformers"] = entries
        return TableTransformer.set_params(self, **own)

    def _check_params(self) -> None:
        entries = self.transformers
        holds = isinstance(entries, (list, tuple)) and all(
            isinstance(entry, (list, tuple)) and len(entry) == 3 for entry in entries
        )
        check_that(holds, "transformers", entries, "a list of (name, transform, columns)")
        parts = [(name, part) for name, part, _ in entries] + [("remainder", self.remainder)]
        check_names([name for name, _ in parts])
        for name, part in parts:
            holds = is_estimator(part) and hasattr(part, "transform")
            check_that(holds, name, part, "a transform", "drop", "passthrough")
        check_real("sparse_threshold", self.sparse_threshold, 0, 1)
        check_that(False, "transformer_weights", self.transformer_weights, "", None)
        check_flag("verbose_feature_names_out", self.verbose_feature_names_out)

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> State:
        table, branches = RawTable(X), []
        for name, transformer, columns in self.transformers:
            places, is_alone = places_of(columns, table, X)
            branches.append(Branch(name, transformer, columns, places, is_alone))
        taken = {j for branch in branches for j in branch.places}
        rest = [j for j in range(table.width) if j not in taken]
        if rest:
            columns = [table.names[j] for j in rest] if table.names else rest
            branches.append(Branch("remainder", self.remainder, columns, rest, False))
        plan, unsaved = EncodingPlan(table.width, table.names), []
        for branch in branches:
            if branch.is_used:
                branch.fit(table, X, y)
                stages = branch.stages()
                if stages and isinstance(stages[0], Unsaved):
                    unsaved.append(Unsaved(stages[0].what, table.width))
                else:
                    plan.outputs += plan.through(branch.places, stages)
            progress.tick()
        state = State(unsaved[:1] or [plan.stage()], branches=branches)
        state.predictor.column_names = table.names
        return state

    def _branches(self) -> "list[Branch]":
        branches = self._fitted().attributes["branches"]
        assert isinstance(branches, list)
        return branches

    def _places(self, branch: Branch, table: RawTable) -> "list[int]":
        """Where a branch's columns are in a new table."""
        names, width = self._predictor().column_names, self._predictor().n_features_in_
        if names and table.names:
            absent = [names[j] for j in branch.places if names[j] not in table.names]
            if absent:
                raise ValueError("X lacks the columns " + shown(absent))
            return [table.names.index(names[j]) for j in branch.places]
        if table.width != width:
            raise ValueError("row 0 has %d columns, expected %d" % (table.width, width))
        return branch.places

    def _derive(self, state: State, name: str) -> object:
        branches = self._branches()
        if name == "transformers_":
            return [(branch.name, branch.transformer, branch.columns) for branch in branches]
        if name == "named_transformers_":
            return {branch.name: branch.transformer for branch in branches}
        if ON_BOARD:  # which cannot make a slice
            raise AttributeError(name)
        spans, first = {"remainder": slice(0, 0)}, 0
        for branch in branches:
            spans[branch.name] = slice(first, first + branch.width) if branch.width else slice(0, 0)
            first += branch.width
        return spans

    def _names_out(self, names: "list[str]") -> "list[str]":
        found = []
        for branch in self._branches():
            prefix = branch.name + "__" if self.verbose_feature_names_out else ""
            found += [prefix + name for name in branch.names_out(names)] if branch.is_used else []
        if not self.verbose_feature_names_out and len(set(found)) < len(found):
            raise ValueError("two new columns have one name: keep verbose_feature_names_out")
        return found


def make_column_transformer(
    *transformers: "tuple[object, object]",
    remainder: object = "drop",
    sparse_threshold: float = 0.3,
    n_jobs: "int | None" = None,
    verbose: bool = False,
    verbose_feature_names_out: bool = True,
) -> ColumnTransformer:
    """A ColumnTransformer of these (transform, columns), named after their classes."""
    names = names_for([transformer for transformer, _ in transformers])
    return ColumnTransformer(
        [(name, transformer, columns) for name, (transformer, columns) in zip(names, transformers)],
        remainder=remainder,
        sparse_threshold=sparse_threshold,
        n_jobs=n_jobs,
        verbose=verbose,
        verbose_feature_names_out=verbose_feature_names_out,
    )
