"""Putting a model together from stages that hold another library's numbers."""

from collections.abc import Iterable
from typing import NamedTuple

from tinyml.core.buffers import packed
from tinyml.core.hints import IntCode, Ints, Label
from tinyml.models.head import NO_LINK, PAIRS, SCORES, Head
from tinyml.models.predictor import Predictor
from tinyml.models.stage import Stage
from tinyml.modelfile import from_dict, to_dict


class Refusal(Exception):
    """What about an estimator has no counterpart here."""


class Converted(NamedTuple):
    """A stage; and if it is a classifier's, how its outputs become labels and probabilities."""

    stage: Stage
    rule: int = SCORES
    link: int = NO_LINK
    temperature: float = 1.0


def integers(typecode: IntCode, values: Iterable[int]) -> Ints:
    """A buffer of indices. A model too big for their type is a ValueError."""
    try:
        return packed(typecode, values)
    except OverflowError:
        raise ValueError("invalid model: it is too big for a model file")


def assemble(
    stages: list[Stage],
    classes: list[Label],
    rule: int = SCORES,
    link: int = NO_LINK,
    names: Iterable[str] = (),
    temperature: float = 1.0,
) -> Predictor:
    """The model with these stages, checked as a file would be. With classes, it has a head."""
    if classes:
        if rule == PAIRS and len(classes) < 3:
            rule = SCORES
        stages = [*stages, Head(classes, rule, link, temperature)]
    model = Predictor(stages)
    model.column_names = [str(name) for name in names]
    return from_dict(to_dict(model))
