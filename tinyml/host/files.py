"""The files that commands read and write. None is ever left half-written."""

import io
import os
from typing import TYPE_CHECKING

from tinyml.models.predictor import Predictor
from tinyml.modelfile import load, save
from tinyml.modelfile._disk import replace_file

if TYPE_CHECKING:
    from tinyml.models.predictor import Fitted


def check_output(path: str, *inputs: str | None) -> None:
    """Refuse, before the work, a place where the result could not or should not go."""
    if os.path.isdir(path) or not os.path.isdir(os.path.dirname(path) or "."):
        raise ValueError(f"cannot write {path}: it is a folder, or its folder does not exist")
    if not os.path.exists(path):
        return
    for source in inputs:
        if source and os.path.exists(source) and os.path.samefile(source, path):
            raise ValueError(f"the output {path} would overwrite an input")


def write_file(path: str, content: bytes) -> None:
    """Write all of it, or else leave the file as it was."""
    replace_file(path, lambda stream: stream.write(content))


def model_bytes(model: "Fitted", recipe: bytes, resumable: bool = False) -> bytes:
    """The content of a model's file, with the recipe that turns a table into its rows."""
    model._predictor()._columns = recipe
    stream = io.BytesIO()
    save(model, stream, resumable)
    return stream.getvalue()


def open_model(path: str, must_predict: bool = True) -> Predictor:
    """Load a model file. Any ValueError names the file."""
    try:
        fitted = load(path)
    except ValueError as error:
        raise ValueError(f"{path}: {error}")
    if must_predict and not fitted._model:
        raise ValueError(f"{path} holds only transforms, and no model")
    return fitted
