"""Products of features."""

from tinyml.core.params import check_flag, check_integer
from tinyml.models.polynomial import MAX_DEGREE, Polynomial, n_terms
from tinyml.base.inputs import as_matrix
from tinyml.base.state import State
from tinyml.base.transformer import Transformer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Column, Table
    from tinyml.core.progress import Progress

MAX_COLUMNS = 20000


def _product(factors: "list[int]", names: "list[str]") -> str:
    powers = [(names[j], factors.count(j)) for j in sorted(set(factors))]
    return " ".join([name if power == 1 else "%s^%d" % (name, power) for name, power in powers])


class PolynomialFeatures(Transformer):
    """Every product of some of the features.

    degree            the most factors in a product
    interaction_only  whether a product's factors must be distinct
    include_bias      whether the first column is all ones
    """

    _PARAMS = ("degree", "interaction_only", "include_bias")
    _ATTRIBUTES = ("n_output_features_",)
    n_output_features_: int

    def __init__(
        self, degree: int = 2, *, interaction_only: bool = False, include_bias: bool = True
    ) -> None:
        self.degree = degree
        self.interaction_only = interaction_only
        self.include_bias = include_bias

    def _power_about_zero(self) -> int:
        return 1 if self.interaction_only else int(self.degree)

    def _check_params(self) -> None:
        check_integer("degree", self.degree, 1, MAX_DEGREE)
        check_flag("interaction_only", self.interaction_only)
        check_flag("include_bias", self.include_bias)

    def _width_for(self, d: int) -> int:
        return n_terms(d, int(self.degree), self.interaction_only, self.include_bias)

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> State:
        d = as_matrix(X).n_features
        stage = Polynomial(d, int(self.degree), self.interaction_only, self.include_bias)
        if stage.n_outputs > MAX_COLUMNS:
            raise ValueError(
                "degree %d on %d features makes %d columns, past the limit of %d: lower the "
                "degree, or use a polynomial kernel"
                % (stage.degree, d, stage.n_outputs, MAX_COLUMNS)
            )
        progress.tick()
        return State([stage])

    def _names_out(self, names: "list[str]") -> "list[str]":
        stage, d = self._fitted().stage(Polynomial), len(names)
        latest = [[j] for j in range(d)]  # the factors of each term of the last degree
        terms = list(latest)
        for _ in range(1, stage.degree):
            latest = [term + [j] for term in latest for j in range(term[-1] + stage.distinct, d)]
            terms += latest
        return ["1"] * stage.bias + [_product(term, names) for term in terms]

    def _derive(self, state: State, name: str) -> object:
        return state.stage(Polynomial).n_outputs
