"""CPython's twin of layers.py: whole tiles of rows, as products of matrices."""

from itertools import cycle, product, starmap
from math import dist, hypot
from operator import add, mul

from tinyml.ops.cpython.rows import LENGTH_RATIO, NARROW, tuples
from tinyml.ops.cpython.vectors import store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Floats, Row, Values

__all__ = ("TILE", "Layer", "momentum_step")

TILE = 256


def products(left: "Sequence[Values]", right: "list[Row]", offsets: "Values") -> "list[float]":
    """a . b + offset for each a of `left`, and within that each b of `right` and its offset."""
    own, lengths = list(starmap(hypot, left)), list(starmap(hypot, right))
    longest = max(lengths)
    if 1e-100 < max(own) < longest / LENGTH_RATIO < 1e100:  # as the deltas are, late in training
        factor = longest / max(own)
        longer = [tuple([factor * value for value in a]) for a in left]
        found = products(longer, right, [0.0] * len(right))
        return [value / factor + c for value, c in zip(found, cycle(offsets))]
    if len(left[0]) < NARROW or not longest / LENGTH_RATIO < max(own) < longest * LENGTH_RATIO:
        return [sum(map(mul, a, b), c) for a in left for b, c in zip(right, offsets)]
    halves = [0.5 * length * length + c for length, c in zip(lengths, offsets)]
    apart = starmap(dist, product(left, right))
    out = [
        h + half - 0.5 * d * d
        for half in [0.5 * length * length for length in own]
        for h, d in zip(halves, apart)
    ]
    for r, length in enumerate(own):
        if not length:  # exactly, so that a dead unit stays dead
            out[r * len(right) : (r + 1) * len(right)] = offsets
    return out


def columns(values: "Values", start: int, stop: int, width: int, count: int) -> "list[Row]":
    return [tuple(values[start + i : stop : width]) for i in range(count)]


class Layer:
    def __init__(self, typecode: str, at: int, n_in: int, n_out: int) -> None:
        self.at, self.n_in, self.n_out = at, n_in, n_out
        self.deltas = None

    def forward(self, weights: "Floats", inputs: "Sequence[Values]") -> "Floats":
        n_in = self.n_in
        places = range(self.at, self.at + self.n_out * (n_in + 1), n_in + 1)
        units = [tuple(weights[at : at + n_in]) for at in places]
        biases = [weights[at + n_in] for at in places]
        if len(inputs) == 1:
            return [sum(map(mul, unit, inputs[0]), bias) for unit, bias in zip(units, biases)]
        return products(inputs, units, biases)

    def as_rows(self, outputs: "Floats") -> "Sequence[Values]":
        return tuples(outputs, 0, self.n_out, len(outputs) // self.n_out)

    def backward(self, weights: "Floats", deltas: "Values", out: None) -> "Floats":
        stop = self.at + self.n_out * (self.n_in + 1)
        outgoing = columns(weights, self.at, stop, self.n_in + 1, self.n_in)
        rows = tuples(deltas, 0, self.n_out, len(deltas) // self.n_out)
        return products(rows, outgoing, [0.0] * self.n_in)

    def accumulate(self, gradient: "Floats", inputs: "Sequence[Values]", deltas: "Values") -> None:
        if len(inputs) == 1:
            with_one = [*inputs[0], 1.0]
            change = [delta * a for delta in deltas for a in with_one]
        else:
            by_input = [*zip(*inputs), (1.0,) * len(inputs)]
            by_unit = columns(deltas, 0, len(deltas), self.n_out, self.n_out)
            change = products(by_unit, by_input, [0.0] * len(by_input))
        store(gradient, self.at, list(map(add, gradient[self.at : self.at + len(change)], change)))


def momentum_step(
    w: "Floats", g: "Floats", v: "Floats", count: int, rate: float, momentum: float, ahead: bool
) -> None:
    moves = [momentum * old - rate * slope for old, slope in zip(v[:count], g)]
    store(v, 0, moves)
    if ahead:
        moves = [momentum * move - rate * slope for move, slope in zip(moves, g)]
    store(w, 0, list(map(add, w, moves)))
