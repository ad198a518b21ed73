"""CPython's twin of byte_filters.py. A tap's weights are one big integer, with a lane a filter."""

from itertools import compress
from operator import mul

from tinyml.ops.byte_filters import PLAN_SIZE
from tinyml.ops.cpython.lanes import Lanes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints
    from tinyml.ops.byte_filters import Network


def filter_sums(row: "Ints", network: "Network", sums: "Ints") -> None:
    plan, n_layers, weights, biases, _, _, _ = network
    picture, first_weight, first_bias = list(row), 0, 0
    for depth in range(n_layers):
        own = plan[PLAN_SIZE * depth : PLAN_SIZE * (depth + 1)]
        rows, run, line, count, n_down, n_across, down, across, shift = own
        lanes = Lanes("i", count)
        stop, offset = first_weight + rows * run * count, 128 * lanes.ones
        places = range(first_weight, stop, count)
        taps = [lanes.pack(weights[at : at + count]) - offset for at in places]
        bias, totals = lanes.pack(biases[first_bias : first_bias + count]), []
        for start in [y * down + x * across for y in range(n_down) for x in range(n_across)]:
            patch: list[int] = []
            for at in range(start, start + rows * line, line):
                patch += picture[at : at + run]
            totals.append(sum(map(mul, filter(None, patch), compress(taps, patch)), bias))
        if depth < n_layers - 1:
            top = 127 << shift
            picture = [
                0 if t < 0 else t >> shift if t < top else 127 for t in lanes.unpack(*totals)
            ]
        first_weight, first_bias = stop, first_bias + count
    for j, total in enumerate(lanes.unpack(sum(totals))):
        sums[j] = total
