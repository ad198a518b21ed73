"""Transforms of numeric rows."""

from tinyml.core.delay import delay_names
from tinyml.core.platform import ON_BOARD

__all__ = ("MinMaxScaler", "PolynomialFeatures", "Quantizer", "StandardScaler")

TYPE_CHECKING = False
if TYPE_CHECKING or not ON_BOARD:
    from tinyml.preprocessing._min_max_scaler import MinMaxScaler
    from tinyml.preprocessing._polynomial_features import PolynomialFeatures
    from tinyml.preprocessing._quantizer import Quantizer
    from tinyml.preprocessing._standard_scaler import StandardScaler
else:
    delay_names(globals())
