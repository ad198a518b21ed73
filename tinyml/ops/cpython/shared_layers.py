"""CPython's twin of shared_layers.py: all patches of all pictures are one dense layer's tile."""

from operator import add, itemgetter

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
        self.starts = [start for p in range(filters.n_patches) for start in filters.starts(p)]
        places = [start + k for start in self.starts for k in range(filters.run)]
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
        errors, run = iter(Layer.backward(self, weights, deltas, out)), self.filters.run
        pictures: list[float] = []
        for _ in range(len(deltas) // self.filters.n_outputs):
            picture = [0.0] * self.filters.n_inputs
            for start in self.starts:
                picture[start : start + run] = map(add, picture[start : start + run], errors)
            pictures += picture
        return pictures

    def accumulate(self, gradient: "Floats", inputs: "Sequence[Values]", deltas: "Values") -> None:
        Layer.accumulate(self, gradient, self.patches, deltas)
