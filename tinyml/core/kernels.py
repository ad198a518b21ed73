"""Kernels on rows x and z.

LINEAR   x.z
POLY     (gamma x.z + coef0) ** degree
RBF      exp(-gamma |x - z|^2)
SIGMOID  tanh(gamma x.z + coef0)
"""

from tinyml.core.buffers import rounded
from tinyml.core.platform import tanh

KERNELS = ("linear", "poly", "rbf", "sigmoid")
LINEAR, POLY, RBF, SIGMOID = 0, 1, 2, 3
MAX_DEGREE = 64


class Kernel:
    """One of the four kinds. Its constants are rounded as a model file holds them."""

    def __init__(self, kind: int, gamma: float, coef0: float, degree: int) -> None:
        self.kind = kind
        self.gamma = rounded(gamma)
        self.coef0 = rounded(coef0)
        self.degree = degree

    def of_dot(self, dot: float) -> float:
        """The value of any kernel but RBF, from x.z."""
        if self.kind == LINEAR:
            return dot
        base = self.gamma * dot + self.coef0
        if self.kind == SIGMOID:
            return tanh(base)
        power = 1.0
        for _ in range(self.degree):  # unlike **, this overflows the same way everywhere
            power *= base
        return power
