"""The reference for the loops that train a network in integers. They allocate nothing.

A weight is kept as a number from 0 to 2**24 - 1. Its top byte, less 128, is the signed byte that
predicts; the 16 bits below gather steps too small to move it. A layer has `width` inputs of at most
128 in size and n units, each up to 8,193. Errors stay within MAX_ERROR, so no sum reaches 2**30.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints

MAX_WEIGHT = 0xFFFFFF
CERTAIN = 512  # a probability of 1
MAX_ERROR = 1023


def widen(rows: "Ints", at: int, out: "Ints", width: int) -> None:
    """Copy the signed bytes from rows[at] on into 32-bit places."""
    for j in range(width):
        out[j] = rows[at + j]


def forward(weights: "Ints", total: int, inputs: "Ints", width: int, sums: "Ints", n: int) -> None:
    """Each unit's sum. Pass 0 as `total`: it is an argument so that viper gives it a register."""
    for unit in range(n):
        total, at = 0, unit * width
        for j in range(width):
            total += ((weights[at + j] >> 16) - 128) * inputs[j]
        sums[unit] = total


def rectify(sums: "Ints", n: int, out: "Ints") -> None:
    """Each sum over 128, to the nearest, and held between 0 and 127."""
    for unit in range(n):
        out[unit] = min(max(sums[unit] + 64 >> 7, 0), 127)


def output_errors(sums: "Ints", n: int, target: int, powers: "Ints") -> int:
    """Turn scores into errors: truth less softmax. Returns the target's probability.

    powers[i] is exp(-score) for a score of 256 i, up to i = 127. A single score is that of class 1,
    against 0 for class 0.
    """
    top = 0 if n == 1 else sums[0]
    for unit in range(n):
        top = max(top, sums[unit])
    total = powers[min(top + 128 >> 8, 127)] if n == 1 else 0
    for unit in range(n):
        sums[unit] = powers[min(top - sums[unit] + 128 >> 8, 127)]
        total += sums[unit]
    for unit in range(n):
        sums[unit] = -((CERTAIN * sums[unit] + (total >> 1)) // total)
    if n == 1:
        sums[0] += CERTAIN * target
        return CERTAIN - abs(sums[0])
    sums[target] += CERTAIN
    return CERTAIN - sums[target]


def backward(
    weights: "Ints", errors: "Ints", width: int, n: int, inputs: "Ints", out: "Ints"
) -> None:
    """The errors of the units that gave the inputs, but for the last input, which is a constant.

    A unit at 0 has none, and one at 127 none that would raise it.
    """
    for j in range(width - 1):
        total = 0
        if inputs[j]:
            for unit in range(n):
                total += ((weights[unit * width + j] >> 16) - 128) * errors[unit]
        out[j] = min(max(total + 64 >> 7, -MAX_ERROR), MAX_ERROR if inputs[j] < 127 else 0)


def descend(weights: "Ints", rate: int, inputs: "Ints", width: int, errors: "Ints", n: int) -> None:
    """Add rate / 1024 * error * input to each weight, which saturates. The rate is under 2**19.

    A twin may overwrite the errors.
    """
    for unit in range(n):
        step, at = errors[unit] * rate + 512 >> 10, unit * width
        if step:
            for j in range(width):
                weight = weights[at + j] + step * inputs[j]
                if weight >> 24:
                    weight = 0 if weight < 0 else MAX_WEIGHT
                weights[at + j] = weight


def count_of(ids: "Ints", n: int, c: int) -> int:
    """How many of the first n 16-bit class numbers are c."""
    count = 0
    for slot in range(n):
        count += ids[slot] == c
    return count


def place_of(ids: "Ints", n: int, c: int, skip: int) -> int:
    """Where c is among them, after `skip` others like it; or -1."""
    for slot in range(n):
        if ids[slot] == c:
            if not skip:
                return slot
            skip -= 1
    return -1
