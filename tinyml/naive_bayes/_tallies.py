"""The States of naive Bayes. Each class has a count of its rows, and a tally that sums them up."""

from tinyml.core.generator import Generator
from tinyml.models.stage import require
from tinyml.base.online import OnlineState
from tinyml.base.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Floats, Values
    from tinyml.models.stage import Stage
    from tinyml.base.state import Buffers


class TallyState(State):
    """`counts` has an entry for each class. `tallies` has too, and then any empty ones to spare.

    `smoothing` and `log_priors` are those with which the model was last written.
    """

    def __init__(self, stages: "Sequence[Stage]", tallies: "list[Floats]") -> None:
        State.__init__(self, stages)
        self.tallies = tallies
        self.counts = [0] * len(self.predictor.classes_)
        self.log_priors = [0.0] * len(self.counts)
        self.smoothing = 0.0

    def used(self) -> "list[Floats]":
        """Each class's tally."""
        return self.tallies[: len(self.counts)]

    def buffers(self) -> "Buffers":
        own: Buffers = [("i", self.counts), ("d", self.log_priors), ("d", [self.smoothing])]
        return own + [("d", tally) for tally in self.used()]

    def restore(self, saved: "Sequence[tuple[str, Values]]") -> None:
        State.restore(self, saved)
        _, _, (_, (self.smoothing,)), *_ = saved
        require(min(self.counts) >= 0 and self.smoothing >= 0, "state")


class OnlineTallyState(TallyState, OnlineState):
    """One with room for as many classes as it has tallies."""

    def __init__(self, stages: "Sequence[Stage]", tallies: "list[Floats]") -> None:
        TallyState.__init__(self, stages, tallies)
        self.room, self.generator, self.store = len(tallies), Generator(), None
