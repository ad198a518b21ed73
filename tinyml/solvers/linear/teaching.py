"""A linear model of bytes that takes lessons, and whose classes come and go.

Each step gives a new one, which shares the rows that it has not changed. lessons.py has the
arithmetic of a lesson.
"""

from tinyml.core.buffers import copy, packed, view, zeros
from tinyml.models.int8.network import ByteNetworkModel
from tinyml.models.stage import require
from tinyml.solvers.linear.lessons import FINEST, LARGEST, Scorer, taught

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Ints, Values
    from tinyml.solvers.linear.lessons import Output

NO_ROW = -128  # fills the typical row of a class that has had no lesson yet


class Pupil:
    """`typical` has a row of bytes for each class."""

    def __init__(self, scorer: Scorer, typical: "list[Ints]") -> None:
        self.scorer = scorer
        self.typical = typical

    def after_lesson(self, lesson: "Ints", c: int) -> "Pupil":
        """The typical row of class c moves halfway to the lesson, and so follows the user."""
        typical = list(self.typical)
        old = typical[c] if max(typical[c]) > NO_ROW else lesson
        own = typical[c] = packed("b", ((a + b + 1) >> 1 for a, b in zip(old, lesson)))
        others = [row for row in typical if row is not own and max(row) > NO_ROW]
        return Pupil(taught(self.scorer, c, lesson, own, others), typical)

    def with_classes(self, old: "Sequence[object]", new: "Sequence[object]") -> "Pupil":
        """The classes that stay keep their scores. A new one scores -1 until it is taught."""
        one, d = self.scorer.one, len(self.typical[0])
        known = dict(zip(old, _for_each_class(self.scorer, len(old))))
        outputs = _as_outputs([known.get(c) or (zeros("b", d), -one) for c in new])
        typical = dict(zip(old, self.typical))
        return Pupil(Scorer(outputs, one), [typical.get(c) or _no_row(d) for c in new])

    def model(self) -> ByteNetworkModel:
        outputs, unit = self.scorer.outputs, 1 / self.scorer.one
        widths, weights = [len(self.typical[0]), len(outputs)], flat([own for own, _ in outputs])
        biases = packed("i", [bias for _, bias in outputs])
        return ByteNetworkModel(widths, weights, biases, [], [], zeros("h", 0), unit)


def pupil_of(model: ByteNetworkModel, typical: "list[Ints]") -> Pupil:
    d = model.n_inputs
    outputs = [(view(model.weights, m * d, (m + 1) * d), b) for m, b in enumerate(model.biases)]
    return Pupil(Scorer(outputs, round(1 / model.unit)), typical)


def untaught(d: int, k: int) -> Pupil:
    """One for d features and k classes, which knows nothing."""
    return Pupil(Scorer(_as_outputs([(zeros("b", d), -FINEST)] * k), FINEST), [_no_row(d)] * k)


def flat(rows: "list[Ints]") -> "Ints":
    """Rows of bytes, one after another."""
    d = len(rows[0])
    together = zeros("b", len(rows) * d)
    for i, row in enumerate(rows):
        copy(together, i * d, row, 0, d)
    return together


def saved_typical(model: ByteNetworkModel, k: int, saved: "Values") -> "list[Ints]":
    """The rows of k classes that a file holds `flat`, if they and its model can be taught."""
    d = model.n_inputs
    require(len(model.widths) == 2 and 1 <= 1 / model.unit <= FINEST, "state")
    require(len(saved) == k * d, "state")
    return [packed("b", view(saved, c * d, (c + 1) * d)) for c in range(k)]


def _no_row(d: int) -> "Ints":
    return packed("b", (NO_ROW for _ in range(d)))


def _for_each_class(scorer: Scorer, k: int) -> "list[Output]":
    """A single output stands for the second of two classes. A class that is alone scores 1."""
    if k > 2:
        return scorer.outputs
    ((weights, bias),) = scorer.outputs
    if k == 1:
        return [(zeros("b", len(weights)), scorer.one)]
    return [(packed("b", (min(-weight, LARGEST) for weight in weights)), -bias), (weights, bias)]


def _as_outputs(for_each_class: "list[Output]") -> "list[Output]":
    """`_for_each_class`, the other way."""
    if len(for_each_class) > 2:
        return for_each_class
    (firsts, first_bias), (seconds, second_bias) = for_each_class[0], for_each_class[-1]
    weights = packed("b", ((b - a) >> 1 for a, b in zip(firsts, seconds)))
    return [(weights, (second_bias - first_bias) >> 1)]
