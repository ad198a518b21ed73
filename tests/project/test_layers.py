"""The package's shape: who may import whom, what the source avoids, and what a board is sent."""

import ast
import graphlib
import json
import re
import subprocess
import sys

import pytest

from tinyml.ops import cpython, twins
from tinyml.models.kinds import KINDS, module_of
from tinyml.models.stage import Stage
from tests.public import DEVICE_MODULES, import_lines, module_name, offered
from tests.runtimes import ROOT, device_files, run
from tinyml import __version__

SHARED_LAYERS = "core matrix ops indexes signal models solvers modelfile base".split()
LAYERS = [*SHARED_LAYERS, "public", "host", "__main__"]
# Each takes a module's name:
IMPORTERS = ("delayed", "import_module", "__import__")
# Each takes the name of a reference in ops/, or of its twins:
CHOOSERS = ("twin_of", "fastest", "use_twin", "integer_ops")
OPS = ("tinyml.ops", "tinyml.ops.cpython", "tinyml.ops.viper", "tinyml.ops.thumb")
STUBS = {"tinyml.ops.hints", "tinyml.core.arrays.hints"}  # .pyi files, which only mypy reads
PICTURE_DECODER = "tinyml.host.data.pictures.decoding"  # which calls the extra `pictures`
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)

FILES = sorted(path.relative_to(ROOT).as_posix() for path in ROOT.glob("tinyml/**/*.py"))
SOURCES = {module_name(file): (ROOT / file).read_text() for file in FILES}
TREES = {module: ast.parse(source) for module, source in SOURCES.items()}
DEVICE = [module_name(file) for file in device_files()]
OUTSIDE_HOST = [module for module in TREES if not module.startswith("tinyml.host")]


def nodes(tree, types):
    return [node for node in ast.walk(tree) if isinstance(node, types)]


def last_name(node):
    """The name that an expression ends in: both `sizes` and `record.sizes` give "sizes"."""
    return getattr(node, "attr", None) or getattr(node, "id", None)


def places(modules, types, is_wanted):
    """Where these modules have such a node, as "module:line"."""
    return [
        f"{module}:{node.lineno}"
        for module in modules
        for node in nodes(TREES[module], types)
        if is_wanted(node)
    ]


# Imports


def layer(module):
    if module == "tinyml":  # which holds only the version
        return -1
    name = module.split(".")[1]
    return LAYERS.index(name if name in LAYERS else "public")


def imported_by_statement(tree):
    for node in nodes(tree, ast.Import):
        yield from (name.name for name in node.names)
    for node in nodes(tree, ast.ImportFrom):
        for name in node.names:
            submodule = f"{node.module}.{name.name}"
            yield submodule if submodule in TREES else node.module


def imported_by_call(tree):
    for call in nodes(tree, ast.Call):
        if last_name(call.func) in IMPORTERS:
            yield from (str(word.value) for word in call.args if isinstance(word, ast.Constant))
        elif last_name(call.func) in CHOOSERS and call.args and type(call.args[0]) is ast.Constant:
            found = TREES.keys() & {f"{folder}.{call.args[0].value}" for folder in OPS}
            assert found, ast.unparse(call)
            yield from found


def needs(module):
    """The modules of ours that it imports: at once, after a delay, or only for mypy."""
    named = {*imported_by_statement(TREES[module]), *imported_by_call(TREES[module])}
    if module == "tinyml.models.kinds":
        named.update(f"tinyml.models.{name}" for name in KINDS.values())
    ours = {name for name in named if name.split(".")[0] == "tinyml"} - {*STUBS, module}
    # To import a file from another package is to run that package's __init__.py too.
    packages = {name[: dot.start()] for name in ours for dot in re.finditer(r"\.", name)}
    return ours | {name for name in packages if not f"{module}.".startswith(f"{name}.")}


