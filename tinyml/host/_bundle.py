"""The `bundle` command: a folder that holds a model and just the code that it needs."""

import io
import shlex
import shutil
import subprocess
import tempfile
from argparse import Namespace
from importlib import import_module
from pathlib import Path
from typing import Any

from tinyml.host import _modules, _output
from tinyml.host._catalog import MODELS
from tinyml.host._recipe import recipe_of
from tinyml.modelfile import _reader

_PUBLIC = "svm linear_model kernel_ridge neural_network neighbors tree ensemble "
_PUBLIC += "preprocessing sensors pipeline"
_BY_KIND = {
    16: "logistic",
    17: "svc",
    18: "mlp",
    19: "knn",
    20: "tree",
    24: "mlp",
    25: "svc",
    26: "knn",
    27: "tree",
}
_REGRESSORS = {"logistic": "svr", "svc": "svr", "mlp": "mlp-regressor", "knn": "knn-regressor"}

_MAIN = '''"""Reads comma-separated numbers, a line at a time, and prints the model's answers.

Replace `lines` with your sensor.{about}
"""

import sys

from tinyml.modelfile import {verbs}
{imports}
FEATURES = {features}
FILE = globals().get("__file__", "").rpartition("main.")[0] + "model.tml"
model = {loading}
{extra}

def lines():
    while True:
        line = sys.stdin.readline()
        if not line:
            return
        if line.strip():
            yield line.strip()


for line in lines():
    try:
{handle}
    except ValueError as error:
        print("error:", error)
'''
_PREDICT = """\
        print(model.predict_one([float(cell) for cell in line.split(",")]))"""
_PUSH = """\
        answer = model.push([float(cell) for cell in line.split(",")])
        if answer is not None:
            print(answer)"""
_TEACH = """\
        cells, mark, label = line.partition("=")
        if line == "save":
            save(model, FILE, resumable=True)
            continue
        if mark:
            model.learn_one([float(cell) for cell in cells.split(",")], {kind}(label.strip()))
            continue
"""
_RETRAIN = '''

def train(X, y):
    """Learn from a Matrix of rows and their labels, and keep the result."""
    global model
    model = None
    model = {pipeline}.fit(X, y)
    save(model, FILE)
'''


def _home(name: str) -> str:
    """The public module of a class."""
    return next(
        m for m in ("tinyml." + own for own in _PUBLIC.split()) if name in import_module(m).__all__
    )


def _resumable_steps(content: bytes) -> list[str]:
    """The classes that a resumable file holds; none if it is not one."""
    state = _reader.read(io.BytesIO(content), True)[3]
    known = {
        name for module in _PUBLIC.split() for name in import_module("tinyml." + module).__all__
    }
    names = [
        bytes(array).partition(b"\0")[0][1:].decode("latin-1")
        for code, array in state
        if code == "B"
    ]
    return [name for name in names if name in known]


def _main(fitted: Any, content: bytes, learn: bool) -> tuple[str, list[str]]:
    """The text of main.py, and the modules that its learning starts from."""
    recipe, window = recipe_of(fitted), fitted._window
    fields = {"about": "", "verbs": "load", "imports": "", "loading": "load(FILE)", "extra": ""}
    handle = _PUSH if window else _PREDICT
    modules = []
    if learn:
        names = resumable = _resumable_steps(content)
        if not resumable:
            model = recipe.model if recipe.model in MODELS else _BY_KIND[fitted._model.kind]
            model = model if fitted._head else _REGRESSORS.get(model, model)
            names = ["WindowFeatures"] * bool(window) + ["StandardScaler", MODELS[model].__name__]
        sizes = f"{window.sizes[0]}, {window.sizes[2]}, {window.sizes[3]}" if window else ""
        calls = [f"{name}({sizes if name == 'WindowFeatures' else ''})" for name in names]
        pipeline = f"make_pipeline({', '.join(calls)})"
        homes = {name: _home(name) for name in [*names, "make_pipeline"]}
        modules = ["tinyml.modelfile", *homes.values()]
        modules += [getattr(import_module(home), name).__module__ for name, home in homes.items()]
        fields["verbs"] = "load, save"
        fields["imports"] = "".join(
            sorted(f"from {home} import {name}\n" for name, home in homes.items())
        )
        if resumable:
            kind = type(fitted.classes_[0]).__name__ if fitted._head else "float"
            fields["about"] = ' A line that ends in "=LABEL" teaches, and "save" keeps it.'
            fields["loading"], handle = (
                f"load(FILE, into={pipeline})",
                _TEACH.format(kind=kind) + handle,
            )
        else:
            fields["extra"] = _RETRAIN.format(pipeline=pipeline)
    features = (
        ascii(tuple(recipe.features())) if len(recipe.features()) <= 64 else "()  # see tinyml info"
    )
    return _MAIN.format(features=features, handle=handle, **fields), modules


