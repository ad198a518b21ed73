"""Many trees that answer together."""

from tinyml.core.delay import delay_names
from tinyml.core.platform import ON_BOARD

__all__ = (
    "GradientBoostingClassifier",
    "GradientBoostingRegressor",
    "IsolationForest",
    "RandomForestClassifier",
    "RandomForestRegressor",
)

TYPE_CHECKING = False
if TYPE_CHECKING or not ON_BOARD:
    from tinyml.ensemble._gradient_boosting_classifier import GradientBoostingClassifier
    from tinyml.ensemble._gradient_boosting_regressor import GradientBoostingRegressor
    from tinyml.ensemble._isolation_forest import IsolationForest
    from tinyml.ensemble._random_forest_classifier import RandomForestClassifier
    from tinyml.ensemble._random_forest_regressor import RandomForestRegressor
else:
    delay_names(globals())
