"""A kernel model in bytes. All features share one step, so that distances keep their shape."""

from math import exp, sqrt

from tinyml.core import packed, view, zeros
from tinyml.core.kernels import POLY, RBF, of_dot
from tinyml.models.int8.kernel import ByteKernelModel
from tinyml.ops import integer_ops
from tinyml.solvers.quantizing import knots, levels_of, nearest, unit_array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data
    from tinyml.solvers.quantizing import Calibration


def _dot_range(vectors: "Data", n: int, grid: "Data", rows: "Data") -> "tuple[float, float]":
    """A little more than the dot products that the rows make with the vectors."""
    sums, biases, low, high, ops = zeros("i", n), zeros("i", n), 0, 0, integer_ops()
    for row in rows:
        ops.layer(vectors, 0, biases, 0, grid.apply(row), len(row), sums, n)
        low, high = min(low, min(sums)), max(high, max(sums))
    return 1.1 * low, 1.1 * high


def convert(model: "Data", calibration: "Calibration") -> "Data":
    d, n, kind, rows = model.sizes[0], model.sizes[2], model.kernel[0], calibration.rows
    grid = calibration.grid(False, kind == RBF, model.arrays[0])
    vectors, area = levels_of(grid, model.arrays[0], n), grid.arrays[1][0] ** 2
    if kind == RBF:  # past exp(-10), a value is nothing
        low, high = 0.0, min(10.0 / max(model.kernel[1] * area, 1e-30), 65025 * d)
    else:
        low, high = _dot_range(vectors, n, grid, rows)
    # A power's few huge values can leave no levels for the usual ones. So try saturating earlier.
    best, reach = None, max(high, -low)
    for _ in range(8 if kind == POLY else 1):
        span = max(low, -reach), min(high, reach)
        trial = _with_curve(model, vectors, area, span, calibration.room)
        error = _error(model, trial, grid, rows) if kind == POLY else 0.0
        if not best or error < best[0]:
            best = error, trial
        reach *= 0.7
    return grid, best and best[1]


def _error(model: "Data", trial: "Data", grid: "Data", rows: "Data") -> float:
    """How far the outputs differ on a sample of the rows, relative to their own size."""
    total = 0.0
    for i in range(0, rows.n_rows, 1 + rows.n_rows // 48):
        exact, rough = model.apply(rows._row(i)), trial.apply(grid.apply(rows._row(i)))
        for m in range(model.sizes[1]):
            wanted = model.output(exact, m)
            total += abs(trial.output(rough, m) * trial.unit - wanted) / (1.0 + abs(wanted))
    return total


def _with_curve(model: "Data", vectors: "Data", area: float, span: "Data", room: float) -> "Data":
    """The integer model whose curve covers this span of sums. `area` is the step, squared."""
    d, m, n, n_terms = model.sizes[:4]
    _, starts, index, coefs, biases, _ = model.arrays
    squared, gamma = model.kernel[0] == RBF, model.kernel[1]
    place, sums = knots(span[0], span[1])
    sums = [min(total, span[1] + (16 << place[1])) for total in sums]
    middles = [(total + 0.5 * ((1 << place[1]) - 1)) * area for total in sums]
    curve = [exp(-gamma * s) if squared else of_dot(model.kernel, s) for s in middles]

    # The curve and the coefficients share the room that a sum has, about equally.
    masses = [sum(map(abs, view(coefs, starts[o], starts[o + 1]))) for o in range(m)]
    largest = max(map(abs, view(coefs, 0, n_terms))) if n_terms else 0.0
    room *= 0.49  # rounding can double a small coefficient
    peak = min(32767, int(sqrt(room * largest / max(masses)))) if largest else 32767
    curve_unit = unit_array((max(map(abs, curve)) or 1.0) / peak)[0]
    needs = [mass * peak + abs(bias) / curve_unit for mass, bias in zip(masses, biases)]
    coef_unit = max(largest / 32767, max(needs) / room, 1e-20)
    unit = unit_array(coef_unit * curve_unit)
    arrays = [vectors, starts[: m + 1], index[:n_terms]]
    arrays.append(packed("h", [nearest(coef / coef_unit) for coef in view(coefs, 0, n_terms)]))
    arrays.append(packed("i", [nearest(bias / unit[0]) for bias in view(biases, 0, m)]))
    arrays += [packed("i", place), packed("h", [nearest(k / curve_unit) for k in curve]), unit]
    return ByteKernelModel([d, m, n, n_terms, int(squared)], arrays)
