"""CPython's short cut to least squares: the normal equations, by Cholesky's method.

With A the equations' left sides, it solves the smaller of these two systems:

    (A^T A + alpha I) w = A^T y        (A A^T + alpha I) a = y, and w = A^T a

Either squares the condition number. Doubles can usually afford that, since the data has only 32
bits. Where they cannot, it gives up and the reference takes over.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import repeat
from math import dist, hypot, sqrt
from operator import add, mul
from typing import Protocol

from tinyml.core.hints import Floats, Values
from tinyml.core.progress import Progress

BLOCK = 256  # the rows that are turned into columns at a time
SMALLEST_PIVOT = 1e-7  # relative to the diagonal, so that half of a double's digits are left
NOISE_MARGIN = 16.0  # a pivot must be this many times the square of the data's rounding error


class Problem(Protocol):
    """What this file needs of the reference's class, which is in a later layer."""

    n: int
    d: int
    n_targets: int
    has_intercept: bool
    noise: Floats
    importance: Callable[[int], float]

    def equation(self, i: int) -> list[float]: ...


def solve(problem: Problem, alpha: float, weights: Floats, progress: Progress) -> bool:
    """Store each target's w in `weights`, leaving room for its b. False if it gives up."""
    method = _by_columns if problem.n > problem.d else _by_rows
    solutions = method(problem, alpha, progress)
    for m, w in enumerate(solutions):
        for at, value in enumerate(w, m * (problem.d + 1)):
            weights[at] = value
    return bool(solutions)


def _by_columns(problem: Problem, alpha: float, progress: Progress) -> list[list[float]]:
    d = problem.d
    products = [[0.0] * (j + 1) for j in range(d + problem.n_targets)]
    for start in range(0, problem.n, BLOCK):
        if progress.tick() and start:
            break
        block = map(problem.equation, range(start, min(start + BLOCK, problem.n)))
        for total, row in zip(products, dot_products(list(zip(*block)))):
            total[:] = map(add, total, row)
    factor = _Cholesky()
    for row, noise in zip(products, problem.noise):
        progress.tick()
        if not factor.extend(row, alpha, noise):
            return []
    return [factor.solve(row[:d]) for row in products[d:]]


def _by_rows(problem: Problem, alpha: float, progress: Progress) -> list[list[float]]:
    n, d = problem.n, problem.d
    equations = [problem.equation(i) for i in range(n)]
    rows = [equation[:d] for equation in equations]
    if problem.has_intercept:
        # Centred rows depend on each other. A constant column parts them, and gets the weight 0.
        size = hypot(*[hypot(*row) for row in rows]) / n
        rows = [[*row, size * sqrt(problem.importance(i))] for i, row in enumerate(rows)]
    factor, noise = _Cholesky(), hypot(*problem.noise) / sqrt(n)
    for i, row in enumerate(dot_products(rows)):
        if progress.tick() and i:
            break
        if not factor.extend(row, alpha, noise):
            return []
    columns = list(zip(*equations))
    duals = map(factor.solve, columns[d:])
    return [[sum(map(mul, column, a)) for column in columns[:d]] for a in duals]


def dot_products(vectors: Sequence[Values]) -> Iterator[list[float]]:
    """Each vector's dot products with those up to itself.

    `dist` is four times as fast as a sum of products, and between unit vectors it loses nothing.
    """
    lengths = [hypot(*vector) for vector in vectors]
    units: list[tuple[float, ...]] = []
    for vector, length in zip(vectors, lengths):
        units.append(tuple([value / (length or 1.0) for value in vector]))
        gaps = map(dist, units, repeat(units[-1]))
        yield [length * other * (1.0 - 0.5 * gap * gap) for other, gap in zip(lengths, gaps)]


class _Cholesky:
    """L, where L L^T is the rows and columns so far of a symmetric matrix."""

    def __init__(self) -> None:
        self.rows: list[list[float]] = []

    def extend(self, row: Values, alpha: float, noise: float) -> bool:
        """Take in a row up to its diagonal, with alpha added there. False if it is too weak."""
        new, diagonal = self._forward(row), row[-1] + alpha
        pivot = diagonal - sum(map(mul, new, new))
        if pivot <= SMALLEST_PIVOT * diagonal + NOISE_MARGIN * noise * noise:
            return False
        self.rows.append([*new, sqrt(pivot)])
        return True

    def solve(self, b: Values) -> list[float]:
        rest, x = self._forward(b), []
        for row in reversed(self.rows):
            value = rest.pop() / row[-1]
            rest = [old - value * entry for old, entry in zip(rest, row)]
            x.append(value)
        return x[::-1]

    def _forward(self, b: Values) -> list[float]:
        x: list[float] = []
        for row, value in zip(self.rows, b):
            x.append((value - sum(map(mul, row, x))) / row[-1])
        return x
