"""Classification as a set of two-class problems for the SMO solver."""

from tinyml.core import packed, zeros
from tinyml.solvers.smo import SMO, smo_layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Duals, Ints, Layout


def classification_layout(n: int, k: int, machine: "Data", X: "Data" = None) -> "Layout":
    """Each row's beta in each of its problems, the biases and step counts, and SMO's buffers.

    With a single problem, SMO's own beta is the result.
    """
    places = 0 if k == 2 else k if machine.multi_class == "ovr" else k - 1
    count = k if places == k else k * (k - 1) // 2
    return [("f", n * places), ("f", count), ("i", count)] + smo_layout(n, 1, machine, X)


def classify(job: "Data", y: "Ints", machine: "Data") -> "Duals":
    """Solve each problem. Rows whose class in y is past the last take no part.

    `machine` has the settings: C, multi_class, and those that `SMO` reads.
    """
    n, k = len(y), len(job.classes)
    costs = packed("f", [machine.C * weight for weight in job.weights])
    # The negative and the positive class of each problem. -1 stands for all the others.
    if machine.multi_class == "ovr" and k > 2:
        problems = [(-1, c) for c in range(k)]
    else:
        problems = [(low, high) for low in range(k) for high in range(low + 1, k)]
    layout = classification_layout(n, k, machine, job.X)
    dual, biases, steps = [zeros(*shape) for shape in layout[:3]]
    result = [dual, biases, steps, problems, y]
    smo = SMO(job, 1, layout[3:], machine)
    index = smo.cache.index

    def sign(v: int) -> float:
        return 1.0 if y[index[v]] == positive else -1.0

    def limit(v: int) -> float:
        c = y[index[v]]
        cost: float = costs[c]
        return cost if c == positive else -cost

    for m, (negative, positive) in enumerate(problems):
        count = 0
        for i in range(n):
            if y[i] < k and (negative < 0 or y[i] == negative or y[i] == positive):
                index[count] = i
                count += 1
        steps[m] = smo.solve(count, sign, limit, 0.0)
        biases[m] = smo.bias()
        if k == 2:
            result[0] = dual = smo.beta
        for v in range(count - 1, -1, -1):  # downwards, so that beta can spread out in place
            # A row keeps its k - 1 pairs in the order of the other class, as in LIBSVM.
            place = positive if negative < 0 else negative if sign(v) > 0 else positive - 1
            beta, smo.beta[v] = smo.beta[v], 0.0
            dual[place * n + index[v]] = beta
    job.rows.select(None, n)
    return result
