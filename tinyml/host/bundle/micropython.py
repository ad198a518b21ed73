"""A bundle for MicroPython, and the three ways to put one on a board."""

import shlex
from pathlib import Path

from tinyml.models.predictor import Predictor
from tinyml.host.bundle.compiler import find_compiler
from tinyml.host.bundle.folder import Bundle
from tinyml.host.bundle.imports import ROOT
from tinyml.host.bundle.modules import files_for, suits
from tinyml.host.bundle.program import program_for

# Unlike package(), freeze() takes both .py and .mpy files.
MANIFEST = """\
# Freezes tinyml into a firmware. Add include("PATH/TO/THIS/FOLDER") to your board's manifest,
# and build. Files that are already .mpy must come from an mpy-cross that suits the firmware.
freeze(".", "tinyml")
"""
ADVICE = """\
Copy them to a board with:
  mpremote cp -r {package} {application} :
Or save RAM by keeping the code in flash, with no tinyml folder on the board. If it has ROMFS:
  mpremote romfs --no-mpy deploy {folder} + cp {application} :
Or copy only model.tml and main.py, and build a firmware whose manifest has:
  include({manifest!r})"""


def micropython_bundle(
    fitted: Predictor,
    content: bytes,
    *,
    learn: bool,
    source: bool,
    march: str | None,
    mpy_version: tuple[int, int] | None = None,
) -> Bundle:
    """The model file's content, a program that uses it, and the modules that the program needs.

    They are compiled if mpy-cross is there, unless `source` is true. `march` names the chip, and
    `mpy_version` is what its firmware loads, if that is known.
    """
    program = program_for(fitted, content, learn)
    compiler = None if source else find_compiler()
    if march and not compiler:
        raise ValueError("--march needs mpy-cross on the PATH, and no --source")
    bundle = Bundle(
        {"model.tml": content, "main.py": program.text.encode(), "manifest.py": MANIFEST.encode()},
        editable=("main.py", "manifest.py"),
        notes=list(program.notes),
    )
    paths = files_for(fitted, program.modules, learn)
    modules = {}
    for path in paths:
        name = path.relative_to(ROOT)
        if path.parent.name == "thumb" and not suits(path, march):  # it would fail the build
            bundle.unsuited.append(name.with_suffix(".mpy").as_posix())
        elif not compiler or suits(path, march):
            modules[name.as_posix()] = path.read_bytes()
    bundle.files.update(compiler.compile(modules, march, mpy_version) if compiler else modules)
    if compiler and not march and not all(suits(path, march) for path in paths):
        bundle.notes.append("without --march, 8-bit work takes the slower portable loops")
    if not compiler and not source:
        bundle.notes.append(
            "mpy-cross is not on the PATH, so these are sources, which need more RAM to load"
        )
    return bundle


def installing_advice(folder: Path) -> str:
    """What to type in order to copy a bundle to a board, deploy it as ROMFS, or freeze it."""
    return ADVICE.format(
        folder=shlex.quote(str(folder)),
        package=shlex.quote(str(folder / "tinyml")),
        application=shlex.join([str(folder / "model.tml"), str(folder / "main.py")]),
        manifest=(folder / "manifest.py").resolve().as_posix(),
    )
