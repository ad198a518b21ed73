"""CPython's short cut to principal components: the eigenvectors of the covariance.

1. The smaller of A^T A and A A^T is formed, where A is the centred rows.
2. Householder's reflections make it tridiagonal.
3. The QR method finds all its eigenvalues, which are the squares of the singular values.
4. Only the eigenvectors that are asked for are found, each by a twisted factorisation.

That squares the condition number, which doubles can usually afford. `resolves` says whether.
"""

from math import copysign, hypot, sqrt
from operator import mul

from tinyml.core.hints import Values
from tinyml.core.progress import Progress
from tinyml.matrix import Matrix
from tinyml.ops.cpython.normal_equations import dot_products

LEAST_GAP = 1e-8  # between eigenvalues, relative to the largest, at which vectors keep 7 digits
NEGLIGIBLE = 1e-17  # relative to the trace


class Covariance:
    """`singular_values` of X less its `means`, the largest first; or none, if it was stopped."""

    converged = True

    def __init__(self, X: Matrix, means: Values, progress: Progress) -> None:
        d, stop = X.n_features, X.n_rows * X.n_features
        self.columns = [[x - mean for x in X.data[j:stop:d]] for j, mean in enumerate(means)]
        self.is_wide = X.n_rows < d
        self.singular_values: list[float] = []
        lower = []
        for row in dot_products(list(zip(*self.columns)) if self.is_wide else self.columns):
            if progress.tick():
                return
            lower.append(row)
        self.trace = sum(row[-1] for row in lower) or 1.0
        matrix = [
            [x / self.trace for x in row + [other[i] for other in lower[i + 1 :]]]
            for i, row in enumerate(lower)
        ]
        self.diagonal, self.beside, self.mirrors = _tridiagonal(matrix, progress)
        if not progress.stopped:
            self.eigenvalues = sorted(_eigenvalues(self.diagonal, self.beside), reverse=True)
            self.singular_values = [sqrt(max(0.0, e) * self.trace) for e in self.eigenvalues]

    def resolves(self, count: int) -> bool:
        """Whether the first `count` eigenvalues stand clear of each other, the rest, and 0."""
        values = [*self.eigenvalues, 0.0]
        return all(
            values[c] - max(0.0, values[c + 1]) > LEAST_GAP * values[0] for c in range(count)
        )

    def direction(self, c: int) -> list[float]:
        """Component c, of any length and sign."""
        z = _eigenvector(self.diagonal, self.beside, self.eigenvalues[c])
        for v in reversed(self.mirrors):
            tail = z[-len(v) :]
            along = 2.0 * sum(map(mul, v, tail))
            z[-len(v) :] = [x - along * y for x, y in zip(tail, v)]
        return [sum(map(mul, column, z)) for column in self.columns] if self.is_wide else z


def _tridiagonal(
    A: list[list[float]], progress: Progress
) -> tuple[list[float], list[float], list[list[float]]]:
    """The diagonal, the entries beside it, and the unit normals of the mirrors that made them."""
    diagonal, beside, mirrors = [], [], []
    while len(A) > 1 and not progress.tick():
        (corner, *v), A = A[0], [row[1:] for row in A[1:]]
        diagonal.append(corner)
        beside.append(-copysign(hypot(*v), v[0]))
        v[0] -= beside[-1]
        length = hypot(*v) or 1.0
        v = [x / length for x in v]
        mirrors.append(v)
        p = [2.0 * sum(map(mul, row, v)) for row in A]
        along = sum(map(mul, p, v))
        w = [a - along * b for a, b in zip(p, v)]
        A = [
            [x - v_i * w_j - w_i * v_j for x, v_j, w_j in zip(row, v, w)]
            for row, v_i, w_i in zip(A, v, w)
        ]
    return [*diagonal, A[0][0]], beside, mirrors


def _eigenvalues(diagonal: Values, beside: Values) -> list[float]:
    """Each QR step, with Wilkinson's shift, chases a bulge down the last unbroken block."""
    a, b, end = list(diagonal), list(beside), len(beside)
    while end:
        start = end
        while start and abs(b[start - 1]) > NEGLIGIBLE:
            start -= 1
        if start == end:
            end -= 1
            continue
        half = 0.5 * (a[end - 1] - a[end])
        shift = a[end] - b[end - 1] ** 2 / (half + copysign(hypot(half, b[end - 1]), half))
        x, bulge = a[start] - shift, b[start]
        for k in range(start, end):
            length = hypot(x, bulge)
            cosine, sine = (x / length, bulge / length) if length else (1.0, 0.0)
            if k > start:
                b[k - 1] = length
            mixed = (a[k + 1] - a[k]) * sine + 2.0 * cosine * b[k]
            a[k] += sine * mixed
            a[k + 1] -= sine * mixed
            x = b[k] = cosine * mixed - b[k]
            if k + 1 < end:
                bulge = sine * b[k + 1]
                b[k + 1] *= cosine
    return a


def _eigenvector(diagonal: Values, beside: Values, eigenvalue: float) -> list[float]:
    """Eliminate from the top and from the bottom, and solve outwards from where they agree best."""
    shifted = [a - eigenvalue for a in diagonal]
    down = _pivots(shifted, beside)
    up = _pivots(shifted[::-1], beside[::-1])[::-1]
    twist = min(range(len(shifted)), key=lambda i: abs(down[i] + up[i] - shifted[i]))
    z = [1.0] * len(shifted)
    for i in range(twist - 1, -1, -1):
        z[i] = -beside[i] * z[i + 1] / down[i]
    for i in range(twist + 1, len(z)):
        z[i] = -beside[i - 1] * z[i - 1] / up[i]
    return z


def _pivots(diagonal: Values, beside: Values) -> list[float]:
    pivots = [diagonal[0] or NEGLIGIBLE]
    for a, b in zip(diagonal[1:], beside):
        pivots.append(a - b * b / pivots[-1] or NEGLIGIBLE)
    return pivots
