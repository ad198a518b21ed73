"""The scores from which a classifier fits its temperature."""

from tinyml.core import zeros
from tinyml.core.classes import class_sizes
from tinyml.core.generator import Generator
from tinyml.models import SOFTMAX
from tinyml.models.scores import class_scores
from tinyml.solvers.temperature import fit_temperature

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Ints
    from tinyml.solvers import Watch
    from tinyml.models import Head
    from tinyml.models import Stage

FOLDS = 5


class Calibration:
    """A model is too sure of its own training rows, so each is scored by one that never saw it.

    With fewer than FOLDS rows in some class there is too little to hold out, and the model's
    own scores serve.
    """

    def __init__(self, y: "Ints", k: int, seed: "int | None") -> None:
        n = len(y)
        self.y, self.k = y, k
        self.scores, self.ids, self.fold = zeros("f", n * k), zeros("H", n), zeros("B", n)
        self.n_folds = FOLDS if min(class_sizes(y, k)) >= FOLDS else 1
        order = self.ids
        for i in range(n):
            order[i] = i
        Generator(seed).shuffle(order, n)
        dealt = [0] * k
        for i in order:
            self.fold[i] = dealt[y[i]] % self.n_folds
            dealt[y[i]] += 1

    def calibrate(
        self, X: "Data", model: "Stage", head: "Head", train: "Data", watch: "Watch"
    ) -> None:
        """`train(ids)[0]` is a model of the rows whose class in `ids` is below k."""
        head.link = SOFTMAX
        for fold in range(self.n_folds):
            if self.n_folds > 1:
                for i, c in enumerate(self.y):
                    self.ids[i] = self.k if self.fold[i] == fold else c
                model = train(self.ids)[0]
            for i, own in enumerate(self.fold):
                if own == fold:
                    if watch.tick():
                        return
                    state = model.apply(X[i] if isinstance(X, list) else X._row(i))
                    outputs = [model.output(state, m) for m in range(model.sizes[1])]
                    for c, score in enumerate(class_scores(head, outputs)):
                        self.scores[i * self.k + c] = score
        head.arrays[0][0] = fit_temperature(self.scores, self.y, self.k, watch)
