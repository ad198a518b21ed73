"""Scores and probabilities, for callers that want more than the label."""

from tinyml.models import PAIRS, SHARES, SIGMOIDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data
    from tinyml.models import Head, Predictor


def _head(fitted: "Predictor") -> "Head":
    if not fitted._head:
        raise ValueError("only a classifier has scores and probabilities")
    head: Head = fitted._head
    return head


def decision_function(fitted: "Predictor", X: "Data", by_pair: bool = False) -> "list[Data]":
    head = _head(fitted)
    if by_pair and head.rule == PAIRS:  # positive for a pair's first class, as in scikit-learn
        return fitted._each(X, lambda row: [-score for score in fitted._outputs(row)])
    return fitted._each(X, lambda row: decision(head, fitted._outputs(row)))


def predict_proba(fitted: "Predictor", X: "Data") -> "list[list[float]]":
    head = _head(fitted)
    return fitted._each(X, lambda row: probabilities(head, fitted._outputs(row)))


def _pair_scores(outputs: "list[float]", k: int) -> "list[float]":
    """Each class's votes, plus its summed score squeezed into (-1/3, 1/3)."""
    from tinyml.models.pairs import pair_number, wins

    votes, totals = [0] * k, [0.0] * k
    for low in range(k):
        for high in range(low + 1, k):
            score = outputs[pair_number(low, high, k)]
            winner = high if wins(score, high, low) else low
            votes[winner] += 1
            totals[high] += score
            totals[low] -= score
    return [count + total / (3 * (abs(total) + 1)) for count, total in zip(votes, totals)]


def class_scores(head: "Head", outputs: "list[float]") -> "list[float]":
    """One score for each class. A single output s stands for the scores (0, s)."""
    k = len(head.classes)
    if head.rule == SHARES:
        total = sum(outputs)
        return [output / total for output in outputs] if total > 0 else outputs
    if k < 3:
        return ([0.0] + outputs)[-k:]
    if head.rule == PAIRS:
        return _pair_scores(outputs, k)
    return outputs


def decision(head: "Head", outputs: "list[float]") -> "float | list[float]":
    """What `decision_function` gives: for two classes, the lead of the second."""
    scores = class_scores(head, outputs)
    return scores[1] - scores[0] if len(scores) == 2 else scores


def probabilities(head: "Head", outputs: "list[float]") -> "list[float]":
    from tinyml.core.activations import softmax

    scores = class_scores(head, outputs)
    if head.rule == SHARES:
        return scores
    if not head.link:
        raise ValueError("this model gives no probabilities; an SVC needs probability=True")
    logits = [score / head.arrays[0][0] for score in scores]
    if head.link == SIGMOIDS and len(scores) > 2:
        # Each class's own sigmoid, normalised; in logarithms, since all of them may underflow.
        from math import exp, log

        logits = [min(z, 0.0) - log(1.0 + exp(-abs(z))) for z in logits]
    shares = softmax(logits)
    best = scores.index(max(scores))
    for c in range(len(shares)):  # rounding must not let another class catch up with the label
        if scores[c] < scores[best] and shares[c] >= shares[best]:
            shares[c] = shares[best] * 0.9999998
    return shares
