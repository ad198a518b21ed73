"""Support vector machines."""

from tinyml.core.delay import delay_names
from tinyml.core.platform import ON_BOARD

__all__ = ("SVC", "SVR", "KernelPegasos", "LinearSVC", "OneClassSVM")

TYPE_CHECKING = False
if TYPE_CHECKING or not ON_BOARD:
    from tinyml.svm._kernel_pegasos import KernelPegasos
    from tinyml.svm._linear_svc import LinearSVC
    from tinyml.svm._one_class_svm import OneClassSVM
    from tinyml.svm._svc import SVC
    from tinyml.svm._svr import SVR
else:
    delay_names(globals())
