"""The package's shape: who may import whom, and what a board is sent."""

import ast
import json
import re
import subprocess
import sys

from tests.runtimes import ROOT, device_files
from tinyml import __version__

LAYERS = "core matrix ops indexes models solvers modelfile estimators host __main__".split()


def layer(module):
    name = module.split(".")[1]
    return LAYERS.index(name if name in LAYERS else "estimators")


def modules():
    for path in ROOT.glob("tinyml/**/*.py"):
        yield ".".join(path.relative_to(ROOT).with_suffix("").parts), ast.parse(path.read_text())


def imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            own = [f"tinyml.{name.name}" for name in node.names]
            yield from own if node.module == "tinyml" else [node.module]
        elif isinstance(node, ast.Import):
            yield from (name.name for name in node.names)


def test_a_layer_imports_only_earlier_layers_and_the_standard_library():
    for module, tree in modules():
        for other in imports(tree):
            if other.startswith("tinyml."):
                assert layer(other) <= layer(module), f"{module} imports {other}"
            else:
                assert other.split(".")[0] in sys.stdlib_module_names, f"{module} imports {other}"


def test_no_device_function_calls_itself_or_sets_a_global():
    for name in device_files():
        tree = ast.parse((ROOT / name).read_text())
        assert not any(isinstance(node, ast.Global) for node in ast.walk(tree)), name
        for function in tree.body:
            if isinstance(function, ast.FunctionDef):
                calls = [ast.unparse(n.func) for n in ast.walk(function) if isinstance(n, ast.Call)]
                assert function.name not in calls, name


def test_predicting_imports_no_solver_and_no_other_model():
    script = "import sys; from tinyml.modelfile import load; "
    script += "load('tests/samples/v1/kernel.tml').predict([[3, 0, 0]]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-S", "-c", script], cwd=ROOT, text=True)
    assert "tinyml.models.kernel" in loaded
    assert not re.search(r"solvers|_estimators|host|linear|network|neighbors|trees|int8", loaded)


def test_package_json_lists_every_device_file():
    """To mend it: python -m tests.test_layers"""
    assert json.loads((ROOT / "package.json").read_text()) == package()


def package():
    return {"version": __version__, "urls": [[name, name] for name in device_files()]}


if __name__ == "__main__":
    (ROOT / "package.json").write_text(
        json.dumps(package()).replace(' ["', '\n  ["').replace('[["', '[\n  ["') + "\n"
    )
