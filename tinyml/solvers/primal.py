"""What a solver finds that works on a model's weights themselves."""

from math import isfinite

from tinyml.ops.vectors import keep

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Values


class PrimalSolution:
    """`weights` become a model's array, and are refused if the solver has diverged.

    `n_iterations` counts passes over the rows, or a batch method's steps. `n_steps` counts the
    single rows' steps, from which learning online would go on.
    """

    losses: "Values" = ()  # after each pass, if the solver keeps them
    scores: "Values" = ()  # likewise, on rows that it held out

    def __init__(
        self,
        weights: "Floats",
        n_iterations: int,
        converged: bool = True,
        n_steps: int = 0,
        loss: float = 0.0,
    ) -> None:
        self.weights = keep(weights)
        if not isfinite(sum(self.weights)):
            raise OverflowError("a weight overflowed; scale the data")
        self.n_iterations = n_iterations
        self.converged = converged
        self.n_steps = n_steps
        self.loss = loss