def test_the_layers_are_those_of_the_architecture_page():
    page = (ROOT / "docs/architecture.md").read_text()
    first_column = " ".join(re.findall(r"^\| (`.*?) \|", page, re.MULTILINE))
    listed = [LAYERS[layer(f"tinyml.{name}")] for name in re.findall(r"`(\w+)", first_column)]
    assert list(dict.fromkeys(listed)) == [*SHARED_LAYERS, "public", "host"]


def test_a_layer_imports_only_earlier_layers():
    for module in TREES:
        for other in needs(module):
            assert other in TREES, f"{module} imports {other}, which does not exist"
            assert layer(other) <= layer(module), f"{module} imports {other}"


def test_nothing_else_is_imported_but_the_standard_library():
    for module, tree in TREES.items():
        for other in imported_by_statement(tree):
            if other.split(".")[0] not in ("tinyml", *sys.stdlib_module_names):
                allowed = "PIL" if module == PICTURE_DECODER else "typing_extensions"
                assert other == allowed, f"{module} imports {other}"
        # mypy brings its own typing_extensions, so that may be imported where only mypy looks.
        for_mypy = [
            name
            for block in nodes(tree, ast.If)
            if ast.unparse(block.test) == "TYPE_CHECKING"
            for statement in block.body
            for name in imported_by_statement(statement)
        ]
        everywhere = list(imported_by_statement(tree))
        assert everywhere.count("typing_extensions") == for_mypy.count("typing_extensions"), module


def test_no_files_import_each_other_in_a_circle():
    try:
        graphlib.TopologicalSorter({module: needs(module) for module in TREES}).prepare()
    except graphlib.CycleError as error:
        pytest.fail(" imports ".join(reversed(error.args[1])))


def test_no_device_function_holds_an_import():
    assert not places(DEVICE, FUNCTIONS, lambda node: nodes(node, (ast.Import, ast.ImportFrom)))


def test_nothing_is_unloaded():
    """The only use of `sys.modules` is to read one entry, or for a bundle's loader to add one."""
    for module, tree in TREES.items():
        uses = (ast.Load, ast.Store) if module == "tinyml.host.linker.loader" else ast.Load
        reads = [node.value for node in nodes(tree, ast.Subscript) if isinstance(node.ctx, uses)]
        for node in nodes(tree, ast.Attribute):
            if ast.unparse(node) == "sys.modules":
                assert node in reads, f"{module}:{node.lineno}"
    assert not places(TREES, ast.ImportFrom, lambda node: takes_from_sys(node, "modules"))


def takes_from_sys(statement, name):
    return statement.module == "sys" and name in [each.name for each in statement.names]


def test_predicting_imports_no_solver_no_estimator_and_no_other_model():
    script = "import sys; from tinyml.modelfile import load; "
    script += "load('tests/samples/v1/kernel.tml').predict([[3, 0, 0]]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-S", "-c", script], cwd=ROOT, text=True)
    assert "tinyml.models.kernel" in loaded
    assert not re.search(r"solvers|host|linear|network|neighbors|trees|int8", loaded)
    ours = [module for module in loaded.split() if module.startswith("tinyml.")]
    assert not [module for module in ours if layer(module) > LAYERS.index("modelfile")]


@pytest.mark.parametrize("module", DEVICE_MODULES)
def test_every_public_name_can_be_imported_on_micropython(module, tmp_path):
    """There a name is found by another route than on CPython: see `delay_names`."""
    names = list(offered([module]))
    script = import_lines([module]) + "".join(f"print({name}.__name__)\n" for name in names)
    assert run("micropython", script, tmp_path).split() == names


# The source


def test_an_init_file_defines_no_function_or_class():
    packages = [module_name(file) for file in FILES if file.endswith("/__init__.py")]
    assert not places(packages, (*FUNCTIONS, ast.ClassDef), lambda node: True)


def test_one_file_asks_where_it_runs():
    others = [module for module in TREES if module != "tinyml.core.platform"]
    assert not places(others, ast.Attribute, lambda node: node.attr == "implementation")
    assert not places(others, ast.ImportFrom, lambda node: takes_from_sys(node, "implementation"))


