"""Which of the package's files a board needs for a model."""

import ast
from collections.abc import Iterable, Iterator
from pathlib import Path

from tinyml.models import Predictor

PACKAGE = Path(__file__).resolve().parent.parent.parent
_DESKTOP = (
    "tinyml.modelfile._every_kind",
    "tinyml.host",
    "tinyml.ops.cpython",
    "tinyml.core.hints",
    "tinyml.__main__",
)
_ALWAYS = (
    "modelfile._reader modelfile._builder modelfile._crc core.faults models.scores core.activations"
)
_MORE, _INT8 = " modelfile._schema_more", " modelfile._schema_int8 ops.viper ops.integer"
# What loading and running each kind of stage imports inside functions:
_BY_KIND = {
    1: "models.window models._recordings" + _MORE,
    2: "models.affine",
    3: "models.polynomial" + _MORE,
    4: "models.rounding",
    16: "models.linear",
    17: "models.kernel ops.portable core.kernels",
    18: "models.network ops.portable" + _MORE,
    19: "models.neighbors" + _MORE,
    20: "models.trees" + _MORE,
    24: "models.int8.dense" + _INT8,
    25: "models.int8.kernel" + _INT8,
    26: "models.int8.neighbors" + _INT8,
    27: "models.int8.trees ops.viper ops.integer" + _MORE,
    32: "",
}
# These import, inside functions, every kind of model or of estimator.
_SWITCHES = (
    "modelfile._builder",
    "modelfile._schema",
    "ops",
    "svm",
    "linear_model",
    "neighbors",
    "preprocessing",
)


def path_of(module: str) -> Path | None:
    base = PACKAGE.parent.joinpath(*module.split("."))
    return next((p for p in (base.with_suffix(".py"), base / "__init__.py") if p.is_file()), None)


def _imports(node: ast.AST, deep: bool) -> Iterator[str]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.ImportFrom) and child.module:
            yield from (child.module, *(f"{child.module}.{name.name}" for name in child.names))
        elif isinstance(child, ast.If) and "TYPE_CHECKING" in ast.unparse(child.test):
            yield from _imports(ast.Module(child.orelse, []), deep)
        elif deep or not isinstance(child, ast.FunctionDef):
            yield from _imports(child, deep)


def closure(modules: Iterable[str], deep: bool) -> set[Path]:
    """The files of these modules and of all that they import: with `deep`, even in functions."""
    waiting, found = list(modules), set()
    while waiting:
        module = waiting.pop()
        if module.startswith("tinyml") and not module.startswith(_DESKTOP):
            path = path_of(module)
            if path and path not in found:
                found.add(path)
                waiting.append(module.rpartition(".")[0])
                tree = ast.parse(path.read_text(encoding="utf-8"))
                waiting += _imports(tree, deep and module.removeprefix("tinyml.") not in _SWITCHES)
    return found


def to_predict(fitted: Predictor) -> set[Path]:
    names = _ALWAYS.split()
    for stage in fitted._stages:
        names += _BY_KIND[stage.kind].split()
        if stage.kind in (17, 19) and stage.types[0] == "b":
            names += [
                "ops.byte_rows" if stage.kind == 17 else "ops.byte_search",
                "ops.viper",
                "ops.integer",
            ]
        if stage.kind == 19 and stage.sizes[8]:
            names += ["indexes.kd_tree"] if stage.sizes[8] == 1 else ["indexes.lsh", "ops.portable"]
        if stage.kind == 32 and fitted._head.rule == 1:
            names.append("models.pairs")
    return closure(["tinyml." + name for name in names], False)
