"""The linear model."""

from tinyml.models import Stage
from tinyml.ops.linear import dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Row


class LinearModel(Stage):
    """Output m is w_m . x + b_m. The one array holds each w_m followed by its b_m."""

    kind = 16
    types = "f"

    def apply(self, row: "Row") -> "Row":
        return tuple(row) + (1.0,)

    def output(self, state: "Row", m: int) -> float:
        return dot(self.arrays[0], m * len(state), state)

    def listed(self, name: str) -> "list[Data]":
        """The attribute `coef_` or `intercept_`."""
        d, m = self.sizes
        places, weights = range(0, m * (d + 1), d + 1), self.arrays[0]
        return [list(weights[at : at + d]) if name == "coef_" else weights[at + d] for at in places]
