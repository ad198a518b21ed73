"""Support vector machines."""

from tinyml.core import MICROPYTHON

__all__ = ("SVC", "SVR", "KernelPegasos", "LinearSVC", "OneClassSVM")

TYPE_CHECKING = False
if TYPE_CHECKING or not MICROPYTHON:
    from tinyml._estimators.kernel_pegasos import KernelPegasos
    from tinyml._estimators.linear_svc import LinearSVC
    from tinyml._estimators.svc import SVC
    from tinyml._estimators.svr import SVR, OneClassSVM
else:
    from tinyml._estimators import on_demand

    on_demand(globals(), "svc svr kernel_pegasos linear_svc svr")
