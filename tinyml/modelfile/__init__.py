"""The .tml model file: a whole fitted pipeline as data, never code. docs/format.md has its layout.

Each function imports its own half, so that a board that only loads never holds the writer.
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
    parts = _parts(fitted, _state_of(fitted) if resumable else [])
    with Room():
        from tinyml.modelfile._writer import write

    write(parts, target)
    shed()


def _state_of(fitted: "Data") -> "Data":
    with Room():
        from tinyml.modelfile._state import state_pieces

    return state_pieces(fitted)


def _parts(fitted: "Data", state: "Data") -> "Data":
    with Room():
        from tinyml.modelfile._records import parts_of

    return parts_of(fitted, state)


def load(source: "Data", into: "Data" = None) -> "Data":
    """Read a model that only predicts from a path or a binary stream.

    With `into`, an estimator or pipeline of the kind that was saved with `resumable=True`,
    restore that, parameters included, and return it. A damaged file raises ValueError.
    """
    records, labels, columns, state = _read(source, into)
    with Room():  # the reader's code gives way to the model's
        from tinyml.modelfile._builder import build

        fitted = build(records, labels)
    fitted._columns = columns
    shed()
    if into is None:
        return fitted
    with Room():
        from tinyml.modelfile._restoring import restore

    restore(into, fitted, state)
    shed()
    return into


def _read(source: "Data", into: "Data") -> "Data":
    with Room():
        from tinyml.modelfile._reader import read

    return read(source, into is not None)


def to_dict(fitted: "Data") -> "dict[str, Data]":
    """The model as plain lists and dicts, for a sandbox that has no `struct`."""
    from tinyml.modelfile._plain import as_plain

    return as_plain(fitted)


def from_dict(plain: "dict[str, Data]") -> "Data":
    """The model that `to_dict` described, checked as a file would be."""
    from tinyml.modelfile._plain import from_plain

    return from_plain(plain)
