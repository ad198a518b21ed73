"""Principal component analysis."""

from math import sqrt

from tinyml.core.buffers import (
    FLOAT_EPSILON,
    FLOAT_MAX,
    FLOAT_TINY,
    SMALL_INT_MAX,
    packed,
    view,
    zeros,
)
from tinyml.core.checks import checked_row, sequence
from tinyml.core.params import (
    check_choice,
    check_flag,
    check_integer,
    check_nonnegative,
    check_seed,
    check_that,
    is_integer,
    is_number,
)
from tinyml.ops.vectors import add
from tinyml.models.projection import Projection
from tinyml.solvers.centring import column_means
from tinyml.solvers.principal_components import MAX_SWEEPS, components_bytes, decompose, normalise
from tinyml.base.inputs import as_matrix
from tinyml.base.state import State
from tinyml.base.transformer import Transformer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.arrays import Array
    from tinyml.core.hints import Column, Table, Values
    from tinyml.core.progress import Progress
    from tinyml.base.state import Buffers

SOLVERS = ("auto", "full", "covariance_eigh", "arpack", "randomized")


class _ComponentState(State):
    """Each component's weights are its direction over its entry in `scales`.

    `singular_values` has those that were dropped too. `n_steps` counts the rows.
    """

    def __init__(self, projection: Projection, shortfall: str = "") -> None:
        State.__init__(self, [projection], shortfall)
        self.projection = projection
        self.scales = zeros("f", projection.n_outputs)
        self.singular_values = zeros("f", projection.n_inputs)

    def buffers(self) -> "Buffers":
        return [("f", self.scales), ("f", self.singular_values)]

    def components(self) -> "list[list[float]]":
        weights, d = self.projection.weights, self.projection.n_inputs
        return [
            [scale * weight for weight in view(weights, c * d, c * d + d)]
            for c, scale in enumerate(self.scales)
        ]


def _shares(singular_values: "Values") -> "list[float]":
    """Each one's share of the variance."""
    squares = [(value / (singular_values[0] or 1.0)) ** 2 for value in singular_values]
    total = sum(squares) or 1.0
    return [square / total for square in squares]


def _whitening_scale(deviation: float, component: "Values", sizes: "Values") -> float:
    """The deviation; but 1 if it may be only the rounding of columns whose values have `sizes`."""
    rounding = FLOAT_EPSILON * sum([abs(share) * size for share, size in zip(component, sizes)])
    return deviation if deviation > max(rounding, FLOAT_TINY) else 1.0


