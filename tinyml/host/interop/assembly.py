"""Putting a model together from another library's numbers, in the form that `from_dict` checks."""

from collections.abc import Sequence
from typing import Any

from tinyml.host.hints import Label
from tinyml.modelfile import from_dict
from tinyml.models import PAIRS, SCORES, Predictor

Stage = dict[str, Any]


def stage(kind: int, sizes: Sequence[int], *arrays: Sequence[float]) -> Stage:
    """A stage, as `to_dict` gives one."""
    return {
        "kind": kind,
        "sizes": [int(size) for size in sizes],
        "arrays": [list(array) for array in arrays],
    }


def assemble(
    stages: list[Stage], classes: list[Label], rule: int = SCORES, link: int = 0
) -> Predictor:
    """The model with these stages. With classes, a head follows them."""
    if classes:
        rule = SCORES if rule == PAIRS and len(classes) < 3 else rule
        stages = [*stages, stage(32, [stages[-1]["sizes"][1], len(classes), rule, link], [1.0])]
    labels = [*classes, None] if classes else []
    fitted: Predictor = from_dict({"version": 1, "stages": stages, "labels": labels})
    return fitted
