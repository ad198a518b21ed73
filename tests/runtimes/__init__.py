"""Running device code on each interpreter that it must work on.

| Runtime     | Is                                                                     |
|-------------|------------------------------------------------------------------------|
| cpython     | CPython, with its twins of the inner loops                             |
| portable    | CPython, without them                                                  |
| micropython | unix MicroPython with 64-bit words and double precision                |
| single      | unix MicroPython with 32-bit words and single precision, as on a board |
| chip        | MicroPython on an emulated Cortex-M3: see chip.py                      |
| wasm        | MicroPython for WebAssembly                                            |
| monty       | Monty                                                                  |

One that is absent is a skip that says how to get it, and in CI a failure.
"""

import os
import subprocess
import sys
from pathlib import Path

from tests.runtimes import chip, romfs
from tests.runtimes.tools import (
    ROOT,
    TOOLS,
    absent,
    built,
    compile_mpy,
    compiled,
    device_files,
    march,
    program,
)

__all__ = [
    "EVERY",
    "ROOT",
    "WITH_STDIN",
    "absent",
    "chip",
    "command",
    "compile_mpy",
    "compiled",
    "device_files",
    "march",
    "program",
    "run",
    "smallest_heap",
]

HERE = Path(__file__).resolve().parent
UNIX_PORTS = ("single", "micropython")
WITH_STDIN = ("cpython", "portable", *UNIX_PORTS, "wasm")
EVERY = (*WITH_STDIN, "monty", "chip")
HEAP_KB = 4096
WASM_PACKAGE = "@micropython/micropython-webassembly-pyscript"
MOUNT_FLASH = "import flash, vfs; vfs.mount(vfs.VfsRom(flash.map('.rom')), '/rom'); "


def command(runtime, heap_kb=HEAP_KB):
    """The words that start an interpreter on a script, and its environment."""
    env = {**os.environ, "PYTHONPATH": str(ROOT)}
    if runtime in ("cpython", "portable"):
        return [sys.executable], {**env, "TINYML_OPS": runtime}
    if runtime in UNIX_PORTS:
        if runtime == "single":
            interpreter = built("single/micropython", "32-bit single-precision MicroPython")
        else:
            interpreter = program("micropython")
        words = [interpreter, "-X", f"heapsize={heap_kb}k"]
        return words, {**env, "MICROPYPATH": str(compiled(march(runtime)))}
    assert runtime == "wasm", f"{runtime} has no command"
    module = TOOLS / "wasm/node_modules" / WASM_PACKAGE / "micropython.mjs"
    if not module.exists():
        absent("MicroPython for WebAssembly", f"npm install --prefix .tools/wasm {WASM_PACKAGE}")
    node = program("node", "apt-get install nodejs npm")
    return [node, str(HERE / "wasm.mjs"), str(module), str(ROOT)], env


def run(runtime, source, folder, heap_kb=None, path=None, flash=False):
    """What a script prints when it runs in `folder`.

    `path` replaces MicroPython's library. With `flash`, which "single" and "chip" have, the
    library's bytecode runs from a ROM image and is not copied to the heap.
    """
    assert not flash or runtime in ("single", "chip"), f"{runtime} has no flash"
    if runtime == "monty":
        return run_monty(source)
    if runtime == "chip":
        return chip.run(source, folder, heap_kb or chip.HEAP_KB, path, flash)
    script = Path(folder) / "script.py"
    script.write_text(source)
    words, env = command(runtime, heap_kb or HEAP_KB)
    if runtime in UNIX_PORTS:  # compiled, so that the compiler's heap does not count
        compile_mpy(script, script.with_name("compiled.mpy"), march(runtime))
        env["MICROPYPATH"] = ":" + place_library(path or env["MICROPYPATH"], Path(folder), flash)
        words += ["-c", (MOUNT_FLASH if flash else "") + "import compiled"]
    else:
        words.append(str(script))
    done = subprocess.run(words, env=env, cwd=folder, capture_output=True, text=True, timeout=280)
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr[-2000:]
    return done.stdout


def place_library(library, folder, flash):
    """Make a library importable from `folder`, and return its entry for the path.

    MicroPython keeps the path of each module in the heap, so the entry is as short as a board's
    "/lib", wherever the library really is.
    """
    if flash:
        (folder / ".rom").write_bytes(romfs.image(library))
        return "/rom"
    link = folder / ".lib"
    link.unlink(missing_ok=True)
    link.symlink_to(Path(library).resolve())
    return link.name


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


def smallest_heap(source, folder, path=None, high=512, flash=False, runtime="single"):
    """The least heap, in KB, in which a script runs, by bisection."""
    run(runtime, source, folder, high, path, flash)
    low = 8
    while high - low > 1:
        middle = (low + high) // 2
        try:
            run(runtime, source, folder, middle, path, flash)
            high = middle
        except AssertionError:
            low = middle
    return high
