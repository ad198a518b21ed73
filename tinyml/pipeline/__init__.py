"""Transforms and a final estimator, fitted, used and saved as one."""

from tinyml.core.delay import delay_names
from tinyml.core.platform import ON_BOARD

__all__ = ("Pipeline", "make_pipeline")

TYPE_CHECKING = False
if TYPE_CHECKING or not ON_BOARD:
    from tinyml.pipeline._pipeline import Pipeline, make_pipeline
else:
    delay_names(globals(), make_pipeline="_pipeline")
