"""The exporters of `.py` and `.mpy` files."""

import ast
import keyword

from tinyml.models.predictor import Predictor
from tinyml.models.recipe import TextColumn
from tinyml.host.bundle.compiler import Compiler, find_compiler
from tinyml.host.data import recipe_of
from tinyml.host.data.recordings.feature_sets import is_sound
from tinyml.host.export.exported import Exported
from tinyml.host.export.py_module import module_source
from tinyml.host.export.py_wiring import Needs
from tinyml.host.sizes import heap_to_import, on_a_board
from tinyml.host.text import listed

GET_COMPILER = "a .mpy file needs mpy-cross: pip install mpy-cross, or export to a .py file"
SLOW_LOOPS = "without --march, integer work takes the slower portable loops"


def py_file(fitted: Predictor, stem: str, march: str | None) -> Exported:
    """Readable source for any interpreter."""
    _check_name(stem)
    has_names = bool(fitted.recipe_json or fitted.column_names)
    content = module_source(fitted, Needs(by_name=has_names)).encode()
    return Exported(content, f"It has {len(content):,} bytes.", _advice(fitted, stem, has_names))


def mpy_file(fitted: Predictor, stem: str, march: str | None) -> Exported:
    """For MicroPython. To spare its heap, it takes a dict only if a list cannot hold its rows."""
    _check_name(stem)
    has_text = fitted.takes_cells or any(
        isinstance(column, TextColumn) for column in recipe_of(fitted).columns
    )
    content = compiled_module(fitted, stem, Needs(True, march, by_name=has_text))
    is_slow = not march and (fitted.stream or (fitted.model and fitted.model.integer))
    sizes = f"It takes {on_a_board(heap_to_import(fitted, len(content), march), len(content))}."
    advice = _advice(fitted, stem, has_text)
    return Exported(content, sizes, advice, [SLOW_LOOPS] if is_slow else [])


def compiled_module(
    fitted: Predictor,
    name: str,
    needs: Needs,
    mpy_version: tuple[int, int] | None = None,
    compiler: Compiler | None = None,
) -> bytes:
    """The content of NAME.mpy, for a board that loads this version, if that is known."""
    compiler = compiler or find_compiler()
    if compiler is None:
        raise ValueError(GET_COMPILER)
    source = module_source(fitted, needs)
    if needs.march:
        source = _mention_of_machine_codes_names(source) + source
    sources = {f"{name}.py": source.encode()}
    return compiler.compile(sources, needs.march, mpy_version)[f"{name}.mpy"]


def _mention_of_machine_codes_names(source: str) -> str:
    """A statement that does nothing, but that gives these names the first numbers in the module.

    For Xtensa and ARMv6-M, older compilers misread a name whose number is over 255.
    """
    names: set[str] = set()
    for function in ast.parse(source).body:
        if isinstance(function, ast.FunctionDef) and function.decorator_list:
            nodes = [node for statement in function.body for node in ast.walk(statement)]
            variables = [node for node in nodes if isinstance(node, ast.Name)]
            own = {node.id for node in variables if isinstance(node.ctx, ast.Store)}
            own.update(argument.arg for argument in function.args.args)
            names.update(node.id for node in variables if node.id not in own)
            names.update(node.attr for node in nodes if isinstance(node, ast.Attribute))
    assert len(names) < 250
    return f"dict({', '.join(name + '=0' for name in sorted(names))})\n"


def _check_name(stem: str) -> None:
    if not stem.isidentifier() or keyword.iskeyword(stem):
        raise ValueError(f"Python cannot import a file named {stem!r}: use letters, digits and _")


def _advice(fitted: Predictor, stem: str, by_name: bool) -> str:
    recipe = recipe_of(fitted)
    call = "push(sample)" if fitted.stream else "predict_one(row)"
    if fitted.stream and is_sound(recipe.rate):
        call = "push_block(samples)"
    advice = f"Import {stem}, and call {stem}.{call}."
    columns = [column.name for column in recipe.columns]
    names = columns if fitted.recipe_json else fitted.column_names
    if by_name and names and not (fitted.stream or recipe.of_pixels):
        advice += f" A row may be a dict with the keys {listed(names)}."
    return advice
