"""The reference for an 8-bit convolutional network. It allocates nothing.

models/int8/convolutional.py describes the numbers. A layer's part of the `plan` is:

    rows, run, line    a patch is `rows` runs of `run` bytes, which start `line` apart
    count              the filters
    n_down, n_across   the patches
    down, across       the bytes from one patch to the next
    shift              what turns a sum into a level
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeAlias

    from tinyml.core.hints import Ints

    # A board pays for each argument, so a model's numbers come as one: the plan, the number of
    # layers, the weights and the biases; and then its scratch. That is the bytes that the even and
    # the odd layers make, and the 32-bit `work` of a twin.
    Network: TypeAlias = tuple[Ints, int, Ints, Ints, Ints, Ints, Ints]

PLAN_SIZE = 9  # for each layer


def filter_sums(row: "Ints", network: "Network", sums: "Ints") -> None:
    """For each filter of the last layer, its sum over the patches."""
    plan, n_layers, weights, biases, out, spare, _ = network
    first_weight = first_bias = 0
    for depth in range(n_layers):
        at = PLAN_SIZE * depth
        count, n_across = plan[at + 3], plan[at + 5]
        for p in range(plan[at + 4] * n_across):
            start = p // n_across * plan[at + 6] + p % n_across * plan[at + 7]
            for j in range(count):
                total = _product(row, start, weights, first_weight + j, plan, at)
                total += biases[first_bias + j]
                if depth < n_layers - 1:
                    out[p * count + j] = min(max(total, 0) >> plan[at + 8], 127)
                else:
                    sums[j] = sums[j] + total if p else total
        first_weight += plan[at] * plan[at + 1] * count
        first_bias += count
        row, out, spare = out, spare, out


def _product(picture: "Ints", start: int, weights: "Ints", w: int, plan: "Ints", at: int) -> int:
    """That of the patch from `start` on, and the filter whose first weight is weights[w]."""
    run, line, count = plan[at + 1], plan[at + 2], plan[at + 3]
    total = 0
    for _ in range(plan[at]):
        for k in range(start, start + run):
            total += picture[k] * (weights[w] - 128)
            w += count
        start += line
    return total
