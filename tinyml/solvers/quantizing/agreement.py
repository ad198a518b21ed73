"""How far an 8-bit copy is from its model, and which column is most to blame."""

from tinyml.core.buffers import FLOAT_EPSILON, FLOAT_TINY
from tinyml.solvers.quantizing.sample import bulk, nearest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.models.head import Head
    from tinyml.models.rounding import Rounding
    from tinyml.models.stage import Model
    from tinyml.solvers.quantizing.sample import Sample

TAIL = 0.1  # the share of values, at each end, that are not the usual ones


class Agreement:
    """A model's answers on the sample's probes, against which its copies are measured."""

    def __init__(self, model: "Model", head: "Head | None", sample: "Sample") -> None:
        self.head = head
        self.sample = sample
        self.labels: list[object] = []
        self.outputs: list[list[float]] = [[] for _ in range(0 if head else model.n_outputs)]
        for i in sample.probes:
            shared = model.apply(sample.rows._row(i))
            if head:
                self.labels.append(head.label(model, shared))
            for m, outputs in enumerate(self.outputs):
                outputs.append(model.output(shared, m))

    def error(self, rounding: "Rounding", copy: "Model") -> float:
        """The share of labels that differ; or the worst output's mean error, over its spread."""
        rows, probes = self.sample.rows, self.sample.probes
        spreads = [_spread(outputs) for outputs in self.outputs]
        totals = [0.0] * max(len(spreads), 1)
        for at, i in enumerate(probes):
            shared = copy.apply(rounding.apply(rows._row(i)))
            if self.head:
                totals[0] += self.head.label(copy, shared) != self.labels[at]
            for m, spread in enumerate(spreads):
                gap = abs(copy.output(shared, m) * copy.unit - self.outputs[m][at])
                totals[m] += min(gap / spread, 1.0)
        return max(totals) / len(probes)

    def warning(self, rounding: "Rounding", error: float) -> str:
        what = "on %.0f%% of X" if self.head else "by %.0f%% of the answers' spread"
        message = "the 8-bit copy differs from its model " + what % (100 * error)
        counts = []
        for j, step in enumerate(rounding.scales):
            low, high = bulk(self.sample.column(j), TAIL)
            if low < high:
                counts.append((1 + nearest(min((high - low) / step, 255)), j))
        if counts:
            count, j = min(counts)
            message += ": the usual values of column %d have %d of the 256 levels" % (j, count)
        return message + ". Centre and scale the features and targets, and remove glitches"


def _spread(values: "list[float]") -> float:
    low, high = bulk(values, TAIL)
    width = high - low if high - low > FLOAT_EPSILON * abs(high) else max(values) - min(values)
    return max(width or abs(high), FLOAT_TINY)
