"""A kernel model in bytes. All features share one step, so that distances keep their shape."""

from math import exp, log, sqrt

from tinyml.core.buffers import packed, view, zeros
from tinyml.core.kernels import POLY, RBF
from tinyml.ops.twins import integer_ops
from tinyml.models.int8.kernel import ByteKernelModel
from tinyml.models.terms import Terms
from tinyml.solvers.quantizing.sample import Curve, checked_unit, levels_of, nearest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Ints
    from tinyml.core.kernels import Kernel
    from tinyml.matrix import Matrix
    from tinyml.models.kernel import KernelModel
    from tinyml.models.rounding import Rounding
    from tinyml.solvers.quantizing.sample import Sample

PEAK = 32767  # of a knot or a coefficient


def convert(model: "KernelModel", sample: "Sample") -> "tuple[Rounding, ByteKernelModel]":
    kernel, rows = model.kernel, sample.rows
    m, given = model.n_outputs, model.terms
    coefs = given.coefs[: given.starts[m]]  # a copy, which may be changed
    terms = Terms(given.starts[: m + 1], given.index[: len(coefs)], coefs, given.biases[:m])
    if kernel.kind == RBF:  # a glitch saturates, and so would seem near to every far row
        usual = sample.usual(model.vectors, model.n_vectors, False)
        for t in range(len(coefs)):
            coefs[t] *= usual[terms.index[t]]
    margin = _reach(model, coefs)
    grid = sample.grid(False, kernel.kind == RBF, model.vectors, margin)
    vectors, area = levels_of(grid, model.vectors, model.n_vectors), grid.scales[0] ** 2
    if kernel.kind == RBF:
        low, high = 0.0, farthest(kernel.gamma * area, model.n_inputs)
    else:
        low, high = _dot_range(vectors, model.n_vectors, grid, rows)
    best = with_curve(kernel, terms, vectors, model.n_inputs, area, low, high, sample.room)
    if margin is not None:
        # A detector's levels are coarse, and a column of few values rounds alike in every row. So
        # all outputs err one way, and the bias takes that back; but far rows must stay outliers.
        far_sum = sum(coefs) * exp(-kernel.gamma * margin * margin)
        terms.biases[0] = min(terms.biases[0] - _usual_excess(model, best, grid, sample), -far_sum)
        best = with_curve(kernel, terms, vectors, model.n_inputs, area, low, high, sample.room)
    if kernel.kind == POLY:
        # A power's few huge values can leave no levels for the usual ones. So try saturating early.
        least, reach = _error(model, best, grid, rows), max(high, -low)
        for _ in range(7):
            reach *= 0.7
            start, stop = max(low, -reach), min(high, reach)
            trial = with_curve(
                kernel, terms, vectors, model.n_inputs, area, start, stop, sample.room
            )
            error = _error(model, trial, grid, rows)
            if error < least:
                best, least = trial, error
    return grid, best


def farthest(gamma: float, d: int) -> float:
    """The largest squared distance between bytes that matters: past exp(-10), K is nothing."""
    return min(10.0 / max(gamma, 1e-30), 255 * 255 * d)


def knot_values(kernel: "Kernel", curve: Curve, high: float, area: float) -> "list[float]":
    """The kernel at each knot of a curve that matters up to the sum `high`."""
    last = high + (16 << curve.shift)
    middles = ((min(total, last) + curve.half_step) * area for total in curve.sums)
    return [exp(-kernel.gamma * s) if kernel.kind == RBF else kernel.of_dot(s) for s in middles]


def _reach(model: "KernelModel", coefs: "Floats") -> "float | None":
    """For a detector, how far from all its vectors a row must be to be surely an outlier."""
    kernel, threshold = model.kernel, -model.terms.biases[0]
    detects = model.n_outputs == 1 and 0 < threshold < sum(coefs) and min(coefs) >= 0
    if not (detects and kernel.kind == RBF and kernel.gamma > 0):
        return None
    return 1.1 * sqrt(log(sum(coefs) / threshold) / kernel.gamma)


def _usual_excess(
    model: "KernelModel", copy: ByteKernelModel, grid: "Rounding", sample: "Sample"
) -> float:
    """The median, which glitches do not sway, of the copy's first output less the model's."""
    excesses = []
    for i in sample.probes:
        row = sample.rows._row(i)
        rough = copy.output(copy.apply(grid.apply(row)), 0) * copy.unit
        excesses.append(rough - model.output(model.apply(row), 0))
    return sorted(excesses)[len(excesses) // 2]


def _dot_range(vectors: "Ints", n: int, grid: "Rounding", rows: "Matrix") -> "tuple[float, float]":
    """A little more than the dot products that the rows make with the vectors."""
    sums, biases, low, high, ops = zeros("i", n), zeros("i", n), 0, 0, integer_ops()
    for row in rows:
        ops.layer(vectors, 0, biases, 0, grid.apply(row), len(row), sums, n)
        low, high = min(low, min(sums)), max(high, max(sums))
    return 1.1 * low, 1.1 * high


def _error(model: "KernelModel", trial: ByteKernelModel, grid: "Rounding", rows: "Matrix") -> float:
    """How far the outputs differ on a sample of the rows, relative to their own size."""
    total = 0.0
    for i in range(0, rows.n_rows, 1 + rows.n_rows // 48):
        exact, rough = model.apply(rows._row(i)), trial.apply(grid.apply(rows._row(i)))
        for m in range(model.n_outputs):
            wanted = model.output(exact, m)
            total += abs(trial.output(rough, m) * trial.unit - wanted) / (1.0 + abs(wanted))
    return total


def with_curve(
    kernel: "Kernel",
    terms: Terms,
    vectors: "Ints",
    d: int,
    area: float,
    low: float,
    high: float,
    room: float,
) -> ByteKernelModel:
    """The integer model whose curve covers the sums from low to high. `area` is a step, squared."""
    starts, coefs, biases = terms.starts, terms.coefs, list(terms.biases)
    m, squared = len(biases), kernel.kind == RBF
    curve = Curve(low, high)
    values = knot_values(kernel, curve, high, area)
    base = min(values)
    if squared and base > 0.5:  # a kernel this wide is nearly constant: that part is a bias
        values = [value - base for value in values]
        for o in range(m):
            biases[o] += base * sum(view(coefs, starts[o], starts[o + 1]))

    # The curve and the coefficients share the room that a sum has, about equally.
    masses = [sum(map(abs, view(coefs, starts[o], starts[o + 1]))) for o in range(m)]
    largest = max(map(abs, coefs)) if len(coefs) else 0.0
    room *= 0.49  # rounding can double a small coefficient
    peak = min(PEAK, int(sqrt(room * largest / max(masses)))) if largest else PEAK
    curve_unit = checked_unit((max(map(abs, values)) or 1.0) / peak)
    needs = [mass * peak + abs(bias) / curve_unit for mass, bias in zip(masses, biases)]
    coef_unit = max(largest / PEAK, max(needs) / room, 1e-20)
    unit = checked_unit(coef_unit * curve_unit)
    return ByteKernelModel(
        d,
        squared,
        vectors,
        starts,
        terms.index,
        packed("h", [nearest(coef / coef_unit) for coef in coefs]),
        packed("i", [nearest(bias / unit) for bias in biases]),
        curve.low,
        curve.shift,
        packed("h", [nearest(value / curve_unit) for value in values]),
        unit,
    )
