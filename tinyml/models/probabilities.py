"""Scores and probabilities, for callers that want more than the label."""

from math import exp, log

from tinyml.core.activations import softmax
from tinyml.models.head import NO_LINK, PAIRS, SHARES, SIGMOIDS
from tinyml.models.pairs import pair_scores
from tinyml.models.stage import finite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.models.head import Head

JUST_UNDER_ONE = 0.9999998  # even in single precision


def class_scores(head: "Head", outputs: "list[float]") -> "list[float]":
    """One score for each class. A single output s stands for the scores (0, s)."""
    k = len(head.classes)
    if head.rule == SHARES:
        total = finite(sum(outputs))
        return [output / total for output in outputs] if total > 0 else outputs
    if k < 3:
        return ([0.0] + outputs)[-k:]
    if head.rule == PAIRS:
        return pair_scores(outputs, k)
    return outputs


def decision(head: "Head", outputs: "list[float]", by_pair: bool) -> "float | list[float]":
    """What `decision_function` gives: for two classes, the lead of the second."""
    if by_pair and head.rule == PAIRS:  # positive for a pair's first class, as in scikit-learn
        return [-output for output in outputs]
    scores = class_scores(head, outputs)
    return scores[1] - scores[0] if len(scores) == 2 else scores


def of_classes(head: "Head", outputs: "list[float]") -> "list[float]":
    """The probability of each class."""
    scores = class_scores(head, outputs)
    if head.rule == SHARES:
        return scores
    if head.link == NO_LINK:
        raise ValueError(
            "this model gives no probabilities, but decision_function and latest_scores give its "
            "scores. LogisticRegression has probabilities, and an SVC needs probability=True"
        )
    logits = [score / head.temperature for score in scores]
    if head.link == SIGMOIDS and len(scores) > 2:
        # Each class's own sigmoid, normalised; in logarithms, since all of them may underflow.
        logits = [min(z, 0.0) - log(1.0 + exp(-abs(z))) for z in logits]
    finite(max(logits))  # a low temperature can make a finite score overflow
    shares = softmax(logits)
    best = scores.index(max(scores))
    for c in range(len(shares)):  # rounding must not let another class catch up with the label
        if scores[c] < scores[best] and shares[c] >= shares[best]:
            shares[c] = shares[best] * JUST_UNDER_ONE
    return shares
