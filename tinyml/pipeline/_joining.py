"""Joining the stages of a pipeline's fitted steps into one Predictor."""

from tinyml.base.estimator import TRANSFORMER, WINDOW
from tinyml.base.state import predictor_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.models.predictor import Predictor
    from tinyml.base.estimator import Estimator


def are_stages(steps: "list[Estimator]") -> bool:
    """Whether all take numbers, and only the last may be a learner."""
    are_transforms = all(step._ROLE in (TRANSFORMER, WINDOW) for step in steps[:-1])
    return are_transforms and all(step._IS_NUMERIC for step in steps)


def joined(parts: "list[Predictor]", recipe_json: bytes) -> "Predictor":
    """The predictor that passes a row through each of these in turn."""
    for part, after in zip(parts, parts[1:]):
        if after.n_features_in_ not in (0, part.stages[-1].n_outputs):
            raise ValueError("a step has changed its width since the fit: fit it again")
    whole = predictor_of([stage for part in parts for stage in part.stages])
    whole.recipe_json, whole.column_names = recipe_json, parts[0].column_names
    return whole


def is_current(parts: "Sequence[Predictor]", named: "Sequence[tuple[str, Estimator]]") -> bool:
    """Whether these are still the steps' predictors. It allocates nothing."""
    if len(parts) != len(named):
        return False
    for at in range(len(parts)):
        if named[at][1]._predictor() is not parts[at]:
            return False
    return True