class PCA(Transformer):
    """Turns a row into its positions along the directions in which the training rows vary most.

    n_components  how many to keep; or between 0 and 1, the share of the variance that they must
                  exceed; or None for the fewer of rows and features
    whiten        whether each new feature is scaled to a variance of 1
    svd_solver    any of scikit-learn's names, which all mean the same exact solver
    copy, tol, iterated_power, n_oversamples, power_iteration_normalizer, random_state
                  accepted and ignored

    Unlike scikit-learn's, `whiten` leaves a component without variance unscaled. In front of an
    8-bit model, a PCA stays in floats.
    """

    _PARAMS = (
        "n_components",
        "copy",
        "whiten",
        "svd_solver",
        "tol",
        "iterated_power",
        "n_oversamples",
        "power_iteration_normalizer",
        "random_state",
    )
    _ATTRIBUTES = (
        "components_",
        "explained_variance_",
        "explained_variance_ratio_",
        "mean_",
        "n_components_",
        "n_samples_",
        "noise_variance_",
        "singular_values_",
    )
    components_: "Array[list[float]]"
    explained_variance_: "Array[float]"
    explained_variance_ratio_: "Array[float]"
    mean_: "Array[float]"
    n_components_: int
    n_samples_: int
    noise_variance_: float
    singular_values_: "Array[float]"

    def __init__(
        self,
        n_components: "float | None" = None,
        *,
        copy: bool = True,
        whiten: bool = False,
        svd_solver: str = "auto",
        tol: float = 0.0,
        iterated_power: "int | str" = "auto",
        n_oversamples: int = 10,
        power_iteration_normalizer: str = "auto",
        random_state: "int | None" = None,
    ) -> None:
        self.n_components = n_components
        self.copy = copy
        self.whiten = whiten
        self.svd_solver = svd_solver
        self.tol = tol
        self.iterated_power = iterated_power
        self.n_oversamples = n_oversamples
        self.power_iteration_normalizer = power_iteration_normalizer
        self.random_state = random_state

    def inverse_transform(self, X: "Table") -> "Array[list[float]]":
        """The rows that `transform` would turn into X, with nothing along dropped components."""
        state = self._fitted()
        assert isinstance(state, _ComponentState)
        components, found = state.components(), []
        for i, given in enumerate(sequence(X)[0]):
            gaps = [0.0] * state.projection.n_inputs
            for c, position in enumerate(checked_row(given, len(components), i)):
                add(gaps, 0, position * state.scales[c], components[c])
            found.append([mean + gap for mean, gap in zip(state.projection.centres, gaps)])
        return self._in_units_of_x(found, X)

    def _check_params(self) -> None:
        wanted = self.n_components
        is_share = is_number(wanted, 0, 1) and wanted not in (0, 1)
        holds = is_share or is_integer(wanted, 1, SMALL_INT_MAX)
        check_that(holds, "n_components", wanted, "a count, or a share between 0 and 1,", None)
        check_flag("copy", self.copy)
        check_flag("whiten", self.whiten)
        check_choice("svd_solver", self.svd_solver, *SOLVERS)
        check_nonnegative("tol", self.tol)
        check_integer("iterated_power", self.iterated_power, 0, SMALL_INT_MAX, "auto")
        check_integer("n_oversamples", self.n_oversamples, 1)
        normalizer = self.power_iteration_normalizer
        check_choice("power_iteration_normalizer", normalizer, "auto", "QR", "LU", "none")
        check_seed(self.random_state)

    def _width_for(self, d: int) -> int:
        """At most that, if it depends on the rows."""
        return int(self.n_components or 0) or d

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        return components_bytes(n, d)

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> State:
        rows = as_matrix(X)
        n, d = rows.n_rows, rows.n_features
        if n < 2:
            raise ValueError("X has one row: a PCA needs two")
        if (self.n_components or 0) > min(n, d):
            raise ValueError(
                "n_components is %r, but X has %d rows and %d columns" % (self.n_components, n, d)
            )
        means = column_means(rows._row, n)
        found = decompose(rows, means, self._count, progress)
        if found.singular_values[0] > FLOAT_MAX:
            raise ValueError("X spreads too far for a 32-bit float")
        count = self._count(found.singular_values)
        projection = Projection(packed("f", means), zeros("f", count * d))
        shortfall = "" if found.converged else "its components still turn after %d sweeps"
        state = _ComponentState(projection, shortfall and shortfall % MAX_SWEEPS)
        state.n_steps = n
        add(state.singular_values, 0, 1.0, found.singular_values)
        sizes = [max(abs(rows.data[i * d + j]) for i in range(n)) for j in range(d * self.whiten)]
        for c in range(count):
            component, deviation = found.direction(c), found.singular_values[c] / sqrt(n - 1)
            normalise(component)
            state.scales[c] = _whitening_scale(deviation, component, sizes) if self.whiten else 1.0
            add(projection.weights, c * d, 1.0 / state.scales[c], component)
        return state

    def _count(self, singular_values: "Values") -> int:
        """How many components to keep."""
        wanted = self.n_components
        if wanted is None or wanted >= 1:
            return int(wanted or len(singular_values))
        explained = 0.0
        for c, share in enumerate(_shares(singular_values)):
            explained += share
            if explained > wanted:
                return c + 1
        return len(singular_values)

    def _learn_along(self, row: object) -> None:
        raise RuntimeError("fit the PCA first: it cannot learn a row at a time")

    def _reopen(self, state: State, just_loaded: bool) -> State:
        return _ComponentState(state.stage(Projection))

    def _derive(self, state: State, name: str) -> object:
        assert isinstance(state, _ComponentState)
        if name == "components_":
            return state.components()
        n, count = state.n_steps, state.projection.n_outputs
        values = list(state.singular_values)[:n]
        variances = [value * value / (n - 1) for value in values]
        return {
            "explained_variance_": variances[:count],
            "explained_variance_ratio_": _shares(values)[:count],
            "mean_": list(state.projection.centres),
            "n_components_": count,
            "n_samples_": n,
            "noise_variance_": sum(variances[count:]) / max(len(values) - count, 1),
            "singular_values_": values[:count],
        }[name]
