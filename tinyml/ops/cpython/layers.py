"""CPython's twin of layers.py: whole tiles of rows, as products of matrices."""

from itertools import chain, repeat
from math import dist, hypot, sqrt
from operator import add, mul

from tinyml.ops.cpython.rows import LENGTH_RATIO, NARROW, tuples
from tinyml.ops.cpython.vectors import store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data, Floats, Ints, Row, Values

TILE = 256


def gather(X: "Data", rows: "Ints") -> "list[float]":
    data, d = X.data, X.n_features
    return list(chain.from_iterable([data[i * d : i * d + d] for i in rows]))


def products(left: "list[Row]", right: "list[Row]", offsets: "Values") -> "list[float]":
    """a . b + offset for each a of `left`, and within that each b of `right` and its offset."""
    own, lengths = [hypot(*a) for a in left], [hypot(*b) for b in right]
    longest = max(lengths)
    if len(left[0]) < NARROW or not longest / LENGTH_RATIO < max(own) < longest * LENGTH_RATIO:
        return [sum(map(mul, a, b), c) for a in left for b, c in zip(right, offsets)]
    halves = [0.5 * length * length + c for length, c in zip(lengths, offsets)]
    out: list[float] = []
    for a, length in zip(left, own):
        if length:
            half = 0.5 * length * length
            out += [h + half - 0.5 * d * d for h, d in zip(halves, map(dist, right, repeat(a)))]
        else:
            out += offsets
    return out


def columns(values: "Data", start: int, stop: int, width: int, count: int) -> "list[Row]":
    return [tuple(values[start + i : stop : width]) for i in range(count)]


class Layer:
    def __init__(self, typecode: str, at: int, n_in: int, n_out: int) -> None:
        self.at, self.n_in, self.n_out = at, n_in, n_out
        self.deltas = None

    def forward(self, weights: "Buffer", inputs: "Data") -> "Floats":
        n_in = self.n_in
        places = range(self.at, self.at + self.n_out * (n_in + 1), n_in + 1)
        units = [tuple(weights[at : at + n_in]) for at in places]
        rows = tuples(inputs, 0, n_in, len(inputs) // n_in)
        if len(rows) == 1:
            return [sum(map(mul, w, inputs), weights[at + n_in]) for w, at in zip(units, places)]
        return products(rows, units, [weights[at + n_in] for at in places])

    def backward(self, weights: "Buffer", deltas: "Floats", out: None) -> "Floats":
        stop = self.at + self.n_out * (self.n_in + 1)
        outgoing = columns(weights, self.at, stop, self.n_in + 1, self.n_in)
        rows = tuples(deltas, 0, self.n_out, len(deltas) // self.n_out)
        return products(rows, outgoing, [0.0] * self.n_in)

    def accumulate(self, gradient: "Floats", inputs: "Data", deltas: "Floats") -> None:
        count = len(inputs) // self.n_in
        if count == 1:
            ones = [*inputs, 1.0]
            change = [delta * a for delta in deltas for a in ones]
        else:
            by_input = columns(inputs, 0, len(inputs), self.n_in, self.n_in) + [(1.0,) * count]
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


def adam_step(
    w: "Floats", g: "Floats", m: "Floats", v: "Floats", count: int, settings: "Data"
) -> None:
    rate, beta_1, beta_2, epsilon = settings
    rest_1, rest_2 = 1.0 - beta_1, 1.0 - beta_2
    means = [beta_1 * old + rest_1 * slope for old, slope in zip(m[:count], g)]
    squares = [beta_2 * old + rest_2 * slope * slope for old, slope in zip(v[:count], g)]
    roots = map(sqrt, squares)
    store(w, 0, [old - rate * mean / (root + epsilon) for old, mean, root in zip(w, means, roots)])
    store(m, 0, means)
    store(v, 0, squares)
