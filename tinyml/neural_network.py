"""Feed-forward networks, trained by back-propagation."""

from tinyml._estimators.gradient import ONLINE_PARAMS, GradientClassifier
from tinyml._estimators.network import Network
from tinyml.models import SIGMOIDS, SOFTMAX

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data

__all__ = ("MLPClassifier", "MLPRegressor")


class MLPClassifier(Network, GradientClassifier):
    """Softmax outputs under cross-entropy; with `loss="squared_error"`, the textbook's sigmoids.

    The other `settings` are MLPRegressor's.
    """

    _PARAMS = Network._PARAMS + " loss:log_loss|squared_error" + ONLINE_PARAMS

    def __init__(
        self,
        hidden_layer_sizes: "Data" = (100,),
        activation: str = "relu",
        *,
        loss: str = "log_loss",
        max_classes: int = 16,
        replay_size: int = 0,
        **settings: "Data",
    ) -> None:
        Network.__init__(self, hidden_layer_sizes, activation, **settings)
        self.loss, self.max_classes, self.replay_size = loss, max_classes, replay_size

    def predict_proba(self, X: "Data") -> "Data":
        return self._predictor().predict_proba(X)

    def _loss(self) -> int:
        self._LINK, self._SPLIT = (SOFTMAX, 0.5) if self.loss == "log_loss" else (SIGMOIDS, 1.0)
        return 1 if self.loss == "log_loss" else 2


class MLPRegressor(Network):
    """Linear outputs, one for each target, under the loss (1/2) sum (output - target)^2."""

    _ROLE = "regressor"
    _PARAMS = Network._PARAMS + " random_state:seed"
