"""All that an estimator has learned. It is one object, so one assignment replaces it whole."""

from tinyml.core.delay import delayed
from tinyml.models.predictor import Predictor
from tinyml.models.stage import LISTENING, Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import MutableSequence, Sequence
    from typing import Any, TypeAlias

    from tinyml.core.hints import T, Values
    from tinyml.models import listening_predictor as listening
    from tinyml.models.int8 import predictor as int8
    from tinyml.models.origin import Origin
    from tinyml.models.stage import Stage

    Buffers: TypeAlias = list[tuple[str, MutableSequence[Any]]]  # each with its typecode
else:
    int8 = delayed("tinyml.models.int8.predictor")
    listening = delayed("tinyml.models.listening_predictor")


def predictor_of(stages: "Sequence[Stage]") -> Predictor:
    """One that listens; or that can also start from bytes, if the model works in integers."""
    if stages[0].kind == LISTENING:
        return listening.ListeningPredictor(stages)
    for stage in stages:
        if isinstance(stage, Model) and stage.integer:
            return int8.QuantizedPredictor(stages)
    return Predictor(stages)


class State:
    """The stages that predict, and `attributes` such as `n_iter_`.

    `shortfall` is the likely cause, if the solver ran out of its budget.
    """

    n_steps = 0  # the rows or batches from which learning online goes on
    origin: "Origin | None" = (
        None  # its first stage, if its solver saw X or y from elsewhere than 0
    )
    in_numpy = False  # whether it learned from NumPy's arrays or a data frame
    adapts = False  # whether, as a pipeline's scaler, it learns along with the final estimator

    def __init__(
        self, stages: "Sequence[Stage]", shortfall: str = "", **attributes: object
    ) -> None:
        self.predictor = predictor_of(stages)
        self.shortfall = shortfall
        self.attributes = attributes
        self.curves: dict[str, Values] = {}  # attributes that become lists when asked for

    def take_origin(self, origin: "Origin | None") -> None:
        """Put this before its stages, which have learned from rows less that origin."""
        if origin and not self.origin:
            stages: list[Stage] = [origin]
            self.predictor = predictor_of(stages + list(self.predictor.stages))
            self.origin = origin

    def stage(self, kind: "type[T]") -> "T":
        """Its stage of this class."""
        for stage in self.predictor.stages:
            if isinstance(stage, kind):
                return stage
        raise ValueError("invalid model: the state does not match the estimator")

    def buffers(self) -> "Buffers":
        """What resuming needs, besides the stages."""
        return []

    def fits(self, saved: "Sequence[tuple[str, Values]]") -> bool:
        """Whether these have the typecodes and lengths that `restore` takes."""
        shapes = [(typecode, len(values)) for typecode, values in self.buffers()]
        return shapes == [(typecode, len(values)) for typecode, values in saved]

    def restore(self, saved: "Sequence[tuple[str, Values]]") -> None:
        """Take on what `buffers` once gave. The lengths have been checked."""
        for (_, buffer), (_, values) in zip(self.buffers(), saved):
            for k, value in enumerate(values):
                buffer[k] = value
