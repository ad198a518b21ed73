"""The fitted attributes of an estimator whose model is linear."""

from tinyml.models.linear import LinearModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.base.state import State


def linear_attribute(state: "State", name: str) -> object:
    """`coef_` or `intercept_`, each with an entry for every output."""
    model = state.stage(LinearModel)
    if name == "coef_":
        return model.coefficients()
    if name == "intercept_":
        return model.intercepts()
    raise AttributeError(name)


def regression_attribute(state: "State", name: str) -> object:
    """A regressor's `coef_` or `intercept_`, with an entry for each target if there are several."""
    model = state.stage(LinearModel)
    entries = model.coefficients() if name == "coef_" else model.intercepts()
    return entries if model.n_outputs > 1 else entries[0]
