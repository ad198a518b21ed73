"""Transforms of rows: scalers, products of features, and encoders of categories."""

from tinyml.core.delay import delay_names
from tinyml.core.platform import ON_BOARD

__all__ = (
    "LabelEncoder",
    "MinMaxScaler",
    "OneHotEncoder",
    "OrdinalEncoder",
    "PolynomialFeatures",
    "Quantizer",
    "RobustScaler",
    "StandardScaler",
)

TYPE_CHECKING = False
if TYPE_CHECKING or not ON_BOARD:
    from tinyml.preprocessing._label_encoder import LabelEncoder
    from tinyml.preprocessing._min_max_scaler import MinMaxScaler
    from tinyml.preprocessing._one_hot_encoder import OneHotEncoder
    from tinyml.preprocessing._ordinal_encoder import OrdinalEncoder
    from tinyml.preprocessing._polynomial_features import PolynomialFeatures
    from tinyml.preprocessing._quantizer import Quantizer
    from tinyml.preprocessing._robust_scaler import RobustScaler
    from tinyml.preprocessing._standard_scaler import StandardScaler
else:
    delay_names(globals())
