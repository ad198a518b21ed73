"""Teaching a linear classifier of bytes one row, at little cost to what it knows.

It is the passive-aggressive step (Crammer and others, 2006), taken on several rows at once: the
lesson, and a typical row of each class. On the lesson and on its own class's row, an output's
`miss` is how far it falls short of OWN_SCORE if it stands for that class, and else how far it
exceeds OTHER_SCORE. On the other rows it is 0, so that they keep their scores. Then

    minimise  |step|^2 + sum_i (miss_i - step . row_i)^2 / slack_i

whose solution is step = sum_i share_i row_i, where (Gram + slack) share = miss. The bias is the
weight of one more input, which is always LARGEST. All is in integers, and so the same everywhere.
"""

from tinyml.core.buffers import packed, zeros
from tinyml.core.labels import sign_for
from tinyml.ops.twins import integer_ops

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import TypeAlias

    from tinyml.core.hints import Ints

    Output: TypeAlias = tuple[Ints, int]  # its weights, which are bytes, and its bias

LARGEST = 127  # of a weight
FINEST = 1 << 20  # the most that a score of 1 can be, as a sum
LEVELS_PER_DEVIATION = 32  # of an input, so a byte holds four deviations each way
OWN_SCORE, OTHER_SCORE = 0.5, -1.0  # to ask more of a lesson would cost the other classes more
LESSON_SLACK, TYPICAL_SLACK = 100, 30  # for each input. A usual row's square is 1,024 for each.
N_SWEEPS = 30
FRACTION = 16  # the bits of a share that lie after its point


class Scorer:
    """Output m scores (weights . row + bias) / one, where `one` is a power of two."""

    def __init__(self, outputs: "list[Output]", one: int) -> None:
        self.outputs = outputs
        self.one = one


def taught(scorer: Scorer, c: int, lesson: "Ints", own: "Ints", others: "list[Ints]") -> Scorer:
    """The scorer after a lesson of class c. `own` is that class's typical row."""
    rows, n_outputs = [lesson, own] + others, len(scorer.outputs)
    ops, out = integer_ops(), zeros("i", 1)

    def dot(a: "Ints", b: "Ints") -> int:
        ops.row_sums(a, 0, out, b, len(a), out, 1, 0)
        return out[0]

    gram = [[dot(a, b) + LARGEST * LARGEST for b in rows] for a in rows]
    for i in range(len(rows)):
        gram[i][i] += len(lesson) * (TYPICAL_SLACK if i else LESSON_SLACK)
    most = OTHER_SCORE if n_outputs > 1 else -OWN_SCORE  # a single output serves both its classes
    alone = []  # each output by itself, since its weights may need a coarser step than the others'
    for m, (weights, bias) in enumerate(scorer.outputs):
        scores = [dot(weights, row) + bias for row in (lesson, own)]
        if sign_for(m, n_outputs, c) > 0:
            misses = [max(int(OWN_SCORE * scorer.one) - score, 0) for score in scores]
        else:
            misses = [min(int(most * scorer.one) - score, 0) for score in scores]
        if not any(misses):
            alone.append(Scorer([(weights, bias)], scorer.one))
            continue
        shares = _solve(gram, misses + [0] * len(others))
        bias += _shifted(sum(shares) * LARGEST * LARGEST, FRACTION)
        alone.append(in_bytes(_stepped(weights, shares, rows), bias, scorer.one))
    return joined(alone)


def in_bytes(weights: "Sequence[int]", bias: int, one: int) -> Scorer:
    """One output, halved as often as its weights need in order to be bytes."""
    largest, shift = max(map(abs, weights)), 0
    while _shifted(largest, shift) > LARGEST:
        shift += 1
    return Scorer([_halved(weights, bias, shift)], max(one >> shift, 1))


def joined(scorers: "list[Scorer]") -> Scorer:
    """All their outputs, at the coarsest of their steps."""
    one, outputs = min([scorer.one for scorer in scorers]), []
    for scorer in scorers:
        shift = 0
        while scorer.one >> shift > one:
            shift += 1
        outputs += [_halved(w, b, shift) if shift else (w, b) for w, b in scorer.outputs]
    return Scorer(outputs, one)


def _solve(gram: "list[list[int]]", misses: "list[int]") -> "list[int]":
    """The shares, by Gauss and Seidel's method."""
    shares = [0] * len(misses)
    for _ in range(N_SWEEPS):
        for i, products in enumerate(gram):
            met = sum([product * share for product, share in zip(products, shares)])
            shares[i] += ((misses[i] << FRACTION) - met) // products[i]
    return shares


def _stepped(weights: "Ints", shares: "list[int]", rows: "list[Ints]") -> "Ints":
    sums = zeros("i", len(weights))
    for j, weight in enumerate(weights):
        step = 0
        for i in range(len(rows)):
            step += shares[i] * rows[i][j]
        sums[j] = weight + _shifted(step, FRACTION)
    return sums


def _halved(weights: "Sequence[int]", bias: int, shift: int) -> "Output":
    half = 1 << shift >> 1
    return packed("b", ((weight + half) >> shift for weight in weights)), _shifted(bias, shift)


def _shifted(value: int, shift: int) -> int:
    """value / 2**shift, to the nearest integer."""
    return (value + (1 << shift >> 1)) >> shift
