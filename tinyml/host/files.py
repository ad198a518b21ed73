"""The files that commands read and write. None is ever left half-written."""

import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations
from typing import TYPE_CHECKING

from tinyml.models.predictor import Predictor, as_predictor
from tinyml.modelfile import load, save
from tinyml.modelfile.disk import replace_file

if TYPE_CHECKING:
    from tinyml.models.predictor import Fitted

STANDARD_INPUT = "-"


def check_output(path: str, *inputs: str | None) -> None:
    """Refuse, before the work, a place where the result could not or should not go."""
    if os.path.isdir(path) or not os.path.isdir(os.path.dirname(os.path.realpath(path))):
        raise ValueError(f"cannot write {path}: it is a folder, or its folder does not exist")
    if not os.path.basename(path):
        raise ValueError(f"cannot write {path!r}: it is not a file's name")
    check_not_input(path, *inputs)


def check_not_input(path: str, *inputs: str | None) -> None:
    """Refuse an output that is one of the inputs, under any name."""
    if os.path.isfile(path) and any(_is_read_as(path, source) for source in inputs if source):
        raise ValueError(f"the output {path} would overwrite an input")


def check_distinct(outputs: Sequence[str]) -> None:
    """Refuse two outputs that are one file, under any names, whether or not it exists yet."""
    places = [(path, _place_of(path)) for path in outputs]
    for (first, here), (second, there) in combinations(places, 2):
        if here and here == there:
            raise ValueError(f"the outputs {first} and {second} are the same file")


def _place_of(path: str) -> tuple[int, int] | str | None:
    """What all the names of a file share. None for a device, which takes any number of writes."""
    if not os.path.exists(path):
        return os.path.normcase(os.path.realpath(path))
    status = os.stat(path)
    return (status.st_dev, status.st_ino) if os.path.isfile(path) else None


def _is_read_as(path: str, source: str) -> bool:
    """Whether reading `source` reads the file at `path`."""
    if source == STANDARD_INPUT and sys.stdin:
        with suppress(io.UnsupportedOperation):  # it may be no file at all
            return os.path.samestat(os.fstat(sys.stdin.fileno()), os.stat(path))
    source = model_path(source)
    return os.path.exists(source) and os.path.samefile(source, path)


def write_file(path: str, content: bytes) -> None:
    """Write all of it, or else leave the file as it was. Its mode, and links to it, survive."""
    replace_file(path, lambda stream: stream.write(content))


def model_path(path: str) -> str:
    """Where `load` finds a model: after a save that was cut short, in the file ending in ".new"."""
    return path + ".new" if not os.path.exists(path) and os.path.exists(path + ".new") else path


def model_bytes(model: "Fitted", recipe: bytes, resumable: bool = False) -> bytes:
    """The content of a model's file, with the recipe that turns a table into its rows."""
    as_predictor(model).recipe_json = recipe
    stream = io.BytesIO()
    save(model, stream, resumable)
    return stream.getvalue()


def open_model(path: str, must_predict: bool = True) -> Predictor:
    """Load a model file. Any ValueError names the file."""
    try:
        fitted = load(path)
    except ValueError as error:
        raise ValueError(f"{path}: {error}")
    if must_predict and not fitted.model:
        raise ValueError(f"{path} holds only transforms, and no model")
    return fitted
