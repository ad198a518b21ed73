"""CPython's twin of integer.py. Each model has its own, which keeps that model's rows in lanes."""

from array import array
from heapq import nsmallest
from math import dist, hypot
from operator import itemgetter, mul

from tinyml.ops import integer as reference
from tinyml.ops.cpython.lanes import LastingColumns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from tinyml.core.hints import Ints, Row, Values
    from tinyml.ops.integer import KernelFields


class IntegerOps(reference.IntegerOps):
    def __init__(self) -> None:
        self.blocks: dict[int, LastingColumns] = {}  # by where their rows start
        self.curves: dict[int, list[int]] = {}  # by where their knots start
        self.terms: dict[int, tuple[Row, float, Callable[[Values], Values]]] = {}
        self.kernel: tuple[list[float], int, int, int] | None = None

    def _columns(self, rows: "Ints", at: int, width: int, n: int) -> LastingColumns:
        if at not in self.blocks:
            self.blocks[at] = LastingColumns(array("i", list(rows[at : at + n * width])), width)
        return self.blocks[at]

    def _curve(self, table: "Ints", at: int) -> "list[int]":
        """Its value at every position."""
        if at not in self.curves:
            self.curves[at] = list(range(4096))
            self.look_up(self.curves[at], 4096, table, at, 0, 0)
        return self.curves[at]

    def take(self, row: "Sequence[int]", out: "Ints", width: int) -> int:
        try:
            out[:] = array(
                "b", row if isinstance(row, array) and row.typecode == "b" else list(row)
            )
        except (TypeError, OverflowError):
            return 0
        return 1

    def layer(
        self,
        weights: "Ints",
        at: int,
        biases: "Ints",
        unit: int,
        row: "Ints",
        width: int,
        out: "Ints",
        n: int,
    ) -> None:
        columns = self._columns(weights, at, width, n)
        sums = columns.unpack(columns.dots(row))
        out[:n] = array("i", [total + bias for total, bias in zip(sums, biases[unit : unit + n])])

    def activate(
        self, sums: "Ints", n: int, table: "Ints", at: int, low: int, shift: int, out: "Ints"
    ) -> None:
        curve = self._curve(table, at)
        places = [(total - low) >> shift for total in sums[:n]]
        out[:n] = array("b", [curve[0 if p < 0 else p if p < 4096 else 4095] for p in places])

    def kernel_values(self, model: "KernelFields", row: "Ints") -> "Values":
        """As floats, which `weighted` wants."""
        squared, low, shift = model.squared, model.low, model.shift
        columns = self._columns(model.vectors, 0, model.n_inputs, model.n_vectors)
        if not self.kernel:
            ones, curve = columns.ones, list(map(float, self._curve(model.knots, 0)))
            kept, headroom = ones * (0xFFFFFFFF >> shift), ones * (0x7FFFFFFF - 4095)
            self.kernel = curve, kept, headroom, ones * 4095
        curve, kept, headroom, last = self.kernel
        sums = columns.from_query(row) if squared else columns.dots(row)
        if low or not squared:
            return [
                curve[min(max(total - low, 0) >> shift, 4095)] for total in columns.unpack(sums)
            ]
        places = sums >> shift & kept  # none is negative, so all lanes shift and saturate at once
        if over := (places + headroom) & columns.signs:
            places = (places | (over >> 31) * 4095) & last
        found = itemgetter(*columns.unsigned(places))(curve)
        return found if model.n_vectors > 1 else (found,)

    def weighted(
        self, coefs: "Ints", index: "Ints", values: "Values", start: int, stop: int
    ) -> int:
        if start == stop:
            return 0
        if start not in self.terms:  # the extra term makes itemgetter give a tuple
            own = (*map(float, coefs[start:stop]), 0.0)
            self.terms[start] = own, sum(map(mul, own, own)), itemgetter(*index[start:stop], 0)
        own, square, pick = self.terms[start]
        picked = pick(values)
        length, apart = hypot(*picked), dist(own, picked)
        total: int = round(0.5 * (square + length * length - apart * apart))  # it errs by under 0.2
        return total

    def nearest(
        self,
        rows: "Ints",
        n: int,
        query: "Ints",
        width: int,
        metric: int,
        k: int,
        found: "Ints",
        far: "Ints",
    ) -> None:
        if metric:
            return super().nearest(rows, n, query, width, metric, k, found, far)
        columns = self._columns(rows, 0, width, n)
        apart = columns.unsigned(columns.from_query(query))
        for r, i in enumerate(nsmallest(k, range(n), apart.__getitem__)):
            found[r], far[r] = i, apart[i]
