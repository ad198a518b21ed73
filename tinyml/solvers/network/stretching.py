"""Stretching narrow columns of bytes, such as 0 and 1, to the size that the integer network needs.

A weight is below 1, and an input counts 32nds, so an input of 1 could hardly move a sum. For a
column from low to high, the network therefore takes (2 x - ends) gain, where ends = low + high.
A gain of 0 marks a column that is taken as it is.
"""

from tinyml.core.buffers import packed, zeros
from tinyml.core.statistics import extremes
from tinyml.models.rounding import Rounding
from tinyml.models.stage import require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints, Values
    from tinyml.matrix import Matrix

NARROW = 64  # levels
TOP = 127


class Stretching(Rounding):
    """The rounding that does so in predicting. Learning uses `stretch`, which needs no floats."""

    def __init__(self, d: int) -> None:
        Rounding.__init__(self, zeros("f", d), packed("f", (1.0 for _ in range(d))))
        self.ends, self.gains = zeros("h", d), zeros("b", d)
        self.n_narrow = 0

    def set_column(self, j: int, ends: int, gain: int) -> None:
        self.centres[j], self.scales[j] = (ends / 2, 0.5 / gain) if gain else (0, 1)
        self.n_narrow += bool(gain) - bool(self.gains[j])
        self.ends[j], self.gains[j] = ends, gain

    def stretch(self, inputs: "Ints") -> None:
        """Change a row in place. A value that would not fit a byte lowers its column's gain."""
        for j in range(self.n_inputs):
            shift = 2 * inputs[j] - self.ends[j]
            if abs(shift) * self.gains[j] > TOP:
                self.set_column(j, self.ends[j], TOP // abs(shift))
            if self.gains[j]:
                inputs[j] = shift * self.gains[j]


def for_rows(X: "Matrix") -> Stretching:
    """Each column that varies, and by less than NARROW, is stretched over the bytes."""
    d = X.n_features
    stage = Stretching(d)
    for j in range(d):
        low, high = map(int, extremes(X.data, j, X.n_rows * d, d))
        if 0 < high - low < NARROW:
            stage.set_column(j, low + high, TOP // (high - low))
    return stage


def for_first_row(row: "Values") -> Stretching:
    """Online the ranges are unknown. If the first row is all small, they start as 0 to 1."""
    stage = Stretching(len(row))
    if max(map(abs, row)) < NARROW // 2:
        for j in range(len(row)):
            stage.set_column(j, 1, TOP)
    return stage


def like(rounding: Rounding) -> Stretching:
    """A copy of a network's rounding, which may have come from a file."""
    stage = Stretching(rounding.n_inputs)
    for j, (centre, scale) in enumerate(zip(rounding.centres, rounding.scales)):
        require(abs(centre) <= 128 and 0.5 / scale < TOP + 0.5, "state")
        stage.set_column(j, round(2 * centre), round(0.5 / scale) if scale < 1 else 0)
        require((stage.centres[j], stage.scales[j]) == (centre, scale), "state")
    return stage
