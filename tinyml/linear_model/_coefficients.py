"""The fitted attributes of a linear regressor."""

from tinyml.models.linear import LinearModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.base.state import State


def regression_attribute(state: "State", name: str) -> object:
    """`coef_` or `intercept_`. Only for several targets is there an entry for each."""
    model = state.stage(LinearModel)
    entries = model.coefficients() if name == "coef_" else model.intercepts()
    return entries if model.n_outputs > 1 else entries[0]
