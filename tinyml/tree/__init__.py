"""Decision trees."""

from tinyml.core.delay import delay_names
from tinyml.core.platform import ON_BOARD

__all__ = ("DecisionTreeClassifier", "DecisionTreeRegressor", "export_text")

TYPE_CHECKING = False
if TYPE_CHECKING or not ON_BOARD:
    from tinyml.tree._decision_tree_classifier import DecisionTreeClassifier
    from tinyml.tree._decision_tree_regressor import DecisionTreeRegressor
    from tinyml.tree._export_text import export_text
else:
    delay_names(globals())
