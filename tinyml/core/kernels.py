"""Kernels on rows x and z. A kernel is the tuple (kind, gamma, coef0, degree).

kind 0  linear   x.z
kind 1  poly     (gamma x.z + coef0) ** degree
kind 2  rbf      exp(-gamma |x - z|^2)
kind 3  sigmoid  tanh(gamma x.z + coef0)
"""

from tinyml.core.activations import tanh

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Kernel

LINEAR, POLY, RBF, SIGMOID = 0, 1, 2, 3


def of_dot(kernel: "Kernel", dot: float) -> float:
    """The value of any kernel but RBF, from x.z."""
    kind, gamma, coef0, degree = kernel
    if kind == LINEAR:
        return dot
    base = gamma * dot + coef0
    if kind == SIGMOID:
        return tanh(base)
    power = 1.0
    for _ in range(degree):  # unlike **, this overflows the same way everywhere
        power *= base
    return power
