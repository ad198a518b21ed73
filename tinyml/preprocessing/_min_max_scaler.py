"""Scaling to a range."""

from tinyml.core.buffers import FLOAT_EPSILON, packed
from tinyml.core.params import LARGEST, check_flag, check_that, is_number
from tinyml.models.affine import Affine
from tinyml.preprocessing._scaler import RangeScaler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Values


class MinMaxScaler(RangeScaler):
    """Each column's training range onto another. A constant column has the range 1.

    feature_range  the lower and the upper end of the result
    copy           if False, `transform` changes a Matrix in place
    clip           whether values from beyond the training range are held at those ends
    """

    _PARAMS = ("feature_range", "copy", "clip")
    _KEEPS_SHAPE = True

    def __init__(
        self, feature_range: "Values" = (0, 1), *, copy: bool = True, clip: bool = False
    ) -> None:
        self.feature_range = feature_range
        self.copy = copy
        self.clip = clip

    def _check_params(self) -> None:
        ends = self.feature_range
        holds = isinstance(ends, (list, tuple)) and len(ends) == 2
        holds = holds and all(is_number(end, -LARGEST, LARGEST) for end in ends)
        check_that(
            holds and ends[0] < ends[1], "feature_range", ends, "a pair, the lower end first"
        )
        check_flag("copy", self.copy)
        check_flag("clip", self.clip)

    def _stage(self, firsts: "Floats", seconds: "Floats") -> Affine:
        bottom, top = map(float, self.feature_range)
        scales = []
        for low, high in zip(firsts, seconds):
            constant = high - low <= max(FLOAT_EPSILON * abs(low), 1e-30)
            scales.append((max(high - low, 1.0) if constant else high - low) / (top - bottom))
        return Affine(packed("f", list(firsts)), packed("f", scales), bottom, top, self.clip)
