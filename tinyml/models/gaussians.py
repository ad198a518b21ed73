"""A bell curve for each class and feature: the model of Gaussian naive Bayes."""

from tinyml.ops.twins import twin_of
from tinyml.models.stage import Model, Record, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Layout, Values

twin = twin_of("gaussians")


class GaussiansModel(Model):
    """A feature's gap from a class is |x - mean| / deviation, and the class's score is

        bias - sum over the features of (gap^2 - least^2) / 2

    where `least` is that feature's smallest gap from any class. It changes no probability, but
    without it one feature that is far from every class would drown all the others in rounding.

    There is an output for each class; but for two classes one, the lead of the second. `means`
    and `deviations` hold a row for each class. All three arrays may have room for more.
    """

    kind = 23

    def __init__(
        self, n_inputs: int, n_classes: int, means: "Floats", deviations: "Floats", biases: "Floats"
    ) -> None:
        self.n_inputs = n_inputs
        self.n_outputs = n_classes if n_classes > 2 else 1
        self.n_classes = n_classes
        self.means = means
        self.deviations = deviations
        self.biases = biases

    def apply(self, row: "Values") -> "Values":
        k = self.n_classes
        quick = twin and twin.scores(row, self.means, self.deviations, self.biases[:k])
        scores: list[float] = quick or self._scores(row)
        return [scores[1] - scores[0]] if k == 2 else scores

    def _scores(self, row: "Values") -> "list[float]":
        means, deviations, d, k = self.means, self.deviations, self.n_inputs, self.n_classes
        scores = list(self.biases[:k])
        for j, x in enumerate(row):
            gaps = [abs(x - means[at]) / deviations[at] for at in range(j, k * d, d)]
            least = min(gaps)
            for c, gap in enumerate(gaps):
                scores[c] -= 0.5 * (gap - least) * (gap + least)
        return scores

    def record(self) -> Record:
        sizes = [self.n_inputs, self.n_outputs, self.n_classes]
        return Record(self.kind, sizes, [self.means, self.deviations, self.biases])

    def check(self) -> None:
        places = range(self.n_classes * self.n_inputs)
        require(all(self.deviations[at] > 0 for at in places), "deviation")

    def nbytes(self) -> int:
        return 4 * self.n_classes * (2 * self.n_inputs + 1)


def layout(sizes: "list[int]") -> "Layout":
    require(len(sizes) == 3, "model")
    d, n_outputs, k = sizes
    require(k > 0 and n_outputs == (k if k > 2 else 1), "model")
    return [("f", k * d), ("f", k * d), ("f", k)]


def from_record(record: Record) -> GaussiansModel:
    d, _, k = record.sizes
    means, deviations, biases = record.arrays
    return GaussiansModel(d, k, means, deviations, biases)
