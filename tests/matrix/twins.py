"""Finding the twins in machine code, and judging them on one MicroPython."""

import ast
import functools
import importlib
import re
import shutil
import tempfile
from pathlib import Path

from tinyml.ops.twins import IN_THUMB
from tests.runtimes import ROOT, compiled
from tests.runtimes.tools import suits

HERE = Path(__file__).resolve().parent


def machine_code(arch):
    """The source of each module that this chip can run, by its path from the project's root."""
    paths = [*ROOT.glob("tinyml/ops/viper/[!_]*.py"), *ROOT.glob("tinyml/ops/thumb/[!_]*.py")]
    return {
        path.relative_to(ROOT).as_posix(): path.read_bytes()
        for path in sorted(paths)
        if suits(path, arch)
    }


def names_in(sources):
    paths = map(Path, sources)
    return [path.stem for path in paths if path.parent.name == "viper" or path.stem in IN_THUMB]


def functions_in(sources):
    """A (module, name) for each function. One that its module calls as it loads needs no check."""
    found = []
    for path, source in sources.items():
        body = ast.parse(source).body
        values = [node.value for node in body if isinstance(node, ast.Assign)]
        at_import = {ast.unparse(value.func) for value in values if isinstance(value, ast.Call)}
        names = {node.name for node in body if isinstance(node, ast.FunctionDef)} - at_import
        found += [(path.removesuffix(".py").replace("/", "."), name) for name in sorted(names)]
    return found


@functools.cache
def expected(name):
    """What a check finds with the reference, on CPython: a line for each result."""
    assert (HERE / f"checks/{name}.py").exists(), f"{name} needs tests/matrix/checks/{name}.py"
    check = importlib.import_module(f"tests.matrix.checks.{name}")
    reference = getattr(check, "reference", None) or importlib.import_module(f"tinyml.ops.{name}")
    results = [f"{result!r}\n" for result in check.results(reference)]
    assert results, f"the check of {name} yields nothing"
    return "".join(results)


def faults(run, sources, modules, only=None):
    """All that is wrong with the twins, or with those named in `only`.

    sources  the machine code's, as `machine_code` gives them
    modules  the files to run in their place: what a compiler made of them, or they themselves
    run      takes a script, its working folder and its library, and returns what it prints
    """
    names = [name for name in names_in(sources) if not only or name in only]
    functions = functions_in(sources)
    script = f"from tests.matrix.on_core import run\nrun({names}, {functions})"
    with tempfile.TemporaryDirectory() as scratch:
        folder, library = Path(scratch, "files"), Path(scratch, "library")
        folder.mkdir()
        fill_library(library, modules)
        try:
            for name in names:
                (folder / name).write_text(expected(name))
            lines = run(script, folder, library).splitlines()
        except AssertionError as error:
            return [summary_of(str(error))]

    found = [line.removeprefix("fault ") for line in lines if line.startswith("fault ")]
    called = lines[-1].split()
    if only:  # the assembler is shared, so only the whole can answer for it
        functions = [f for f in functions if f[0].removeprefix("tinyml.ops.viper.") in only]
    unused = [".".join(function) for function in functions if ".".join(function) not in called]
    return found or [f"no check calls {function}" for function in unused]


def summary_of(crash):
    """The twin that was being checked, and the last words."""
    return ": ".join(re.findall(r"checking (\w+)", crash)[-1:] + crash.strip().splitlines()[-1:])


def fill_library(library, modules):
    """The package as bytecode, with these modules of machine code, and the checks."""
    shutil.copytree(compiled(None), library)
    files = {f"tinyml/ops/{folder}/__init__.py": b"" for folder in ("viper", "thumb")} | modules
    for path in [HERE / "on_core.py", *HERE.glob("checks/*.py")]:
        files[path.relative_to(ROOT).as_posix()] = path.read_bytes()
    for name, content in files.items():
        (library / name).parent.mkdir(parents=True, exist_ok=True)
        (library / name).write_bytes(content)
