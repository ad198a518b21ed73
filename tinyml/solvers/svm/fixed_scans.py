"""The passes of scans.py in fixed point, for kernel values that are integers.

All the gradients share one unit, a power of two. Before each step it is made coarse enough that no
gradient can pass LIMIT, so nothing overflows and nothing saturates, whatever C and the bytes are.
A step itself is a float, since there is only one for each pass.
"""

from math import frexp, isfinite

from tinyml.core.buffers import INFINITY, SMALL_INT_MAX, view, zeros
from tinyml.ops.byte_columns import as_integers
from tinyml.ops.twins import fastest
from tinyml.solvers.svm.scans import Scans

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tinyml.core.hints import Floats
    from tinyml.ops import fixed_loops as loops
else:
    loops = fastest("fixed_loops")

BITS = 28  # of a gradient, of a step, and of a difference of kernel values
LIMIT = 1 << BITS
ORIGIN = 2 * LIMIT  # what a gradient of 0 is stored as
FINEST = 1 / (1 << 20)  # the unit with which each recomputation starts
ROUNDING = 4  # more than a step can err by, in units


def _bits(count: int) -> int:
    """Those of a positive number; or one more, if a board's float rounds it up."""
    return frexp(count)[1]


class FixedScans(Scans):
    """For up to 65,535 variables, and kernel values within `peak`, which is at most 2**27."""

    origin = ORIGIN

    def __init__(self, n: int, peak: int, kernel_unit: float) -> None:
        Scans.__init__(self, "i", n, False)
        self.levels = as_integers(self.gradient)
        self.ends = zeros("i", 2)
        self.kernel_unit = kernel_unit
        self.peak_bits = min(_bits(peak), BITS - 1)
        self.up = BITS - 1 - self.peak_bits  # the shift that gives a difference all its bits
        self.raised_unit = kernel_unit / (1 << self.up)
        self.bound = 0  # on the size of any active gradient, in units

    def recompute(
        self,
        n: int,
        target: "Callable[[int], float]",
        beta: "Floats",
        column: "Callable[[int], Floats]",
    ) -> int:
        """The targets must be 1 or -1, as a classifier's are."""
        self.unit, self.n_active = FINEST, n
        one = self.bound = int(1 / FINEST)
        for k in range(n):
            self.levels[k] = ORIGIN + one if target(k) > 0 else ORIGIN - one
            self.active[k] = k
        for j in range(n):
            if beta[j]:
                K_j = column(j)
                self._subtract(beta[j], K_j, K_j, 0)
        return self._extremes()

    def partner(self, i: int, K_i: "Floats") -> int:
        up = max(BITS + 1 - _bits(self.ends[0] - self.ends[1]), 0)  # for the widest gap
        down = max(self.peak_bits - 13, 0)  # a curvature is within four peaks
        diagonal, column = as_integers(self.diagonal), as_integers(K_i)
        return loops.partner(
            self.levels, self.active, self.n_active, self.can_fall, diagonal, column, i, up, down
        )

    def update(self, step: float, K_i: "Floats", K_j: "Floats") -> int:
        self._subtract(step, K_i, K_j, 1)
        return self._extremes()

    def shrink(self) -> None:
        self.n_active = loops.shrink(
            self.levels, self.active, self.n_active, self.can_rise, self.can_fall, self.ends
        )

    def _subtract(self, step: float, K_i: "Floats", K_j: "Floats", pair: int) -> None:
        """gradient -= step * (K_i - pair * K_j)"""
        scaled = step * self.raised_unit / self.unit
        if not isfinite(scaled):
            raise OverflowError("a coefficient overflowed; lower C")
        fraction, exponent = frexp(scaled)
        down = -exponent  # no gradient changes by more than LIMIT >> down
        if down > BITS + 1 or not fraction:  # which is under half a unit
            return
        if down < 1 or self.bound + (LIMIT >> down) + ROUNDING >= LIMIT:
            down += self._make_room(down)
        self.bound += (LIMIT >> down) + ROUNDING
        first, second, factor = as_integers(K_i), as_integers(K_j), int(fraction * LIMIT)
        down = min(down, BITS + 1)
        loops.subtract(
            self.levels, self.active, self.n_active, first, second, pair, self.up, factor, down
        )

    def _make_room(self, down: int) -> int:
        """Coarsen the unit until the gradients and the step each take a quarter of LIMIT at most.

        Returns the bits that were dropped, which is usually none: `bound` was only a bound.
        """
        levels, active = self.levels, view(self.active, 0, self.n_active)
        self.bound = max(abs(levels[k] - ORIGIN) for k in active)
        dropped = max(_bits(self.bound) - (BITS - 2), 2 - down, 0)
        if dropped:
            shift = min(dropped, BITS + 1)
            for k in active:
                levels[k] = ORIGIN + ((levels[k] - ORIGIN + (1 << (shift - 1))) >> shift)
            self.bound = (self.bound >> shift) + 1
            self.unit *= 2.0**dropped
        return dropped

    def _extremes(self) -> int:
        i = loops.extremes(
            self.levels, self.active, self.n_active, self.can_rise, self.can_fall, self.ends
        )
        top, bottom = self.ends
        self.top = (top - ORIGIN) * self.unit if top else -INFINITY
        self.bottom = (bottom - ORIGIN) * self.unit if bottom < SMALL_INT_MAX else INFINITY
        return i
