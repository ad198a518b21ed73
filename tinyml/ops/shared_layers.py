"""The reference for training a convolutional layer: a dense one, which all patches share.

It has the methods of `Layer` in layers.py, and each of its rows is a whole picture.
"""

from tinyml.core.buffers import copy, view, zeros
from tinyml.ops.layers import Layer
from tinyml.ops.twins import use_twin
from tinyml.ops.vectors import add

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.filters import Filters
    from tinyml.core.hints import Floats, Values


class SharedLayer(Layer):
    """Its units are the filters, and their inputs are one patch at a time."""

    def __init__(self, typecode: str, at: int, filters: "Filters") -> None:
        self.at = at
        self.n_in = filters.n_taps
        self.n_out = filters.count
        self.filters = filters
        self.dense = Layer(typecode, at, self.n_in, self.n_out)
        self.patch: Floats = zeros(typecode, self.n_in)
        self.outputs = zeros(typecode, filters.n_outputs)
        self.deltas = zeros(typecode, filters.n_outputs)

    def forward(self, weights: "Floats", inputs: "Sequence[Values]") -> "Floats":
        for p in range(self.filters.n_patches):
            sums = self.dense.forward(weights, [self._patch(inputs[0], p)])
            copy(self.outputs, p * self.n_out, sums, 0, self.n_out)
        return self.outputs

    def as_rows(self, outputs: "Floats") -> "Sequence[Values]":
        return [outputs]

    def backward(self, weights: "Floats", deltas: "Values", out: "Floats") -> "Floats":
        """Each patch's errors are added back where it came from."""
        for i in range(len(out)):
            out[i] = 0.0
        run = self.filters.run
        for p in range(self.filters.n_patches):
            errors = self.dense.backward(weights, self._own(deltas, p), self.patch)
            for r, start in enumerate(self.filters.starts(p)):
                add(out, start, 1.0, view(errors, r * run, (r + 1) * run))
        return out

    def accumulate(self, gradient: "Floats", inputs: "Sequence[Values]", deltas: "Values") -> None:
        for p in range(self.filters.n_patches):
            self.dense.accumulate(gradient, [self._patch(inputs[0], p)], self._own(deltas, p))

    def _patch(self, picture: "Values", p: int) -> "Floats":
        run = self.filters.run
        for r, start in enumerate(self.filters.starts(p)):
            for k in range(run):
                self.patch[r * run + k] = picture[start + k]
        return self.patch

    def _own(self, deltas: "Values", p: int) -> "Values":
        return deltas[p * self.n_out : (p + 1) * self.n_out]


use_twin("shared_layers")
