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

    def _load(name):
        """A board has room only for the class that it asks for."""
        if name not in __all__:
            raise AttributeError(name)
        module = ("svc", "svr", "kernel_pegasos", "linear_svc", "svr")[__all__.index(name)]
        return getattr(__import__("tinyml._estimators." + module, None, None, (name,)), name)

    globals()["__getattr__"] = _load  # Monty refuses to see this name defined
