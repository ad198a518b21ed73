"""What can resume, and the arrays of its section."""

from tinyml.core import ITEM_BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data


def steps_of(learner: "Data") -> "list[Data]":
    steps = [step for _, step in learner.steps] if hasattr(learner, "steps") else [learner]
    if not hasattr(steps[-1], "_kept"):
        raise ValueError("a %s cannot go on learning, or resume" % type(steps[-1]).__name__)
    return steps


def read_state(source: "Data", size: int) -> "list[Data]":
    arrays = []
    while size:
        code, length = source.array("i", 2) if size >= 8 else (0, 0)
        known = 0 < code < 128 and chr(code) in ITEM_BYTES and length >= 0
        size -= 8 + length * ITEM_BYTES[chr(code)] if known else size + 1
        if size < 0:
            raise ValueError("invalid model: bad state")
        arrays.append((chr(code), source.array(chr(code), length)))
    return arrays
