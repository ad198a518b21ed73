"""Checking a converted model against what svm-predict computes, in double precision."""

from collections.abc import Sequence
from itertools import combinations
from math import dist, exp, prod, tanh
from operator import mul
from typing import NamedTuple

from tinyml.core.kernels import LINEAR, POLY, RBF
from tinyml.models.predictor import Predictor
from tinyml.host.interop import agreement
from tinyml.host.interop.expansions import Expansion
from tinyml.host.interop.libsvm_ranges import Ranges


class ExactKernel(NamedTuple):
    """A kernel whose constants are not rounded."""

    kind: int
    gamma: float
    coef0: float
    degree: int

    def value(self, x: Sequence[float], z: Sequence[float]) -> float:
        """K(x, z)."""
        if self.kind == RBF:
            return exp(-self.gamma * dist(x, z) ** 2)
        dot: float = sum(map(mul, x, z))
        if self.kind == LINEAR:
            return dot
        base = self.gamma * dot + self.coef0
        return prod([base] * self.degree) if self.kind == POLY else tanh(base)


class Source(NamedTuple):
    """The model as its file has it. A regressor has no classes."""

    kernel: ExactKernel
    vectors: agreement.Rows
    outputs: list[Expansion]
    classes: list[int]  # in LIBSVM's order, which settles ties
    detector: bool

    def scores(self, row: Sequence[float]) -> list[float]:
        """The value of each output."""
        values = [self.kernel.value(vector, row) for vector in self.vectors]
        return [
            sum(coef * values[v] for v, coef in output.coefs.items()) + output.bias
            for output in self.outputs
        ]

    def leaders(self, scores: list[float]) -> list[int]:
        """The classes with the most votes. svm-predict answers with the first."""
        votes = dict.fromkeys(self.classes, 0)
        for (low, high), score in zip(combinations(sorted(self.classes), 2), scores):
            if score:
                votes[high if score > 0 else low] += 1
            else:
                votes[max(low, high, key=self.classes.index)] += 1
        most = max(votes.values())
        return [label for label in self.classes if votes[label] == most]


def complaint(model: Predictor, source: Source, scaling: Ranges | None) -> str:
    """How `model` departs from `source` on rows among its vectors, or "" if it does not."""
    if not source.vectors:
        return ""
    size = len(source.vectors) * (model.n_features_in_ + len(source.classes))
    rows = agreement.rows_among(source.vectors, agreement.affordable_rows(size), source.detector)
    scores = [source.scores(row) for row in rows]
    try:
        ours = model.predict([scaling.raw_row(row) for row in rows] if scaling else rows)
    except ValueError as error:
        return agreement.complaint("only the source has an answer", f"tinyml says: {error}", True)

    cause = agreement.ROUNDING
    if source.classes:
        leaders = [source.leaders(own) for own in scores]
        theirs = [tied[0] for tied in leaders]
        difference = agreement.compare_labels(ours, theirs)
        if all(ours[i] in leaders[i] for i in agreement.differing_labels(ours, theirs)):
            cause = agreement.TIED_VOTES
    else:
        difference = agreement.compare_values(ours, scores, "predictions")
    return difference and agreement.complaint(difference, cause, derived=True)
