"""The reference for training a layer of a network: three matrix products, and the weight updates.

A layer works on a tile of rows. Its inputs are a list of rows, and its outputs and deltas are
flat. The reference's tile is one row, to save memory.
"""

from math import sqrt

from tinyml.core.buffers import view, zeros
from tinyml.ops.twins import use_twin
from tinyml.ops.vectors import add, dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Floats, Values

TILE = 1  # the most rows that a layer takes at once


class Layer:
    """Each unit's `n_in` weights and then its bias, from `at` on in weights and gradient."""

    def __init__(self, typecode: str, at: int, n_in: int, n_out: int) -> None:
        self.at = at
        self.n_in = n_in
        self.n_out = n_out
        self.outputs: Floats = zeros(typecode, n_out)
        self.deltas: Floats = zeros(typecode, n_out)

    def forward(self, weights: "Floats", inputs: "Sequence[Values]") -> "Floats":
        """in_j = bias_j + sum_i w_ij a_i"""
        for j in range(self.n_out):
            at = self.at + j * (self.n_in + 1)
            self.outputs[j] = dot(weights, at, inputs[0]) + weights[at + self.n_in]
        return self.outputs

    def as_rows(self, outputs: "Floats") -> "Sequence[Values]":
        """What `forward` gave, as a list of rows."""
        return [view(outputs, 0, self.n_out)]

    def backward(self, weights: "Floats", deltas: "Values", out: "Floats") -> "Floats":
        """sum_j w_ij delta_j, for each input i."""
        for i in range(self.n_in):
            out[i] = 0.0
        for j in range(self.n_out):
            at = self.at + j * (self.n_in + 1)
            if deltas[j]:
                add(out, 0, deltas[j], view(weights, at, at + self.n_in))
        return out

    def accumulate(self, gradient: "Floats", inputs: "Sequence[Values]", deltas: "Values") -> None:
        """gradient_ij += a_i delta_j"""
        for j in range(self.n_out):
            at = self.at + j * (self.n_in + 1)
            if deltas[j]:
                add(gradient, at, deltas[j], inputs[0])
                gradient[at + self.n_in] += deltas[j]


def momentum_step(
    w: "Floats", g: "Floats", v: "Floats", count: int, rate: float, momentum: float, ahead: bool
) -> None:
    """v = momentum v - rate g, and w += v. Nesterov's form looks one such step ahead."""
    for k in range(count):
        push = rate * g[k]
        velocity = v[k] = momentum * v[k] - push
        w[k] += momentum * velocity - push if ahead else velocity


def adam_step(
    w: "Floats",
    g: "Floats",
    m: "Floats",
    v: "Floats",
    count: int,
    rate: float,
    beta_1: float,
    beta_2: float,
    epsilon: float,
) -> None:
    """m and v are decaying sums of g and its square, and w -= rate m / (sqrt(v) + epsilon)."""
    for k in range(count):
        slope = g[k]
        mean = m[k] = beta_1 * m[k] + slope
        square = v[k] = beta_2 * v[k] + slope * slope
        w[k] -= rate * mean / (sqrt(square) + epsilon)


use_twin("layers")
