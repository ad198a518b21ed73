"""Data to try things on: one real table, and made-up ones of any size."""

from tinyml.core.delay import delay_names
from tinyml.core.platform import ON_BOARD

__all__ = (
    "load_iris",
    "make_blobs",
    "make_circles",
    "make_classification",
    "make_moons",
    "make_regression",
)

TYPE_CHECKING = False
if TYPE_CHECKING or not ON_BOARD:
    from tinyml.datasets._clusters import make_blobs, make_circles, make_moons
    from tinyml.datasets._load_iris import load_iris
    from tinyml.datasets._make_classification import make_classification
    from tinyml.datasets._make_regression import make_regression
else:
    delay_names(
        globals(), (), make_blobs="_clusters", make_circles="_clusters", make_moons="_clusters"
    )