def files_in(folder):
    return {path.stem for path in (ROOT / "tinyml/ops" / folder).glob("*.py")} - {"__init__"}


def test_one_file_chooses_twins():
    """No other can reach a twin, or ask whether CPython's are on. No reference asks where it is."""
    twin_folder = re.compile(r"tinyml\.ops\.(cpython|viper|thumb)\b")
    choosers = {"tinyml.ops.twins", "tinyml.core.platform", "tinyml.host.linker.target"}
    for module in TREES.keys() - choosers:  # the last makes the same choice ahead of time
        source = SOURCES[module]
        assert "CPYTHON_TWINS" not in source, module
        assert not (module.startswith("tinyml.ops") and "ON_BOARD" in source), module
        if not (twin_folder.match(module) or module.startswith("tinyml.host.bundle")):
            assert not twin_folder.search(source), module


def test_every_twin_is_listed_and_has_its_references_name():
    assert set(cpython.TWINS) == files_in("cpython") - {"lanes"}  # which twins share
    assert set(twins.IN_VIPER) == files_in("viper")
    named = {*cpython.TWINS, *files_in("viper"), *files_in("thumb")}
    parts = {"floats", "integer_io", "integer_search"}
    assert named - parts - files_in("") == {
        "covariance",
        "gaps",
        "gaussians",
        "whole_columns",
        "normal_equations",
        "resampling",
    }  # later


def test_any_is_rare():
    count = sum(len(re.findall(r"\bAny\b", SOURCES[module])) for module in OUTSIDE_HOST)
    assert count < 100


def is_any(node):
    """Whether a type is Any, be it quoted or one side of a union."""
    if isinstance(node, ast.BinOp):
        return is_any(node.left) or is_any(node.right)
    return last_name(node) == "Any" or (isinstance(node, ast.Constant) and node.value == "Any")


def test_label_is_the_only_alias_for_any():
    aliases = []
    for module in OUTSIDE_HOST:
        tree = TREES[module]
        aliases += [last_name(n.targets[0]) for n in nodes(tree, ast.Assign) if is_any(n.value)]
        aliases += [last_name(n.target) for n in nodes(tree, ast.AnnAssign) if is_any(n.value)]
        aliases += [n.asname for n in nodes(tree, ast.alias) if n.name == "Any" and n.asname]
    assert aliases == ["Label"]


def test_no_field_of_a_model_is_reached_by_its_position():
    def by_position(node):
        is_field = isinstance(node.value, ast.Attribute) and node.value.attr in ("sizes", "arrays")
        return is_field and not isinstance(node.slice, ast.Slice)

    assert not places(TREES, ast.Subscript, by_position)


@pytest.mark.parametrize("kind", KINDS)
def test_a_kind_of_stage_has_the_number_that_the_table_gives(kind):
    module = module_of(kind)
    own = [value for value in vars(module).values() if isinstance(value, type)]
    own = [cls for cls in own if issubclass(cls, Stage) and cls.__module__ == module.__name__]
    assert [cls.kind for cls in own] == [kind]
    assert callable(module.layout) and callable(module.from_record)


def test_no_device_function_calls_itself_or_sets_a_global():
    for module in DEVICE:
        assert not nodes(TREES[module], ast.Global), module
        for function in TREES[module].body:
            if isinstance(function, ast.FunctionDef):
                calls = [ast.unparse(call.func) for call in nodes(function, ast.Call)]
                assert function.name not in calls, module


# What a board is sent


def test_package_json_lists_every_device_file():
    """To mend it: python -m tests.project.test_layers"""
    assert json.loads((ROOT / "package.json").read_text()) == package()


def package():
    return {"version": __version__, "urls": [[name, name] for name in device_files()]}


if __name__ == "__main__":
    (ROOT / "package.json").write_text(
        json.dumps(package()).replace(' ["', '\n  ["').replace('[["', '[\n  ["') + "\n"
    )
