"""Naive Bayes for counts."""

from math import log

from tinyml.core.buffers import FLOAT_TINY, copy, zeros
from tinyml.core.labels import outputs_for
from tinyml.core.params import check_flag, check_real
from tinyml.ops.vectors import add
from tinyml.models.linear import LinearModel
from tinyml.solvers.bayes.multinomial import log_total, write_weights
from tinyml.naive_bayes._naive_bayes import LARGEST, NaiveBayes, TallyState

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.arrays import Array
    from tinyml.core.hints import Floats, Row, Values
    from tinyml.base.state import State

SMALL_ALPHA = 1e-10


class MultinomialNB(NaiveBayes):
    """Learns how often each class uses each word, and picks the likeliest class for a row's counts.

    alpha        what is added to every count, so that a word new to a class does not rule it out
    force_alpha  whether to keep an alpha between 0 and 1e-10, and not raise it to the latter
    fit_prior    whether a class's probability is its share of y; otherwise all are equal
    class_prior  each class's probability, in the order of `classes_`, in place of either
    max_classes  the most classes that it can learn online

    Unlike scikit-learn's, it takes an `alpha` of 0 as 1e-10.
    """

    _PARAMS = ("alpha", "force_alpha", "fit_prior", "class_prior", "max_classes")
    _ATTRIBUTES = ("class_count_", "class_log_prior_", "feature_count_", "feature_log_prob_")
    _PRIORS = "class_prior"
    _LEAST = 0.0
    class_log_prior_: "Array[float]"
    feature_count_: "Array[list[float]]"
    feature_log_prob_: "Array[list[float]]"

    def __init__(
        self,
        *,
        alpha: float = 1.0,
        force_alpha: bool = True,
        fit_prior: bool = True,
        class_prior: "Values | None" = None,
        max_classes: int = 16,
    ) -> None:
        self.alpha = alpha
        self.force_alpha = force_alpha
        self.fit_prior = fit_prior
        self.class_prior = class_prior
        self.max_classes = max_classes

    def _power_about_zero(self) -> int:
        return 1

    def _check_params(self) -> None:
        NaiveBayes._check_params(self)
        check_real("alpha", self.alpha, 0, LARGEST)
        check_flag("force_alpha", self.force_alpha)
        check_flag("fit_prior", self.fit_prior)

    def _priors(self, counts: "list[int]") -> "list[float]":
        return NaiveBayes._priors(self, counts if self.fit_prior else [1] * len(counts))

    def _model(self, d: int, room: int) -> LinearModel:
        return LinearModel(d, outputs_for(room), zeros("f", outputs_for(room) * (d + 1)))

    def _model_bytes(self, d: int, room: int) -> int:
        return 4 * outputs_for(room) * (d + 1)

    def _copy_model(self, target: "State", source: "State") -> None:
        new, old = target.stage(LinearModel), source.stage(LinearModel)
        copy(new.weights, 0, old.weights, 0, new.n_outputs * (new.n_inputs + 1))

    def _add_row(self, tally: "Floats", count: int, row: "Row") -> None:
        add(tally, 0, 1.0, row)

    def _write_model(self, state: TallyState) -> None:
        is_kept = self.force_alpha and self.alpha > FLOAT_TINY
        alpha = state.smoothing = float(self.alpha if is_kept else max(self.alpha, SMALL_ALPHA))
        write_weights(state.stage(LinearModel).weights, state.used(), state.log_priors, alpha)

    def _derive(self, state: "State", name: str) -> object:
        assert isinstance(state, TallyState)
        if name == "class_count_":
            return [float(count) for count in state.counts]
        if name == "class_log_prior_":
            return list(state.log_priors)
        if name == "feature_count_":
            return [list(tally) for tally in state.used()]
        alpha, found = state.smoothing, []
        for tally in state.used():
            total = log_total(tally, alpha)
            found.append([log(count + alpha) - total for count in tally])
        return found
