"""The .tml model file: a fitted pipeline as data, never code. See docs/spec/format.md."""

from tinyml.core.delay import FOR_MODELS, delay_names
from tinyml.core.platform import IN_MONTY

__all__ = ("from_dict", "load", "load_teachable", "save", "to_dict")

TYPE_CHECKING = False
if TYPE_CHECKING or IN_MONTY:
    from tinyml.modelfile._plain import from_dict, to_dict
    from tinyml.modelfile._reader import load
    from tinyml.modelfile._teachable import load_teachable
    from tinyml.modelfile._writer import save
else:
    delay_names(
        globals(),
        FOR_MODELS,
        from_dict="_plain",
        load="_reader",
        load_teachable="_teachable",
        save="_writer",
        to_dict="_plain",
    )
