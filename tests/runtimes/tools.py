"""Finding the tools, and compiling the device code with them.

A tool is looked for in `.tools/`, where `.ci/run` puts it, and then on the PATH. One that is
absent is a skip that says how to get it, and in CI a failure.
"""

import functools
import hashlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tinyml.host.linker import Target

ROOT = Path(__file__).resolve().parents[2]
TOOLS = ROOT / ".tools"
GET_MICROPYTHON = "micromamba create -p .tools/micropython -c conda-forge micropython"
GET_BOARDS = "bash .ci/build-boards, as root on Debian 12"
HOST_ARCH = {"x86_64": "x64", "amd64": "x64"}.get(os.uname().machine)


def absent(what, how):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is absent; get it with: {how}")


def program(name, how=GET_MICROPYTHON):
    path = os.pathsep.join([str(TOOLS / "micropython/bin"), os.environ["PATH"]])
    return shutil.which(name, path=path) or absent(name, how)


def built(name, what):
    """The path of a file that `.ci/build-boards` makes."""
    if not (TOOLS / name).exists():
        absent(what, f"bash .ci/build-boards {name.partition('/')[0]}, as root on Debian 12")
    return str(TOOLS / name)


def device_files():
    """The files that a board may import."""
    desktop = ("tinyml/host/", "tinyml/ops/cpython/", "tinyml/__main__.py", "tinyml/core/hints.py")
    names = (path.relative_to(ROOT).as_posix() for path in ROOT.glob("tinyml/**/*.py"))
    return sorted(name for name in names if not name.startswith(desktop))


def march(runtime="micropython"):
    """The -march of a MicroPython's machine code, or None if it runs none."""
    return {"micropython": HOST_ARCH, "single": "x86", "chip": "armv7m"}[runtime]


def compile_mpy(source, target, arch=HOST_ARCH):
    native = [f"-march={arch}"] if arch else []
    target.parent.mkdir(parents=True, exist_ok=True)
    command = [program("mpy-cross"), *native, "-s", source.name, "-o", target, source]
    subprocess.run(command, check=True)


@functools.cache
def compiled(arch=HOST_ARCH, thumb=True):
    """A folder with the device code as .mpy files. Other processes share it, so never change it.

    Without `thumb`, an ARM's folder has only the machine code that every chip gets.
    """
    names = [name for name in device_files() if suits(Path(name), arch)]
    names = [name for name in names if thumb or not name.startswith("tinyml/ops/thumb/")]
    digest = hashlib.sha256(subprocess.check_output([program("mpy-cross"), "--version"]))
    for name in names:
        digest.update(name.encode() + b"\0" + (ROOT / name).read_bytes() + b"\0")
    folder = TOOLS / "mpy" / f"{arch}-{digest.hexdigest()[:16]}"
    if folder.exists():
        return folder

    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch) / "library"
        for name in names:
            compile_mpy(ROOT / name, (draft / name).with_suffix(".mpy"), arch)
        try:
            draft.rename(folder)
        except OSError:
            if not folder.exists():  # if it does, another process was first
                raise
    return folder


def suits(path, arch):
    """Whether mpy-cross can compile a module for this chip. Its folder tells of machine code."""
    if path.parent.name == "thumb":
        return Target(march=arch).has_thumb()
    return bool(arch) or path.parent.name != "viper"
