"""Products of features."""

from tinyml._estimators.transformer import Transformer
from tinyml.models.polynomial import Polynomial, n_terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Layout

MAX_COLUMNS = 20000


class PolynomialFeatures(Transformer):
    """Every product of up to `degree` features; with `interaction_only`, of distinct ones."""

    _PARAMS = "degree:1..64 interaction_only:bool include_bias:bool"
    _DERIVED = "n_output_features_"

    def __init__(
        self, degree: int = 2, *, interaction_only: bool = False, include_bias: bool = True
    ) -> None:
        self.degree, self.interaction_only, self.include_bias = (
            degree,
            interaction_only,
            include_bias,
        )

    def _derive(self, name: str) -> "Data":
        return self._fitted._stages[0].sizes[1]

    def _buffers(self, n: int, d: int, k: int) -> "Layout":
        return []

    def _train(self, job: "Data") -> "Data":
        d, degree = job.shape[1], int(self.degree)
        flags = [int(self.interaction_only), int(self.include_bias)]
        width = n_terms(d, degree, flags[0], flags[1])
        if width > MAX_COLUMNS:
            raise ValueError(
                "degree %d on %d features makes %d columns, past the limit of %d: lower the "
                "degree, or use a polynomial kernel" % (degree, d, width, MAX_COLUMNS)
            )
        job.tick()
        return [Polynomial([d, width, degree] + flags, [])]
