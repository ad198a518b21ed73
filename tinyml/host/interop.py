"""To and from scikit-learn and LIBSVM. Neither has to be installed in order to import this."""

from tinyml.host._from_sklearn import from_sklearn
from tinyml.host._libsvm import from_libsvm
from tinyml.host._to_sklearn import to_sklearn

__all__ = ("from_libsvm", "from_sklearn", "to_sklearn")
