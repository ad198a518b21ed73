"""The nearest-neighbour estimators. They are online by nature: to learn is to store."""

from tinyml._estimators.online import Online
from tinyml.core import Room

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Label, Layout


class Neighbors(Online):
    _PARAMS = (
        "n_neighbors:1..65535 weights:uniform|distance algorithm:auto|brute|kd_tree|lsh "
        "leaf_size:1.. p:1.0..1e30|inf metric:minkowski|euclidean|l2|manhattan|cityblock|l1|"
        "chebyshev|hamming|cosine|edit|words|function hashing:auto|projections|coordinates "
        "n_tables:1..64 n_hashes:None|1..32 bin_width:None|positive random_state:None|0.. "
        "capacity:None|1.. when_full:oldest|random|error n_jobs:any"
    )
    _DERIVED = "n_samples_fit_"
    reject_distance: "Data" = None
    unknown_label: "Data" = None
    n_ranked_: int

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        weights: str = "uniform",
        algorithm: str = "auto",
        leaf_size: int = 30,
        p: float = 2,
        metric: "Data" = "minkowski",
        hashing: str = "auto",
        n_tables: int = 16,
        n_hashes: "int | None" = None,
        bin_width: "float | None" = None,
        random_state: "int | None" = None,
        capacity: "int | None" = None,
        when_full: str = "oldest",
        n_jobs: "int | None" = None,
    ) -> None:
        self.n_neighbors, self.weights, self.metric, self.p = n_neighbors, weights, metric, p
        self.algorithm, self.leaf_size, self.hashing = algorithm, leaf_size, hashing
        self.n_tables, self.n_hashes, self.bin_width = n_tables, n_hashes, bin_width
        self.capacity, self.when_full = capacity, when_full
        self.random_state, self.n_jobs = random_state, n_jobs

    def kneighbors(
        self, X: "Data" = None, n_neighbors: "int | None" = None, return_distance: bool = True
    ) -> "Data":
        """For each row, the distances and the numbers of its nearest stored rows, nearest first.

        Without X, each stored row's nearest others. `n_ranked_` becomes the number of
        distances that LSH computed.
        """
        from tinyml._estimators._queries import kneighbors

        found = kneighbors(self, X, self.n_neighbors if n_neighbors is None else n_neighbors)
        return found if return_distance else found[1]

    def _derive(self, name: str) -> "Data":
        model = self._fitted._model
        reject = model.arrays[2][1]
        return model.sizes[2] if name[0] == "n" else reject if reject >= 0 else None

    def _buffers(self, n: int, d: int, k: int) -> "Layout":
        from tinyml._estimators._indexing import layout

        return layout(self, n, d, k, False)

    def _live_buffers(self, n: int, d: int, k: int) -> "Layout":
        from tinyml._estimators._indexing import layout

        return layout(self, n, d, k, True)

    def _train(self, job: "Data") -> "Data":
        with Room():
            from tinyml._estimators._indexing import train

        return train(self, job)

    def _after_fit(self, job: "Data") -> None:
        self._live = job.support

    def _begin(self, X: "Data", k: int) -> None:
        with Room():
            from tinyml._estimators._stocking import begin

            begin(self, X, k)

    def _kept(self) -> "Data":
        return self._live.kept()

    def _checked_row(self, row: "Data") -> "Data":
        if not self.n_features_in_:
            return self._fitted._model.search.checked(row)
        row = Online._checked_row(self, row)
        self._check_room(None, 1)
        if self._fitted._model.types[0] == "b":
            from tinyml.matrix import Matrix

            Matrix(1, len(row), "b").append(row)
        return row

    def _check_room(self, X: "Data", n: int) -> None:
        """Refuse what could not be stored, before anything changes."""
        model = self._fitted and self._fitted._model
        count = model.sizes[2] if model else 0
        capacity = len(self._live.store.ids) if self._live else self.capacity or max(256, 2 * count)
        if self.when_full == "error" and count + n > capacity:
            raise ValueError("no room for %d more rows: capacity is %d" % (n, capacity))
        if X is not None and model and model.types[0] == "b":
            for row in X:
                self._checked_row(row)

    def _learn(self, row: "Data", target: "Data") -> None:
        live, model = self._live, self._fitted._model
        chance = live.chance if self.when_full == "random" else None
        if self._ROLE == "regressor":
            slot = live.store.place(0, 1, chance)
            for c, value in enumerate(target):
                model.arrays[1][slot * len(target) + c] = value
        else:
            slot = live.store.place(target, len(self.classes_), chance)
        model.search.put(slot, tuple(map(int, row)) if model.types[0] == "b" else row)
        model.sizes[2], clock = live.store.counters
        if self.reject_distance == "auto" and (clock < 16 or clock % 16 == 0):
            model.settle_reach(None)
        self._publish()

    def _admit(self, c: int) -> None:
        self._live.store.admit(c)
        self._fitted._model.sizes[1] += 1

    def _dismiss(self, c: int) -> None:
        store, model = self._live.store, self._fitted._model
        store.dismiss(c, lambda to, slot: model.search.put(to, model.search.row(slot)))
        model.sizes[1] -= 1
        model.sizes[2] = store.counters[0]
        self._publish()


class KNeighborsClassifier(Neighbors):
    """The vote of the `n_neighbors` nearest rows.

    A row farther than `reject_distance` from all of them is called `unknown_label`. "auto" sets
    that distance from the stored rows. The other `settings` are KNeighborsRegressor's.
    """

    _PARAMS = Neighbors._PARAMS + (
        " reject_distance:None|auto|nonnegative unknown_label:None|label max_classes:2..1024"
    )
    _DERIVED = "n_samples_fit_ reject_distance_"

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        reject_distance: "float | str | None" = None,
        unknown_label: "Label | None" = None,
        max_classes: int = 16,
        **settings: "Data",
    ) -> None:
        Neighbors.__init__(self, n_neighbors, **settings)
        self.reject_distance, self.unknown_label = reject_distance, unknown_label
        self.max_classes = max_classes

    def predict_proba(self, X: "Data") -> "Data":
        """Each class's share of the vote; all zero for a rejected row."""
        return self._predictor().predict_proba(X)

    def forget(self, label: "Label") -> None:
        """Remove a class and its rows. Forgetting the last one leaves the estimator unfitted."""
        self._forget(label)


class KNeighborsRegressor(Neighbors):
    """The mean target of the `n_neighbors` nearest rows.

    `metric` may be "edit" or "words" for strings, or a function of two objects. With a `capacity`
    the rows are copied to a store of that size, and `when_full` says which one a new row displaces.
    """

    _ROLE = "regressor"
