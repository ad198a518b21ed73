"""What the boosted classifier and regressor share."""

from tinyml.core.delay import delayed
from tinyml.core.params import (
    check_choice,
    check_limit,
    check_nonnegative,
    check_real,
    check_that,
    is_number,
)
from tinyml.models.tree_sums import TreeSumsModel
from tinyml.solvers.trees.boosting import Boosting, BoostingPlan, boosting_bytes
from tinyml.solvers.trees.forest import grow_forest
from tinyml.base.families.trees import Trees, importances_of, sum_of
from tinyml.base.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tinyml.core.arrays import Array, results
    from tinyml.core.hints import T, Table, Values
    from tinyml.core.progress import Progress
    from tinyml.matrix import Matrix
    from tinyml.models.stage import Stage
    from tinyml.solvers.trees.boosting import Loss
else:
    results = delayed("tinyml.core.arrays.results")


class GradientBoosting(Trees):
    _PARAMS: "tuple[str, ...]" = Trees._PARAMS + (
        "loss",
        "learning_rate",
        "n_estimators",
        "subsample",
        "validation_fraction",
        "n_iter_no_change",
        "tol",
        "verbose",
        "init",
        "warm_start",
    )
    _ATTRIBUTES: "tuple[str, ...]" = ("feature_importances_", "n_estimators_", "train_score_")
    n_estimators_: int
    train_score_: "Array[float]"
    learning_rate: float
    subsample: float
    criterion: str
    init: None
    validation_fraction: float
    n_iter_no_change: "int | None"
    tol: float

    def _check_params(self) -> None:
        Trees._check_params(self)
        check_nonnegative("learning_rate", self.learning_rate)
        check_real("subsample", self.subsample, 1e-9, 1)
        check_choice("criterion", self.criterion, "friedman_mse", "squared_error", "deprecated")
        check_choice("init", self.init, None)
        check_share("validation_fraction", self.validation_fraction)
        check_limit("n_iter_no_change", self.n_iter_no_change, 1)
        check_nonnegative("tol", self.tol)

    def _boosting_bytes(self, n: int, d: int, n_outputs: int) -> int:
        return boosting_bytes(n, d, n_outputs, self._rules(n, d), int(self.n_estimators))

    def _boost(self, X: "Matrix", loss: "Loss", head: "list[Stage]", progress: "Progress") -> State:
        schedule = BoostingPlan(
            int(self.n_estimators),
            self.learning_rate,
            self.subsample,
            self.n_iter_no_change,
            self.validation_fraction,
            self.tol,
        )
        rules = self._rules(X.n_rows, X.n_features)
        boosting = Boosting(X, loss, rules, schedule, self.random_state, progress)
        forest = grow_forest(boosting)
        n_rounds = forest.n_trees // loss.n_outputs
        stages: list[Stage] = [sum_of(forest, X.n_features, boosting.biases)]
        state = State(
            stages + head, feature_importances_=importances_of(forest), n_estimators_=n_rounds
        )
        state.curves["train_score_"] = boosting.losses[:n_rounds]
        return state

    def _derive(self, state: State, name: str) -> object:
        return list(state.curves[name])

    def _staged(self, X: "Table", answer: "Callable[[list[float]], T]") -> "list[Array[T]]":
        """For each round, the answer to each row's outputs from the trees so far."""
        model = self._fitted().stage(TreeSumsModel)
        k, predictor = model.n_outputs, self._predictor()
        stages: list[list[T]] = [[] for _ in range(len(model.roots) // k)]

        def follow(row: "Values") -> None:
            sums = [0.0] * k
            for number, answers in enumerate(stages):
                model.add_trees(sums, row, number * k, (number + 1) * k)
                outputs = [model.output(sums, m) for m in range(k)]
                answers.append(answer(predictor.with_targets(outputs)))

        predictor.for_each_row(X, follow)
        return [results.result(answers, X) for answers in stages]


def check_share(name: str, value: object) -> None:
    holds = is_number(value, 0, 1) and value not in (0, 1)
    check_that(holds, name, value, "a number between 0 and 1")
