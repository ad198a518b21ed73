"""Joining the stages of a pipeline's fitted steps into one Predictor."""

from tinyml.core.checks import checked_row
from tinyml.base.estimator import DETECTOR, TRANSFORMER, WINDOW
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


def joined(parts: "list[Predictor]", final: "Estimator", recipe_json: bytes) -> "Predictor":
    """The predictor that passes a row through each of these in turn. The last is `final`'s."""
    for part, after in zip(parts, parts[1:]):
        if after.n_features_in_ not in (0, part.stages[-1].n_outputs):
            raise ValueError("a step has changed its width since the fit: fit it again")
    stages = [stage for part in parts for stage in part.stages]
    if final._ROLE == DETECTOR or getattr(final, "reject_distance", None) is not None:
        stages = [getattr(stage, "wide", None) or stage for stage in stages]
    whole = predictor_of(stages)
    whole.recipe_json, whole.column_names = recipe_json, parts[0].column_names
    return whole


def may_reject(final: "Estimator") -> bool:
    """Its parameters tell, since a board takes long to find that an attribute is missing."""
    return "reject_distance" in final._PARAMS


def check_storable(step: "Estimator", final: "Estimator", row: object) -> None:
    """Refuse a row that this step would saturate so much that `final` could never recognise it."""
    reach = getattr(final, "reject_distance", None) if may_reject(final) else None
    if reach is None:
        return
    wide = getattr(step._predictor().stages[0], "wide", None)
    if reach == "auto":
        reach = getattr(final, "reject_distance_", None) if final._state else None
    if wide and reach is not None:
        for j, level in enumerate(wide.apply(checked_row(row, wide.n_inputs))):
            if abs(level) > 128 + reach:
                raise ValueError(
                    "column %d lies too far beyond the Quantizer's range to be stored in a byte: "
                    "fit the Quantizer on the whole range" % j
                )


def is_current(parts: "Sequence[Predictor]", named: "Sequence[tuple[str, Estimator]]") -> bool:
    """Whether these are still the steps' predictors. It allocates nothing."""
    if len(parts) != len(named):
        return False
    for at in range(len(parts)):
        if named[at][1]._predictor() is not parts[at]:
            return False
    return True