def _compiled(path: Path, compiler: str, march: str | None) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        target = Path(folder, "out.mpy")
        words = [
            compiler,
            *[f"-march={march}"] * bool(march),
            "-s",
            path.name,
            "-o",
            str(target),
            str(path),
        ]
        done = subprocess.run(words, capture_output=True, text=True)
        if done.returncode:
            raise ValueError(
                f"mpy-cross failed on {path.name}; is --march {march} one that it knows?"
            )
        return target.read_bytes()


def _for_micropython(
    fitted: Any, content: bytes, args: Namespace
) -> tuple[dict[str, bytes], list[str]]:
    main, modules = _main(fitted, content, args.learn)
    compiler = None if args.source else shutil.which("mpy-cross")
    if args.march and not compiler:
        raise ValueError("--march needs mpy-cross on the PATH, and no --source")
    files, notes = {"model.tml": content, "main.py": main.encode()}, []
    for path in sorted(_modules.to_predict(fitted) | _modules.closure(modules, True)):
        name = path.relative_to(_modules.PACKAGE.parent)
        if not compiler:
            files[name.as_posix()] = path.read_bytes()
        elif path.stem != "viper" or args.march:
            files[name.with_suffix(".mpy").as_posix()] = _compiled(path, compiler, args.march)
        else:
            notes.append("without --march, 8-bit work takes the slower portable loops")
    if not compiler and not args.source:
        notes.append(
            "mpy-cross is not on the PATH, so these are sources, which need more RAM to load"
        )
    return files, notes


def _for_c(content: bytes) -> dict[str, bytes]:
    rows = [", ".join(map(str, content[at : at + 20])) for at in range(0, len(content), 20)]
    array = "const unsigned char tml_model_data[%d]" % len(content)
    header = "/* Pass tml_model_data and its sizeof to tml_open. */\n"
    header += f'#ifdef __cplusplus\nextern "C" {array};\n#else\nextern {array};\n#endif\n'
    source = f'#include "model.h"\n\n{array} = {{\n    ' + ",\n    ".join(rows) + "\n};\n"
    library = {
        path.name: path.read_bytes() for path in (_modules.PACKAGE / "host/c").glob("*.[ch]")
    }
    return {**library, "model.h": header.encode(), "model.c": source.encode()}


def bundle(args: Namespace) -> None:
    if args.c and (args.learn or args.march):
        raise ValueError(
            "--c writes a library that only predicts, so --learn and --march do not apply"
        )
    fitted, folder = _output.open_model(args.model), Path(args.output)
    content = Path(args.model).read_bytes()
    if (folder / "tinyml/host").exists():
        raise ValueError(f"{folder} holds tinyml's own source; choose another folder")
    files, notes = (_for_c(content), []) if args.c else _for_micropython(fitted, content, args)
    main = folder / "main.py"
    if "main.py" in files and main.exists() and main.read_bytes() != files["main.py"]:
        files["main.py.new"] = files.pop("main.py")
        notes.append("main.py was there and is left as it was; the new one is main.py.new")
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        _output.write_file(str(folder / name), data)
        if name.endswith(".mpy"):  # a source beside it would win
            (folder / name).with_suffix(".py").unlink(missing_ok=True)
    _output.say(notes)
    print(f"Wrote {len(files)} files, {sum(map(len, files.values())):,} bytes, to {folder}.")
    if args.c:
        print(
            "Compile the .c files with your program, or put them all in an Arduino sketch's folder."
        )
    else:
        parts = shlex.join(str(folder / name) for name in ("tinyml", "model.tml", "main.py"))
        print(f"Copy them to a board with:\n  mpremote cp -r {parts} :")
