"""Columns far from 0 in a converted model, whose source worked in double precision."""

from collections.abc import Sequence
from typing import Any

from tinyml.core.buffers import NARROW
from tinyml.core.hints import Table
from tinyml.core.precision import FarColumn, far_columns
from tinyml.models.affine import Affine
from tinyml.models.origin import at_zero
from tinyml.models.stage import Stage

CENTRES = ("mean_", "center_", "data_min_")  # what each scaler calls them


def origin_before(stage: Stage, source: Any) -> Sequence[Stage]:
    """For a first scaler, an origin that takes over each centre that 32 bits hold too coarsely."""
    exact = next((getattr(source, name) for name in CENTRES if hasattr(source, name)), None)
    if not isinstance(stage, Affine) or exact is None:
        return []
    origin = at_zero(stage.n_inputs, 0)
    for j, (centre, scale) in enumerate(zip(map(float, exact), stage.scales)):
        if stage.centres[j] and scale < NARROW * abs(centre) and scale != 1:  # 1 is a constant's
            column = FarColumn(j, centre)
            column.add(centre - 2 * scale)
            column.add(centre + 2 * scale)
            origin.place(j, column)
            stage.centres[j] = 0.0
    return [origin] if any(origin.highs) else []


def check_digits(rows: Table) -> None:
    """ValueError if a model without an origin could not tell these rows apart."""
    for column in far_columns(rows, NARROW):
        if column.rounds and column.is_too_fine():
            raise column.loss("X", "the pipeline does not start with a scaler that centres it")
