"""To and from scikit-learn and LIBSVM. Neither has to be installed in order to import this."""

from tinyml.host.interop.libsvm import from_libsvm
from tinyml.host.interop.sklearn_pipelines import from_sklearn
from tinyml.host.interop.sklearn_wrapper import to_sklearn

__all__ = ("from_libsvm", "from_sklearn", "to_sklearn")
