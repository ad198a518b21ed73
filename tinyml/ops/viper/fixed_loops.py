"""MicroPython's twin of fixed_loops.py, in machine code.

A 64-bit port reads a 32-bit value without its sign. So what follows from a kernel value is cut to
the bits that it can have, and takes its sign from the highest.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.ops.hints import micropython, ptr8, ptr16, ptr32


@micropython.viper
def distances(dots: ptr32, norms: ptr32, index: ptr16, n: int, norm: int) -> int:
    while n:
        n -= 1
        dots[n] = norms[index[n]] + norm - (dots[n] << 1)
    return 0


@micropython.viper
def subtract(
    gradient: ptr32,
    active: ptr16,
    n: int,
    K_i: ptr32,
    K_j: ptr32,
    pair: int,
    up: int,
    factor: int,
    down: int,
) -> int:
    high = factor >> 14
    low = factor & 16383
    half = 1 << (down - 1)
    while n:
        n -= 1
        k = active[0 + n]
        value = (K_i[k] - pair * K_j[k]) << up
        upper = (((value >> 14) + 32768) & 65535) - 32768
        gradient[k] -= (
            high * upper + ((high * (value & 16383) + low * upper) >> 14) + half
        ) >> down
    return 0


@micropython.viper
def extremes(
    gradient: ptr32, active: ptr16, n: int, can_rise: ptr8, can_fall: ptr8, ends: ptr32
) -> int:
    top = 0
    bottom = 0x3FFFFFFF
    i = -1
    at = 0
    while at < n:
        k = active[at]
        g = gradient[k]
        if g >= top and can_rise[k]:
            top = g
            i = k
        if g < bottom and can_fall[k]:
            bottom = g
        at += 1
    ends[0] = top
    ptr32(4 + int(ends))[0] = bottom
    return i


@micropython.viper
def partner(
    gradient: ptr32,
    active: ptr16,
    n: int,
    can_fall: ptr8,
    diagonal: ptr32,
    K_i: ptr32,
    i: int,
    up: int,
    down: int,
) -> int:
    top = gradient[i]
    K_ii = diagonal[i]
    j = -1
    needed = 0  # the least gain that beats the best so far
    steepest = 0x3FFFFFFF  # past this curvature no gap has that gain, and the test would overflow
    at = 0
    while at < n:
        k = active[at]
        at += 1
        if can_fall[k] and gradient[k] < top:
            gap = (top - gradient[k]) << up >> 14
            curvature = ((((K_ii + diagonal[k] - (K_i[k] << 1)) >> down) + 65536) & 131071) - 65536
            if curvature < 1:
                curvature = 1
            if curvature <= steepest and gap * gap >= needed * curvature:  # a division is slow
                j = k
                needed = gap * gap // curvature + 1
                steepest = 0x3FFFFFFF // needed
    return j


@micropython.viper
def shrink(
    gradient: ptr32, active: ptr16, n: int, can_rise: ptr8, can_fall: ptr8, ends: ptr32
) -> int:
    top = ends[0]
    bottom = ends[1]
    kept = 0
    at = 0
    while at < n:
        k = active[at]
        at += 1
        if (can_rise[k] and gradient[k] >= bottom) or (can_fall[k] and gradient[k] <= top):
            active[kept] = k
            kept += 1
    return kept
