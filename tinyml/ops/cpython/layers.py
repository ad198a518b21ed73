"""CPython's twin of layers.py: whole tiles of rows, as products of matrices."""

from itertools import chain, product, starmap
from math import dist, hypot
from operator import add, mul

from tinyml.ops.cpython.grid import Grid
from tinyml.ops.cpython.lanes import grid_of
from tinyml.ops.cpython.rows import LENGTH_RATIO, NARROW, tuples
from tinyml.ops.cpython.vectors import store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data, Floats, Ints, Row, Values


class Tile:
    """Some rows of a Matrix, and their numbers in its grid if it has one."""

    def __init__(self, rows: "list[Row]", grid: "Grid | None" = None, numbers: "Data" = ()) -> None:
        self.rows, self.grid, self.numbers = rows, grid, numbers


def products(left: "list[Row]", right: "list[Row]", offsets: "Values") -> "list[float]":
    """a . b + offset for each a of `left`, and within that each b of `right` and its offset."""
    own, lengths = list(starmap(hypot, left)), list(starmap(hypot, right))
    longest = max(lengths)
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
            levels = grid_of(chain.from_iterable(every), every[0]) if pays else None
            self.source, self.whole = X, Tile(every, Grid(every, levels) if levels else None)
        whole = self.whole
        return Tile([whole.rows[i] for i in rows], whole.grid if len(rows) >= 8 else None, rows)

    def release(self) -> None:
        self.source, self.whole = None, Tile([])

    def forward(self, weights: "Buffer", inputs: "Data") -> "Floats":
        n_in = self.n_in
        places = range(self.at, self.at + self.n_out * (n_in + 1), n_in + 1)
        if not isinstance(inputs, Tile):
            inputs = Tile(tuples(inputs, 0, n_in, len(inputs) // n_in))
        grid: Grid | None = inputs.grid
        if grid and (found := grid.forward(inputs.numbers, weights, self.n_out)):
            return found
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
        if tiled and inputs.grid and (found := inputs.grid.added(inputs.numbers, deltas, gradient)):
            return store(gradient, 0, found)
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
