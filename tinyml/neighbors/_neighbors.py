"""What the two nearest-neighbour estimators share. They are online by nature: to learn is to store.

A fit keeps the rows, and may build an index over them. All the rest happens when a row is asked
about, in models/neighbors.py.
"""

from tinyml.core.buffers import SMALL_INT_MAX, packed, rounded, zeros
from tinyml.core.checks import sequence
from tinyml.core.delay import delayed
from tinyml.core.labels import encode
from tinyml.core.params import (
    check_choice,
    check_integer,
    check_limit,
    check_positive,
)
from tinyml.core.progress import Progress, commit
from tinyml.matrix import Matrix
from tinyml.ops.twins import search_of
from tinyml.models.head import SHARES, Head
from tinyml.models.neighbors import NO_REJECT, NeighborsModel
from tinyml.solvers.neighbors.reject_distance import usual_reject_distance
from tinyml.solvers.neighbors.row_store import RowStore, row_store_bytes
from tinyml.base.estimator import CLASSIFIER
from tinyml.base.inputs import as_matrix, as_objects, as_targets
from tinyml.base.online import OnlineLearner
from tinyml.base.state import State
from tinyml.neighbors._searches import check_search, compares_objects, search_over
from tinyml.neighbors._store import StoreState, storable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tinyml.core.hints import Column, Floats, Ints, Label, Pairwise, Row, Table
    from tinyml.ops.search import NeighborSearch
    from tinyml.models.stage import Stage
    from tinyml.base.inputs import Inputs
    from tinyml.neighbors import _indexing, _queries
else:
    _indexing = delayed("tinyml.neighbors._indexing")
    _queries = delayed("tinyml.neighbors._queries")

LEAST_CAPACITY = 256  # online, unless the user sets one


