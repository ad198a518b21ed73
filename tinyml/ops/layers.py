"""The reference for training a layer of a network: three matrix products, and the weight updates.

Inputs, outputs and deltas are flat, `count` rows at a time. The reference takes one row at a
time, to save memory, and its twin up to `TILE`.
"""

from math import sqrt

from tinyml.core import view, zeros
from tinyml.ops import FAST
from tinyml.ops.linear import dot
from tinyml.ops.vectors import add

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data, Floats, Ints

TILE = 1


class Layer:
    """Each unit's `n_in` weights and then its bias, from `at` on in weights and gradient."""

    def __init__(self, typecode: str, at: int, n_in: int, n_out: int) -> None:
        self.at, self.n_in, self.n_out = at, n_in, n_out
        self.outputs, self.deltas = zeros(typecode, n_out), zeros(typecode, n_out)

    def gather(self, X: "Data", rows: "Ints") -> "Data":
        """These rows of a Matrix, as a first layer's inputs."""
        return X._row(rows[0])

    def release(self) -> None:
        """Tell a twin that it will not see that Matrix again."""

    def forward(self, weights: "Buffer", inputs: "Data") -> "Floats":
        """in_j = bias_j + sum_i w_ij a_i"""
        for j in range(self.n_out):
            at = self.at + j * (self.n_in + 1)
            self.outputs[j] = dot(weights, at, inputs) + weights[at + self.n_in]
        return self.outputs

    def backward(self, weights: "Buffer", deltas: "Floats", out: "Floats") -> "Floats":
        """sum_j w_ij delta_j, for each input i."""
        for i in range(self.n_in):
            out[i] = 0.0
        for j in range(self.n_out):
            at = self.at + j * (self.n_in + 1)
            if deltas[j]:
                add(out, 0, deltas[j], view(weights, at, at + self.n_in))
        return out

    def accumulate(self, gradient: "Floats", inputs: "Data", deltas: "Floats") -> None:
        """gradient_ij += a_i delta_j"""
        for j in range(self.n_out):
            at = self.at + j * (self.n_in + 1)
            if deltas[j]:
                add(gradient, at, deltas[j], inputs)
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
    w: "Floats", g: "Floats", m: "Floats", v: "Floats", count: int, settings: "Data"
) -> None:
    """m and v are decaying sums of g and its square, and w -= rate m / (sqrt(v) + epsilon)."""
    rate, beta_1, beta_2, epsilon = settings
    for k in range(count):
        slope = g[k]
        mean = m[k] = beta_1 * m[k] + slope
        square = v[k] = beta_2 * v[k] + slope * slope
        w[k] -= rate * mean / (sqrt(square) + epsilon)


if FAST and not TYPE_CHECKING:
    from tinyml.ops.cpython.grid import TILE  # noqa: F401
    from tinyml.ops.cpython.layers import Layer, momentum_step  # noqa: F401
