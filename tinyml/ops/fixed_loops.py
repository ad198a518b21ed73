"""The reference for SMO's loops in fixed point. fixed_scans.py keeps their numbers in range.

Every result and every partial sum is below 2**30. A gradient is stored as a positive number.
`ends` holds the stored gradients `top` and `bottom`.
"""

from tinyml.core.buffers import SMALL_INT_MAX, view

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints


def distances(dots: "Ints", norms: "Ints", index: "Ints", n: int, norm: int) -> None:
    """Turn n dot products x.z into |x - z|^2, where z.z is `norm`."""
    for r in range(n):
        dots[r] = norm + norms[index[r]] - 2 * dots[r]


def subtract(
    gradient: "Ints",
    active: "Ints",
    n: int,
    K_i: "Ints",
    K_j: "Ints",
    pair: int,
    up: int,
    factor: int,
    down: int,
) -> None:
    """gradient -= factor * (K_i - pair * K_j) * 2**(up - 28 - down), within two steps.

    `factor` and the difference times 2**up are within 2**28. Their product is made from
    halves of 14 bits. `down` is from 1 to 29.
    """
    high, low, half = factor >> 14, factor & 16383, 1 << (down - 1)
    for k in view(active, 0, n):
        value = (K_i[k] - pair * K_j[k]) << up
        upper = value >> 14
        product = high * upper + ((high * (value & 16383) + low * upper) >> 14)
        gradient[k] -= (product + half) >> down


def extremes(
    gradient: "Ints",
    active: "Ints",
    n: int,
    can_rise: "Ints",
    can_fall: "Ints",
    ends: "Ints",
) -> int:
    """Find `ends`, and return top's variable. With none to rise: 0 and -1."""
    top, bottom, i = 0, SMALL_INT_MAX, -1
    for k in view(active, 0, n):
        g = gradient[k]
        if g >= top and can_rise[k]:
            top, i = g, k
        if g < bottom and can_fall[k]:
            bottom = g
    ends[0], ends[1] = top, bottom
    return i


def partner(
    gradient: "Ints",
    active: "Ints",
    n: int,
    can_fall: "Ints",
    diagonal: "Ints",
    K_i: "Ints",
    i: int,
    up: int,
    down: int,
) -> int:
    """The variable with the largest gap^2 // curvature, or -1.

    A gap times 2**up must be below 2**29, and a curvature over 2**down within 2**16.
    """
    top, K_ii = gradient[i], diagonal[i]
    best = j = -1
    for k in view(active, 0, n):
        if can_fall[k] and gradient[k] < top:
            gap = (top - gradient[k]) << up >> 14
            curvature = (K_ii + diagonal[k] - 2 * K_i[k]) >> down
            gain = gap * gap // (curvature if curvature > 0 else 1)
            if gain > best:
                best, j = gain, k
    return j


def shrink(
    gradient: "Ints",
    active: "Ints",
    n: int,
    can_rise: "Ints",
    can_fall: "Ints",
    ends: "Ints",
) -> int:
    """Keep the active variables that some pair could move, and return how many."""
    top, bottom, kept = ends[0], ends[1], 0
    for k in view(active, 0, n):
        if (can_rise[k] and gradient[k] >= bottom) or (can_fall[k] and gradient[k] <= top):
            active[kept] = k
            kept += 1
    return kept
