"""One SMO problem over all rows, as regression and the one-class SVM pose it."""

from tinyml.core import packed, zeros
from tinyml.solvers.smo import SMO, smo_layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Duals


def solve_single(job: "Data", repeats: int, problem: "Data", machine: "Data") -> "Duals":
    """`problem` is SMO's target, limit and total. A row's coefficient sums its variables."""
    n = job.shape[0]
    dual = zeros("f", n)
    smo = SMO(job, repeats, smo_layout(n, repeats, machine, job.X), machine)
    for i in range(n):
        smo.cache.index[i] = i
    steps = smo.solve(n, problem[0], problem[1], problem[2])
    for v in range(smo.n):
        dual[v % n] += smo.beta[v]
    job.rows.select(None, n)
    return [dual, packed("f", [smo.bias()]), [steps], [], None]
