"""Running device code on each interpreter that it must work on.

An interpreter is looked for in `.tools/`, where `.ci/run` puts it, and then on the PATH. One
that is absent is a skip that says how to get it, and in CI a failure.
"""

import atexit
import functools
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
WITH_STDIN = ("cpython", "portable", "single", "micropython", "wasm")
EVERY = (*WITH_STDIN, "monty")
GET_MICROPYTHON = "micromamba create -p .tools/micropython -c conda-forge micropython"
WASM_PACKAGE = "@micropython/micropython-webassembly-pyscript"


def absent(what, how):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is absent; get it with: {how}")


def program(name, how=GET_MICROPYTHON):
    path = os.pathsep.join([str(ROOT / ".tools/micropython/bin"), os.environ["PATH"]])
    return shutil.which(name, path=path) or absent(name, how)


def device_files():
    """The files that a board may import."""
    desktop = ("tinyml/host/", "tinyml/ops/cpython/", "tinyml/__main__.py", "tinyml/core/hints.py")
    names = (path.relative_to(ROOT).as_posix() for path in ROOT.glob("tinyml/**/*.py"))
    return sorted(name for name in names if not name.startswith(desktop))


def march():
    return {"x86_64": "x64", "amd64": "x64"}.get(os.uname().machine)


def compile_mpy(source, target):
    native = [f"-march={march()}"] if march() else []
    target.parent.mkdir(parents=True, exist_ok=True)
    command = [program("mpy-cross"), *native, "-s", source.name, "-o", target, source]
    subprocess.run(command, check=True)


@functools.cache
def compiled():
    """A folder with the device code as .mpy files."""
    folder = Path(tempfile.mkdtemp(prefix="mpy"))
    atexit.register(shutil.rmtree, folder)
    for name in device_files():
        if march() or "viper" not in name:
            compile_mpy(ROOT / name, (folder / name).with_suffix(".mpy"))
    return folder


def command(runtime, heap_kb=4096):
    """The words that start an interpreter on a script, and its environment."""
    env = {**os.environ, "PYTHONPATH": str(ROOT)}
    if runtime in ("cpython", "portable"):
        return [sys.executable], {**env, "TINYML_OPS": runtime}
    if runtime == "single":
        return [sys.executable, str(HERE / "single.py")], {**env, "TINYML_OPS": "portable"}
    if runtime == "micropython":
        words = [program("micropython"), "-X", f"heapsize={heap_kb}k"]
        return words, {**env, "MICROPYPATH": str(compiled())}
    module = ROOT / ".tools/wasm/node_modules" / WASM_PACKAGE / "micropython.mjs"
    if not module.exists():
        absent("MicroPython for WebAssembly", f"npm install --prefix .tools/wasm {WASM_PACKAGE}")
    node = program("node", "apt-get install nodejs npm")
    return [node, str(HERE / "wasm.mjs"), str(module), str(ROOT)], env


def run(runtime, source, folder, heap_kb=4096, path=None):
    """What a script prints when it runs in `folder`. `path` replaces MicroPython's library."""
    if runtime == "monty":
        return run_monty(source)
    script = Path(folder) / "script.py"
    script.write_text(source)
    words, env = command(runtime, heap_kb)
    if runtime == "micropython":  # compiled, so that the compiler's heap does not count
        compile_mpy(script, script.with_name("compiled.mpy"))
        words += ["-c", "import compiled"]
        env["MICROPYPATH"] = f":{path or env['MICROPYPATH']}"
    else:
        words.append(str(script))
    done = subprocess.run(words, env=env, cwd=folder, capture_output=True, text=True, timeout=280)
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr[-2000:]
    return done.stdout


def run_monty(source):
    try:
        from pydantic_monty import Monty, MountDir
    except ImportError:
        absent("Monty", "pip install pydantic-monty, on Python 3.11 or newer")
    printed = []
    with Monty() as pool, MountDir(host_path=str(ROOT), virtual_path="/src") as mount:
        with pool.checkout() as session:
            session.feed_run(source, mount=mount, print_callback=lambda _, s: printed.append(s))
    return "".join(printed)


def smallest_heap(source, folder, path=None, high=512):
    """The least heap, in KB, in which a script runs on MicroPython, by bisection."""
    run("micropython", source, folder, high, path)
    low = 8
    while high - low > 1:
        middle = (low + high) // 2
        try:
            run("micropython", source, folder, middle, path)
            high = middle
        except AssertionError:
            low = middle
    return high
