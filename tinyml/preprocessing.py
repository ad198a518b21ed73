"""Transforms of numeric rows."""

from tinyml.core import MICROPYTHON

__all__ = ("MinMaxScaler", "PolynomialFeatures", "Quantizer", "StandardScaler")

TYPE_CHECKING = False
if TYPE_CHECKING or not MICROPYTHON:
    from tinyml._estimators.polynomial import PolynomialFeatures
    from tinyml._estimators.range_scalers import MinMaxScaler, Quantizer
    from tinyml._estimators.transformer import StandardScaler
else:
    from tinyml._estimators import on_demand

    on_demand(globals(), "range_scalers polynomial range_scalers transformer")
