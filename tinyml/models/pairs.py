"""One-vs-one voting. The pairs come in the order (0, 1), (0, 2), ..., (1, 2), ..."""

from tinyml.models import finite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data
    from tinyml.models import Stage


def pair_number(low: int, high: int, k: int) -> int:
    return low * (2 * k - low - 3) // 2 + high - 1


def lead(model: "Stage", state: "Data", c: int, other: int, k: int) -> float:
    """The score of class c against another."""
    if c > other:
        return finite(model.output(state, pair_number(other, c, k)))
    return -finite(model.output(state, pair_number(c, other, k)))


def wins(score: float, c: int, other: int) -> bool:
    """Whether c's score against `other` earns it the vote. A zero goes to the lower class."""
    return score > 0 or (score == 0 and c < other)


def winner(model: "Stage", state: "Data", k: int) -> int:
    """The class with the most votes, then the largest summed score, then the lowest number."""
    # Usually one class beats all others. A knock-out finds it from under 2k of the pairs.
    champion = ousted = 0
    first = -1  # the champion's pair with class c is number first + c
    for c in range(1, k):
        if finite(model.output(state, first + c)) > 0:
            champion, ousted, first = c, champion, pair_number(c, 0, k)
    beaten = 0
    while beaten < champion and (beaten == ousted or lead(model, state, champion, beaten, k) > 0):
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
                score = lead(model, state, c, other, k)
                votes += wins(score, c, other)
                total += score
        if votes > most or (votes == most and total > largest):
            champion, most, largest = c, votes, total
    return champion
