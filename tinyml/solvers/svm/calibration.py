"""Calibration by one temperature T (Guo and others, 2017).

    minimise  -sum_i sum_c wanted_ic log softmax(scores_i / T)_c

As in Platt's method, `wanted` gives the true class (n + 1) / (n + 2), for a class of n rows, and
shares the rest among the others. So T stays positive even when the scores separate the classes.
"""

from math import sqrt

from tinyml.core.activations import softmax
from tinyml.core.buffers import numbered, view, zeros
from tinyml.core.generator import Generator
from tinyml.core.labels import class_sizes
from tinyml.models.probabilities import class_scores

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tinyml.core.hints import Floats, Ints
    from tinyml.core.progress import Progress
    from tinyml.models.head import Head
    from tinyml.models.stage import Model

FOLDS = 5


def calibration_bytes(n: int, k: int) -> int:
    return 4 * n * k + 3 * n


class Calibration:
    """A model is too sure of its own training rows, so each is scored by one that never saw it.

    With fewer than FOLDS rows in some class there is too little to hold out, and the model's
    own scores serve. `ids` has each row's class, of k.
    """

    def __init__(self, ids: "Ints", k: int, seed: "int | None") -> None:
        n = len(ids)
        self.ids = ids
        self.k = k
        self.scores = zeros("f", n * k)
        self.kept = numbered(n)  # first an order; then `ids`, with k for each row held out
        self.fold = zeros("B", n)
        self.n_folds = FOLDS if min(class_sizes(ids, k)) >= FOLDS else 1
        Generator(seed).shuffle(self.kept, n)
        dealt = [0] * k
        for i in self.kept:
            self.fold[i] = dealt[ids[i]] % self.n_folds
            dealt[ids[i]] += 1

    def temperature(
        self,
        model: "Model",
        head: "Head",
        example: "Callable[[int], object]",
        refit: "Callable[[Ints], Model]",
        progress: "Progress",
    ) -> float:
        """`example(i)` is row i, and `refit(ids)` the model of the rows whose class is below k."""
        for fold in range(self.n_folds):
            for i, c in enumerate(self.ids):
                self.kept[i] = self.k if self.fold[i] == fold else c
            self._score(
                fold, refit(self.kept) if self.n_folds > 1 else model, head, example, progress
            )
            if progress.stopped:
                return 1.0
        return fit_temperature(self.scores, self.ids, self.k, progress)

    def _score(
        self,
        fold: int,
        model: "Model",
        head: "Head",
        example: "Callable[[int], object]",
        progress: "Progress",
    ) -> None:
        for i, own in enumerate(self.fold):
            if own == fold:
                if progress.tick():
                    return
                shared = model.apply(example(i))
                outputs = [model.output(shared, m) * model.unit for m in range(model.n_outputs)]
                for c, score in enumerate(class_scores(head, outputs)):
                    self.scores[i * self.k + c] = score


def fit_temperature(scores: "Floats", ids: "Ints", k: int, progress: "Progress") -> float:
    """`scores` has k a row. The loss is convex in 1 / T, so bisection finds where it is flat."""
    sizes = class_sizes(ids, k)
    wanted = 0.0  # the total score that `wanted` expects
    for i, c in enumerate(ids):
        own, doubt = scores[i * k + c], 1.0 / (sizes[c] + 2)
        others = (sum(view(scores, i * k, i * k + k)) - own) / (k - 1)
        wanted += own + doubt * (others - own)
    low, high = 1e-4, 1e4
    for _ in range(16):
        temperature = sqrt(low * high)
        expected = 0.0
        for at in range(0, len(scores), k):
            row = view(scores, at, at + k)
            shares = softmax([score / temperature for score in row])
            expected += sum([share * score for share, score in zip(shares, row)])
        if expected > wanted:  # too sure
            low = temperature
        else:
            high = temperature
        progress.tick()
    return sqrt(low * high)
