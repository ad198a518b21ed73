"""One-vs-one voting. The pairs come in the order (0, 1), (0, 2), ..., (1, 2), ..."""

from tinyml.models.stage import finite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Values
    from tinyml.models.stage import Model


def pair_number(low: int, high: int, k: int) -> int:
    return low * (2 * k - low - 3) // 2 + high - 1


def lead(model: "Model", shared: "Values", c: int, other: int, k: int) -> float:
    """The score of class c against another."""
    if c > other:
        return finite(model.output(shared, pair_number(other, c, k)))
    return -finite(model.output(shared, pair_number(c, other, k)))


def wins(score: float, c: int, other: int) -> bool:
    """Whether c's score against `other` earns it the vote. A zero goes to the lower class."""
    return score > 0 or (score == 0 and c < other)


def winner(model: "Model", shared: "Values", k: int) -> int:
    """The class with the most votes, then the largest summed score, then the lowest number."""
    # Usually one class beats all others. A knock-out finds it from under 2k of the pairs.
    champion = ousted = 0
    first = -1  # the champion's pair with class c is number first + c
    for c in range(1, k):
        if finite(model.output(shared, first + c)) > 0:
            champion, ousted, first = c, champion, pair_number(c, 0, k)
    beaten = 0
    while beaten < champion and (beaten == ousted or lead(model, shared, champion, beaten, k) > 0):
        beaten += 1
    if beaten == champion:
        return champion

    most = -1
    largest: float = 0
    for c in range(k):
        votes = 0
        total: float = 0
        for other in range(k):
            if other != c:
                score = lead(model, shared, c, other, k)
                votes += wins(score, c, other)
                total += score
        if votes > most or (votes == most and total > largest):
            champion, most, largest = c, votes, total
    return champion


def pair_scores(outputs: "list[float]", k: int) -> "list[float]":
    """Each class's votes, plus its summed score squeezed into (-1/3, 1/3)."""
    votes, totals = [0] * k, [0.0] * k
    for low in range(k):
        for high in range(low + 1, k):
            score = outputs[pair_number(low, high, k)]
            votes[high if wins(score, high, low) else low] += 1
            totals[high] += score
            totals[low] -= score
    return [count + total / (3 * (abs(total) + 1)) for count, total in zip(votes, totals)]
