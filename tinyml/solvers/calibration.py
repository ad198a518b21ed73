"""The scores from which a classifier fits its temperature."""

from tinyml.core import zeros
from tinyml.core.classes import class_sizes
from tinyml.core.generator import Generator
from tinyml.core.storage import numbered
from tinyml.models import SOFTMAX
from tinyml.models.scores import class_scores
from tinyml.solvers.expansion import expand
from tinyml.solvers.temperature import fit_temperature

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data
    from tinyml.models import Head

FOLDS = 5


class Calibration:
    """A model is too sure of its own training rows, so each is scored by one that never saw it.

    With fewer than FOLDS rows in some class there is too little to hold out, and the model's
    own scores serve.
    """

    def __init__(self, job: "Data", seed: "int | None") -> None:
        n, _, k = job.shape
        self.job, self.scores, self.ids, self.fold = (
            job,
            zeros("f", n * k),
            numbered(n),
            zeros("B", n),
        )
        self.n_folds = FOLDS if min(class_sizes(job.y, k)) >= FOLDS else 1
        Generator(seed).shuffle(self.ids, n)
        dealt = [0] * k
        for i in self.ids:
            self.fold[i] = dealt[job.y[i]] % self.n_folds
            dealt[job.y[i]] += 1

    def calibrate(self, model: "Data", head: "Head", solve: "Data") -> None:
        """`solve(job, ids)` gives the duals for the rows whose class in `ids` is below k."""
        job, X, k = self.job, self.job.X, self.job.shape[2]
        head.link = SOFTMAX
        for fold in range(self.n_folds):
            if self.n_folds > 1:
                for i, c in enumerate(job.y):
                    self.ids[i] = k if self.fold[i] == fold else c
                model = None  # the last fold's gives way
                model = expand(job, solve(job, self.ids))[0]
            for i, own in enumerate(self.fold):
                if own == fold:
                    if job.tick():
                        return
                    state = model.apply(X[i] if isinstance(X, list) else X._row(i))
                    outputs = [model.output(state, m) for m in range(model.sizes[1])]
                    for c, score in enumerate(class_scores(head, outputs)):
                        self.scores[i * k + c] = score
        head.arrays[0][0] = fit_temperature(self.scores, job.y, k, job)
