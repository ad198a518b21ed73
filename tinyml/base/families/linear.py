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
