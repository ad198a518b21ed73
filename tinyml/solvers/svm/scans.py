"""SMO's passes over its variables, in floats. smo.py explains the names."""

from math import isfinite

from tinyml.core.buffers import INFINITY, index_type, view
from tinyml.ops.columns import scratch, subtract_all

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tinyml.core.hints import Floats


class Scans:
    """What is kept for each of n variables. A pass visits those in `active[:n_active]`."""

    # For the twin in fixed point, fixed_scans.py: a gradient stands for (gradient - origin) * unit,
    # and a kernel value for value * kernel_unit. Steps, `top` and `bottom` are always real.
    origin = 0
    unit = 1.0
    kernel_unit = 1.0

    def __init__(self, typecode: str, n: int, unit_diagonal: bool) -> None:
        self.gradient: Floats = scratch(typecode, n)
        self.diagonal: Floats = scratch("B" if unit_diagonal else typecode, n)
        self.can_rise = scratch("B", n)
        self.can_fall = scratch("B", n)
        self.active = scratch(index_type(n), n)
        self.n_active = 0
        self.top = self.bottom = 0.0

    def recompute(
        self,
        n: int,
        target: "Callable[[int], float]",
        beta: "Floats",
        column: "Callable[[int], Floats]",
    ) -> int:
        """Make n variables active, and find their gradients from the definition. As `update`."""
        for k in range(n):
            self.gradient[k] = target(k)
            self.active[k] = k
        self.n_active = n
        subtract_all(self.gradient, beta, n, column)
        if not isfinite(sum(view(self.gradient, 0, n))):
            raise OverflowError("kernel values overflowed; scale the features")
        return self.update(0.0, self.gradient, self.gradient)  # no step: it only finds `top`

    def partner(self, i: int, K_i: "Floats") -> int:
        """The variable j that gains most when paired with i: gap^2 / curvature."""
        gradient, diagonal, can_fall = self.gradient, self.diagonal, self.can_fall
        top = gradient[i]  # as stored: the unrounded top would pair i with itself
        K_ii = diagonal[i]
        best, j = 0.0, -1
        for k in view(self.active, 0, self.n_active):
            if can_fall[k]:
                gap = top - gradient[k]
                if gap > 0.0:
                    curvature = K_ii + diagonal[k] - 2.0 * K_i[k]
                    if gap * gap >= best * curvature:  # seldom so, and cheaper than dividing
                        gain = gap * gap / (curvature if curvature > 1e-12 else 1e-12)
                        if gain >= best:
                            best, j = gain, k
        return j

    def update(self, step: float, K_i: "Floats", K_j: "Floats") -> int:
        """Follow a step in the gradient, and find `top` and `bottom`. Returns top's variable."""
        gradient, can_rise, can_fall = self.gradient, self.can_rise, self.can_fall
        top, bottom, i = -INFINITY, INFINITY, -1
        for k in view(self.active, 0, self.n_active):
            g = gradient[k] = gradient[k] - step * (K_i[k] - K_j[k])
            if g >= top and can_rise[k]:
                top, i = g, k
            if g < bottom and can_fall[k]:
                bottom = g
        self.top, self.bottom = top, bottom
        return i

    def shrink(self) -> None:
        """Set aside the variables at a bound that no pair could move at present."""
        gradient, active, kept = self.gradient, self.active, 0
        can_rise, can_fall, top, bottom = self.can_rise, self.can_fall, self.top, self.bottom
        for k in view(active, 0, self.n_active):
            if (can_rise[k] and gradient[k] >= bottom) or (can_fall[k] and gradient[k] <= top):
                active[kept] = k
                kept += 1
        self.n_active = kept
