"""CPython's twin of layers.py: whole tiles of rows, as products of matrices."""

from itertools import chain, compress, repeat, starmap
from math import dist, frexp, hypot, sqrt
from operator import add, mul

from tinyml.ops.cpython.lanes import FixedPoint, grid_of
from tinyml.ops.cpython.rows import LENGTH_RATIO, NARROW, tuples
from tinyml.ops.cpython.vectors import store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data, Floats, Ints, Row, Values

TILE = 256


class Tile:
    """Rows of a Matrix. If they are on a grid, `levels` has them times `scale`, and then that."""

    def __init__(self, rows: "list[Row]", levels: "list[Data]", scale: int) -> None:
        self.rows, self.levels, self.scale = rows, levels, scale


def products(left: "list[Row]", right: "list[Row]", offsets: "Values") -> "list[float]":
    """a . b + offset for each a of `left`, and within that each b of `right` and its offset."""
    own, lengths = list(starmap(hypot, left)), list(starmap(hypot, right))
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


def combinations(factors: "Data", flat: "Data", width: int, scale: int) -> "Data":
    """For each list of whole `factors`, that combination of the flat rows, over `scale`.

    The rows go into lanes at 34 bits, and a factor of 0 costs nothing. Returns the results, each
    too high by an offset, and that offset; or None if the rows are too large or small.
    """
    length = hypot(*flat)
    if not 1e-200 < length < 1e200:
        return None
    power = frexp(length)[1] - 34
    rows, results = (
        FixedPoint(width, power).rows(flat),
        FixedPoint(width, power + 1 - scale.bit_length()),
    )
    sums = [sum(map(mul, compress(rows, own), filter(None, own))) for own in factors]
    return results.raised(sums).tolist(), results.offset


def columns(values: "Data", start: int, stop: int, width: int, count: int) -> "list[Row]":
    return [tuple(values[start + i : stop : width]) for i in range(count)]


class Layer:
    def __init__(self, typecode: str, at: int, n_in: int, n_out: int) -> None:
        self.at, self.n_in, self.n_out = at, n_in, n_out
        self.deltas = self.source = None

    def gather(self, X: "Data", rows: "Ints") -> Tile:
        """The first call copies X. `release` lets go of that."""
        if X is not self.source:
            every = tuples(X.data, 0, X.n_features, X.n_rows)
            pays = 16 <= self.n_in <= 4096 and self.n_out >= 8
            grid = (pays and grid_of(chain.from_iterable(every), every[0])) or {}
            levels = [(*map(grid.__getitem__, row), grid[1.0]) for row in every] if grid else []
            self.source, self.whole = X, Tile(every, levels, grid.get(1.0, 0))
        whole = self.whole
        levels = [whole.levels[i] for i in rows] if whole.levels and len(rows) >= 8 else []
        return Tile([whole.rows[i] for i in rows], levels, whole.scale)

    def release(self) -> None:
        self.source, self.whole = None, Tile([], [], 0)

    def forward(self, weights: "Buffer", inputs: "Data") -> "Floats":
        n_in = self.n_in
        places = range(self.at, self.at + self.n_out * (n_in + 1), n_in + 1)
        if not isinstance(inputs, Tile):
            inputs = Tile(tuples(inputs, 0, n_in, len(inputs) // n_in), [], 0)
        if inputs.levels:
            by_input = list(
                chain.from_iterable(zip(*[weights[at : at + n_in + 1] for at in places]))
            )
            if found := combinations(inputs.levels, by_input, self.n_out, inputs.scale):
                sums, offset = found
                return [total - offset for total in sums]
        units = [tuple(weights[at : at + n_in]) for at in places]
        if len(inputs.rows) == 1:
            row = inputs.rows[0]
            return [sum(map(mul, w, row), weights[at + n_in]) for w, at in zip(units, places)]
        return products(inputs.rows, units, [weights[at + n_in] for at in places])

    def backward(self, weights: "Buffer", deltas: "Floats", out: None) -> "Floats":
        stop = self.at + self.n_out * (self.n_in + 1)
        outgoing = columns(weights, self.at, stop, self.n_in + 1, self.n_in)
        rows = tuples(deltas, 0, self.n_out, len(deltas) // self.n_out)
        return products(rows, outgoing, [0.0] * self.n_in)

    def accumulate(self, gradient: "Floats", inputs: "Data", deltas: "Floats") -> None:
        count, tiled, n_out = len(deltas) // self.n_out, isinstance(inputs, Tile), self.n_out
        found = (
            tiled
            and inputs.levels
            and combinations(zip(*inputs.levels), deltas, n_out, inputs.scale)
        )
        if found:
            sums, offset = found
            by_weight = chain.from_iterable([sums[j::n_out] for j in range(n_out)])
            return store(gradient, 0, [total - offset + g for total, g in zip(by_weight, gradient)])
        if count == 1:
            ones = [*(inputs.rows[0] if tiled else inputs), 1.0]
            change = [delta * a for delta in deltas for a in ones]
        else:
            by_input = (
                list(zip(*inputs.rows))
                if tiled
                else columns(inputs, 0, len(inputs), self.n_in, self.n_in)
            )
            by_input.append((1.0,) * count)
            change = products(
                columns(deltas, 0, len(deltas), n_out, n_out), by_input, [0.0] * len(by_input)
            )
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
    g = g if len(g) == count else g[:count]
    means = [beta_1 * old + slope for old, slope in zip(m, g)]
    squares = [beta_2 * old + slope * slope for old, slope in zip(v, g)]
    roots = map(sqrt, squares)
    store(w, 0, [old - rate * mean / (root + epsilon) for old, mean, root in zip(w, means, roots)])
    store(m, 0, means)
    store(v, 0, squares)
