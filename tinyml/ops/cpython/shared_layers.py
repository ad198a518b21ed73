"""CPython's twin of shared_layers.py: all patches of all pictures are one dense layer's tile."""

from itertools import compress
from math import isfinite
from operator import itemgetter, mul

from tinyml.core.buffers import FLOAT_TINY
from tinyml.ops.cpython.lanes import Lanes
from tinyml.ops.cpython.layers import Layer
from tinyml.ops.cpython.rows import tuples

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.filters import Filters
    from tinyml.core.hints import Floats, Row, Values

__all__ = ("SharedLayer",)


class SharedLayer(Layer):
    def __init__(self, typecode: str, at: int, filters: "Filters") -> None:
        Layer.__init__(self, typecode, at, filters.n_taps, filters.count)
        self.filters = filters
        starts = [start for p in range(filters.n_patches) for start in filters.starts(p)]
        places = [start + k for start in starts for k in range(filters.run)]
        self.cut = itemgetter(*places, 0)  # one more, since a lone item would not be a tuple
        self.patches: list[Row] = []  # those of the last `forward`, which `accumulate` follows

    def forward(self, weights: "Floats", inputs: "Sequence[Values]") -> "Floats":
        n_in, places = self.n_in, range(0, self.filters.n_patches * self.n_in, self.n_in)
        self.patches = [taps[at : at + n_in] for taps in map(self.cut, inputs) for at in places]
        return Layer.forward(self, weights, self.patches)

    def as_rows(self, outputs: "Floats") -> "Sequence[Values]":
        size = self.filters.n_outputs
        return tuples(outputs, 0, size, len(outputs) // size)

    def backward(self, weights: "Floats", deltas: "Values", out: None) -> "Floats":
        """In fixed point, with a lane for each number in a line of the picture.

        So a delta of 0, as most are, costs nothing, and one addition puts a patch's row back.
        """
        filters, n_out, run = self.filters, self.n_out, self.filters.run
        height, width, n_channels = filters.shape
        bits = min((62 - (n_out * filters.rows * filters.columns).bit_length()) // 2, 29)
        levels, weight_step = _fixed(weights[self.at : self.at + filters.n_weights], bits)
        errors, delta_step = _fixed(deltas, bits)
        pack, line = Lanes("q", run).pack, Lanes("q", width * n_channels)
        by_row = [
            [pack(levels[at : at + run]) for at in range(r * run, len(levels), self.n_in + 1)]
            for r in range(filters.rows)
        ]
        lines = [0] * (height * len(deltas) // filters.n_outputs)
        for at, own in enumerate(zip(*[iter(errors)] * n_out)):
            picture, patch = divmod(at, filters.n_patches)
            down, across = divmod(patch, filters.n_across)
            shift, factors = line.bits * across * filters.stride * n_channels, [*filter(None, own)]
            for y, packed in enumerate(by_row, picture * height + down * filters.stride):
                lines[y] += sum(map(mul, factors, compress(packed, own))) << shift
        step = weight_step * delta_step
        return [step * total for total in line.unpack(*lines)]

    def accumulate(self, gradient: "Floats", inputs: "Sequence[Values]", deltas: "Values") -> None:
        Layer.accumulate(self, gradient, self.patches, deltas)


def _fixed(values: "Values", bits: int) -> "tuple[list[int], float]":
    """Integers of up to so many bits, and the real value of 1."""
    if not isfinite(sum(values)):
        raise OverflowError("a weight overflowed; lower learning_rate_init")
    factor = 2.0**bits / max(max(values), -min(values), FLOAT_TINY)
    return [int(factor * value) if value else 0 for value in values], 1.0 / factor
