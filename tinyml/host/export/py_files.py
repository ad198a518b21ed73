"""The exporters of `.py` and `.mpy` files."""

import keyword

from tinyml.models.predictor import Predictor
from tinyml.models.recipe import TextColumn
from tinyml.host.bundle.compiler import find_compiler
from tinyml.host.data import recipe_of
from tinyml.host.export.exported import Exported
from tinyml.host.export.py_module import module_source
from tinyml.host.export.py_wiring import Needs

GET_COMPILER = "a .mpy file needs mpy-cross: pip install mpy-cross, or export to a .py file"
SLOW_LOOPS = "without --march, integer work takes the slower portable loops"


def py_file(fitted: Predictor, stem: str, march: str | None) -> Exported:
    """Readable source for any interpreter."""
    _check_name(stem)
    has_names = bool(fitted.recipe_json or fitted.column_names)
    content = module_source(fitted, Needs(by_name=has_names)).encode()
    return Exported(content, f"It has {len(content):,} bytes.", _advice(fitted, stem))


def mpy_file(fitted: Predictor, stem: str, march: str | None) -> Exported:
    """For MicroPython. To spare its heap, it takes a dict only if a list cannot hold its rows."""
    _check_name(stem)
    has_text = fitted.takes_cells or any(
        isinstance(column, TextColumn) for column in recipe_of(fitted).columns
    )
    content = compiled_module(fitted, stem, Needs(True, march, by_name=has_text), None)
    is_slow = not march and (fitted.stream or (fitted.model and fitted.model.integer))
    sizes = f"It has {len(content):,} bytes."
    return Exported(content, sizes, _advice(fitted, stem), [SLOW_LOOPS] if is_slow else [])


def compiled_module(
    fitted: Predictor, name: str, needs: Needs, mpy_version: tuple[int, int] | None
) -> bytes:
    """The content of NAME.mpy, for a board that loads this version, if that is known."""
    compiler = find_compiler()
    if compiler is None:
        raise ValueError(GET_COMPILER)
    sources = {f"{name}.py": module_source(fitted, needs).encode()}
    return compiler.compile(sources, needs.march, mpy_version)[f"{name}.mpy"]


def _check_name(stem: str) -> None:
    if not stem.isidentifier() or keyword.iskeyword(stem):
        raise ValueError(f"Python cannot import a file named {stem!r}: use letters, digits and _")


def _advice(fitted: Predictor, stem: str) -> str:
    call = "push(sample)" if fitted.stream else "predict_one(row)"
    return f"Import {stem}, and call {stem}.{call}."
