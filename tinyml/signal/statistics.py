"""Six statistics of each channel of a series. ops/statistics.py defines them."""

from tinyml.ops.twins import fastest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.ops import statistics as ops
else:
    ops = fastest("statistics")

N_STATISTICS = 6

statistics = ops.statistics
