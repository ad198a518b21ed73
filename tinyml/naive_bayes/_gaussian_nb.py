"""Naive Bayes for measurements."""

from math import exp

from tinyml.core.buffers import copy, zeros
from tinyml.core.params import check_real, check_that
from tinyml.ops.twins import twin_of
from tinyml.models.gaussians import GaussiansModel
from tinyml.models.stage import require
from tinyml.solvers.bayes import gaussian as gaussian_bayes
from tinyml.naive_bayes._naive_bayes import NaiveBayes, TallyState

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.arrays import Array
    from tinyml.core.hints import Floats, Ints, Row, Values
    from tinyml.core.progress import Progress
    from tinyml.matrix import Matrix
    from tinyml.base.state import State

MAX_SMOOTHING = 1e6

columns_twin = twin_of("whole_columns")


class GaussianNB(NaiveBayes):
    """Gives each class a bell curve for each feature, and picks the likeliest class.

    priors         each class's probability, in the order of `classes_`; None is its share of y
    var_smoothing  the share of the largest feature's variance that is added to every variance
    max_classes    the most classes that it can learn online

    Unlike scikit-learn's, online its `epsilon_` follows all the rows so far, not the last batch.
    """

    _PARAMS = ("priors", "var_smoothing", "max_classes")
    _ATTRIBUTES = ("class_count_", "class_prior_", "epsilon_", "theta_", "var_")
    _PRIORS = "priors"
    _TALLY_RUNS = gaussian_bayes.TALLY_RUNS
    class_prior_: "Array[float]"
    epsilon_: float
    theta_: "Array[list[float]]"
    var_: "Array[list[float]]"

    def __init__(
        self, *, priors: "Values | None" = None, var_smoothing: float = 1e-9, max_classes: int = 16
    ) -> None:
        self.priors = priors
        self.var_smoothing = var_smoothing
        self.max_classes = max_classes

    def _check_params(self) -> None:
        NaiveBayes._check_params(self)
        if self.priors is not None:
            check_that(abs(sum(self.priors) - 1) < 1e-5, "priors", self.priors, "1 in sum")
        check_real("var_smoothing", self.var_smoothing, 0, MAX_SMOOTHING)

    def _model(self, d: int, room: int) -> GaussiansModel:
        return GaussiansModel(d, room, zeros("f", room * d), zeros("f", room * d), zeros("f", room))

    def _model_bytes(self, d: int, room: int) -> int:
        return 4 * room * (2 * d + 1)

    def _copy_model(self, target: "State", source: "State") -> None:
        new, old = target.stage(GaussiansModel), source.stage(GaussiansModel)
        k = new.n_classes = old.n_classes
        require(k == len(source.predictor.classes_), "state")
        copy(new.means, 0, old.means, 0, k * old.n_inputs)
        copy(new.deviations, 0, old.deviations, 0, k * old.n_inputs)
        copy(new.biases, 0, old.biases, 0, k)

    def _tally(self, state: TallyState, rows: "Matrix", ids: "Ints", progress: "Progress") -> None:
        if not columns_twin:
            return NaiveBayes._tally(self, state, rows, ids, progress)
        for c in ids:
            state.counts[c] += 1
            if progress.tick():
                break
        n = sum(state.counts)
        columns_twin.write_tallies(state.tallies, rows.data, rows.n_features, ids[:n])

    def _add_row(self, tally: "Floats", count: int, row: "Row") -> None:
        gaussian_bayes.add_row(tally, count, row)

    def _write_model(self, state: TallyState) -> None:
        state.smoothing = float(self.var_smoothing)
        gaussian_bayes.write_model(
            state.stage(GaussiansModel),
            state.used(),
            state.counts,
            state.log_priors,
            state.smoothing,
        )

    def _derive(self, state: "State", name: str) -> object:
        assert isinstance(state, TallyState)
        if name == "class_count_":
            return [float(count) for count in state.counts]
        if name == "class_prior_":
            return [exp(value) for value in state.log_priors]
        if name == "epsilon_":
            return state.smoothing * gaussian_bayes.largest_variance(state.used(), state.counts)
        model = state.stage(GaussiansModel)
        d = model.n_inputs
        starts = range(0, model.n_classes * d, d)
        if name == "theta_":
            return [list(model.means[at : at + d]) for at in starts]
        return [[value * value for value in model.deviations[at : at + d]] for at in starts]
