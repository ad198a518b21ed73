"""The .tml model file: a whole fitted pipeline as data, never code. docs/format.md has its layout.

Saving and loading go in steps. Each imports its own code as `step`, and drops it afterwards, so
that a board holds one step's code at a time.
"""

from tinyml.core import Room, shed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data

__all__ = ("from_dict", "load", "save", "to_dict")


def save(fitted: "Data", target: "Data", resumable: bool = False) -> None:
    """Write a fitted estimator, pipeline or loaded model to a path or a binary stream.

    With `resumable`, the file also holds what an online learner needs in order to go on.
    Wherever a save to a path is cut short, `load` finds the old model or the new one.
    """
    step: Data
    parts = []
    if resumable:
        with Room():
            from tinyml.modelfile._state import state_pieces as step
        parts, step = step(fitted), None
    with Room():
        from tinyml.modelfile._records import parts_of as step
    parts, step = step(fitted, parts), None
    with Room():
        from tinyml.modelfile._writer import write as step
    step(parts, target)
    shed()


def load(source: "Data", into: "Data" = None) -> "Data":
    """Read a model that only predicts from a path or a binary stream.

    With `into`, an estimator or pipeline of the kind that was saved with `resumable=True`,
    restore that, parameters included, and return it. A damaged file raises ValueError.
    """
    step: Data
    with Room():
        from tinyml.modelfile._reader import read as step
    (records, labels, columns, state), step = step(source, into is not None), None
    with Room():
        from tinyml.modelfile._builder import build as step

        fitted, step = step(records, labels), None
    fitted._columns = columns
    if into is not None:
        with Room():
            from tinyml.modelfile._restoring import restore as step
        step(into, fitted, state)
    shed()
    return fitted if into is None else into


def to_dict(fitted: "Data") -> "dict[str, Data]":
    """The model as plain lists and dicts, for a sandbox that has no `struct`."""
    from tinyml.modelfile import _plain

    return _plain.to_dict(fitted)


def from_dict(plain: "dict[str, Data]") -> "Data":
    """The model that `to_dict` described, checked as a file would be."""
    from tinyml.modelfile import _plain

    return _plain.from_dict(plain)