class Neighbors(OnlineLearner):
    _PARAMS: "tuple[str, ...]" = (
        "n_neighbors",
        "weights",
        "algorithm",
        "leaf_size",
        "p",
        "metric",
        "hashing",
        "n_tables",
        "n_hashes",
        "bin_width",
        "random_state",
        "capacity",
        "when_full",
        "n_jobs",
        "metric_params",
    )
    n_ranked_: int
    n_samples_fit_: int
    n_neighbors: int
    weights: str
    algorithm: str
    leaf_size: int
    p: float
    metric: "str | Pairwise"
    hashing: str
    n_tables: int
    n_hashes: "int | None"
    bin_width: "float | None"
    random_state: "int | None"
    capacity: "int | None"
    when_full: str
    reject_distance: "float | str | None" = None
    unknown_label: "Label" = None
    metric_params: None = None

    def kneighbors(
        self,
        X: "Table | None" = None,
        n_neighbors: "int | None" = None,
        return_distance: bool = True,
    ) -> "Any":
        """For each row, the distances and the numbers of its nearest stored rows, nearest first.

        Without `return_distance`, only the numbers. Without X, each stored row's nearest others.
        `n_ranked_` becomes the number of distances that LSH computed.
        """
        found = _queries.Neighborhoods(self._fitted(), X)
        found.find_nearest(self.n_neighbors if n_neighbors is None else n_neighbors)
        self.n_ranked_ = found.n_ranked
        return found.as_tables(return_distance)

    def _power_about_zero(self) -> int:
        return int(self.metric == "cosine")

    def _check_params(self) -> None:
        check_integer("n_neighbors", self.n_neighbors, 1, 65535)
        check_choice("weights", self.weights, "uniform", "distance")
        check_choice("algorithm", self.algorithm, "auto", "brute", "kd_tree", "ball_tree", "lsh")
        check_search(self.leaf_size, self.metric, self.p, self.metric_params)
        check_choice("hashing", self.hashing, "auto", "projections", "coordinates")
        check_integer("n_tables", self.n_tables, 1, 64)
        check_integer("n_hashes", self.n_hashes, 1, 32, None)
        check_positive("bin_width", self.bin_width, None)
        check_integer("random_state", self.random_state, 0, SMALL_INT_MAX, None)
        check_limit("capacity", self.capacity, 1)
        check_choice("when_full", self.when_full, "oldest", "random", "error")

    def _takes_objects(self) -> bool:
        return compares_objects(self.metric)

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        if self.capacity:
            return self._online_bytes(n, d, k)
        ids = 2 * n if self._ROLE == CLASSIFIER else 0  # a regressor keeps y's own buffer
        return 12 * self.n_neighbors + 8 * k + ids + self._index_choice().nbytes(n, d)

    def _online_bytes(self, n: int, d: int, k: int) -> int:
        capacity = self._capacity(n)
        numbers = capacity * (d if self._ROLE == CLASSIFIER else d + k)
        return 12 * self.n_neighbors + 8 * k + 4 * numbers + row_store_bytes(capacity)

    def _capacity(self, n_fitted: int) -> int:
        return int(self.capacity or max(LEAST_CAPACITY, 2 * n_fitted))

    def _index_choice(self) -> "_indexing.IndexChoice":
        hashing = self.hashing, self.n_tables, self.n_hashes, self.bin_width
        return _indexing.IndexChoice(self.algorithm, self.metric, self.p, self.leaf_size, *hashing)

    # Parameters that are set after a fit

    def _settings(self) -> "tuple[object, ...]":
        """The parameters that prediction reads: first those of the search, then the vote's."""
        hashing = self.hashing, self.n_tables, self.n_hashes, self.bin_width
        search = self.metric, self.p, self.algorithm, self.leaf_size, hashing
        return search, self.n_neighbors, self.weights, self.reject_distance, self.unknown_label

    def _fitted(self) -> State:
        state = OnlineLearner._fitted(self)
        if state.attributes["settings"] != self._settings():
            self._retune(state)
        return state

    def _retune(self, state: State) -> None:
        """Have its model answer as the parameters now ask. Its rows stay."""
        self._check_params()
        old, online = state.stage(NeighborsModel), isinstance(state, StoreState)
        if self.n_neighbors > old.n_rows and not online:
            raise ValueError(
                "n_neighbors is %d, but X had %d rows" % (self.n_neighbors, old.n_rows)
            )
        ids = None if old.regresses else old.ids
        new = self._model(old.search, old.n_rows, old.n_outputs, ids, old.targets)
        new.index, new.recipe = old.index, old.recipe
        before, now = state.attributes["settings"], self._settings()
        if isinstance(before, tuple) and before[0] != now[0]:
            self._search_anew(new, not online)
        if self.reject_distance == "auto":
            new.reject_distance = usual_reject_distance(new, Progress())

        def change() -> None:
            old.search, old.index, old.recipe = new.search, new.index, new.recipe
            old.k, old.nearest, old.weighted = new.k, new.nearest, new.weighted
            old.reject_distance = new.reject_distance
            if state.predictor.head:
                state.predictor.head.unknown = self.unknown_label
            state.attributes["settings"] = now

        commit(change)

    def _search_anew(self, model: NeighborsModel, indexed: bool) -> None:
        choice, old = self._index_choice(), model.search
        if choice.metric is None or not old.width:
            raise ValueError(
                "the metric has been set anew, and stores rows otherwise: fit it again"
            )
        power = rounded(min(self.p, 1e30))
        model.search = search_of(old.data, old.typecode, old.width, choice.metric, power)
        model.index = None
        if indexed:
            model.build_index(choice.recipe_for(model, self.random_state or 0), Progress())

    def _check_unchanged(self, state: State) -> None:
        model = state.stage(NeighborsModel)
        if self.capacity and self.capacity < model.n_rows:
            raise ValueError(
                "capacity is %d, but it stores %d rows: raise it, or fit it again"
                % (self.capacity, model.n_rows)
            )

    def _loaded(self, stages: "list[Stage]", learning: bool) -> State:
        state = OnlineLearner._loaded(self, stages, learning)
        state.attributes["settings"] = self._settings()
        return state

    # A fit

    def _train(self, X: "Table", y: "Column | None", progress: Progress) -> State:
        rows = as_objects(X) if self._takes_objects() else as_matrix(X)
        _, n = sequence(rows)
        classes: list[Label] = []
        answers: Ints | Matrix
        if self._ROLE == CLASSIFIER:
            classes, answers = encode(y, n)
        else:
            answers = as_targets(y, n)
        n_outputs = answers.n_features if isinstance(answers, Matrix) else len(classes)
        state: State
        if self.capacity:
            state = self._fair_share(rows, answers, n, n_outputs, classes)
        else:
            state = self._all_rows(rows, answers, n, n_outputs, classes, progress)
        progress.tick()
        if self.reject_distance == "auto":
            model = state.stage(NeighborsModel)
            model.reject_distance = usual_reject_distance(model, progress)
        return state

    def _all_rows(
        self,
        X: "Inputs",
        y: "Ints | Matrix",
        n: int,
        n_outputs: int,
        classes: "list[Label]",
        progress: Progress,
    ) -> State:
        """Keep X itself, under an index if one pays."""
        if self.n_neighbors > n:
            raise ValueError("n_neighbors is %d, but X has %d rows" % (self.n_neighbors, n))
        choice, search = self._index_choice(), search_over(X, self.metric, self.p)
        if isinstance(y, Matrix):
            model = self._model(search, n, n_outputs, None, y.data)
        else:
            model = self._model(search, n, n_outputs, packed("H", iter(y)), None)
        model.build_index(choice.recipe_for(model, self.random_state or 0), progress)
        return State(self._stages(model, classes), settings=self._settings())

    def _fair_share(
        self, X: "Inputs", y: "Ints | Matrix", n: int, n_outputs: int, classes: "list[Label]"
    ) -> State:
        """Copy as many rows as `capacity` allows, a fair share of each class."""
        if self._capacity(n) < (n if self.when_full == "error" else len(classes)):
            raise ValueError(
                "capacity is %d, too small for these rows or classes" % self._capacity(n)
            )
        state = self._start(X, n_outputs, classes)

        def write(slot: int, i: int) -> None:
            row: Any = X._row(i) if isinstance(X, Matrix) else X[i]
            state.put(slot, row, y._row(i) if isinstance(y, Matrix) else y[i])

        state.store.fill(zeros("B", n) if isinstance(y, Matrix) else y, len(classes) or 1, write)
        return state

    def _model(
        self,
        search: "NeighborSearch",
        n_rows: int,
        n_outputs: int,
        ids: "Ints | None",
        targets: "Floats | None",
    ) -> NeighborsModel:
        given = self.reject_distance
        reject = NO_REJECT if given is None or isinstance(given, str) else given
        weighted = self.weights == "distance"
        return NeighborsModel(
            search, n_rows, n_outputs, int(self.n_neighbors), weighted, ids, targets, reject
        )

    def _stages(self, model: NeighborsModel, classes: "list[Label]") -> "list[Stage]":
        return [model, Head(classes, SHARES, unknown=self.unknown_label)] if classes else [model]

    # Learning online

    def _start(self, X: "Inputs", k: int, classes: "list[Label]") -> StoreState:
        capacity = self._capacity(0)
        if isinstance(X, Matrix):
            typecode = "b" if X.typecode == "b" else "f"
            return self._empty(Matrix(capacity, X.n_features, typecode), k, classes)
        self._index_choice()  # which refuses an index over objects
        return self._empty([None] * capacity, k, classes)

    def _reopen(self, state: State, just_loaded: bool) -> StoreState:
        """Move the rows to buffers with room. No user's Matrix shares those that were loaded."""
        old = state.stage(NeighborsModel)
        capacity = max(self._capacity(old.n_rows), old.n_rows)
        rows: Inputs
        if old.n_inputs:
            data = old.search.data if just_loaded and old.n_rows == capacity else None
            rows = Matrix(capacity, old.n_inputs, old.search.typecode, data)
        else:
            rows = [None] * capacity
        new = self._empty(rows, old.n_outputs, [] if old.regresses else state.predictor.classes_)
        new.take_rows_of(state)
        return new

    def _empty(self, rows: "Inputs", n_outputs: int, classes: "list[Label]") -> StoreState:
        """A State that will keep its rows in `rows`."""
        capacity = rows.capacity if isinstance(rows, Matrix) else len(rows)
        store, search = RowStore(capacity), search_over(rows, self.metric, self.p)
        if classes:
            model = self._model(search, 0, n_outputs, store.ids, None)
        else:
            model = self._model(search, 0, n_outputs, None, zeros("f", capacity * n_outputs))
        state = StoreState(self, self._stages(model, classes), store)
        state.attributes["settings"] = self._settings()
        return state

    def _checked_rows(self, X: "Table") -> "Inputs":
        rows = OnlineLearner._checked_rows(self, X)
        self._check_room(sequence(rows)[1])
        if self._state:
            search = self._state.stage(NeighborsModel).search
            for row in sequence(rows)[0]:
                storable(search, row)
        return rows

    def _check_room(self, n_more: int) -> None:
        state = self._fitted() if self._state else None  # which takes on new settings
        count = state.stage(NeighborsModel).n_rows if state else 0
        capacity = len(state.store.ids) if isinstance(state, StoreState) else self._capacity(count)
        if self.when_full == "error" and count + n_more > capacity:
            raise ValueError("no room for %d more rows: capacity is %d" % (n_more, capacity))

    def _answers_by_k(self, features: "Row", ks: "list[int]") -> "list[Label]":
        return _queries.answers_by_k(self._fitted(), features, ks)

    def _derive(self, state: State, name: str) -> object:
        model = state.stage(NeighborsModel)
        if name == "n_samples_fit_":
            return model.n_rows
        self._fitted()
        return model.reject_distance if model.reject_distance >= 0 else None
