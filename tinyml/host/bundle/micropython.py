"""A bundle for MicroPython, and how to put one on a board."""

import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from tinyml.host.bundle.folder import Bundle
from tinyml.host.bundle.modules import PACKAGE, closure, to_predict
from tinyml.host.bundle.program import program_for
from tinyml.models import Predictor

ADVICE = "Copy them to a board with:\n  mpremote cp -r {package} {application} :"


def micropython_bundle(
    fitted: Predictor, content: bytes, *, learn: bool, source: bool, march: str | None
) -> Bundle:
    """The model file's content, a program that uses it, and the modules that the program needs.

    They are compiled if mpy-cross is there, unless `source` is true. `march` names the chip.
    """
    program = program_for(fitted, content, learn)
    compiler = None if source else shutil.which("mpy-cross")
    if march and not compiler:
        raise ValueError("--march needs mpy-cross on the PATH, and no --source")
    bundle = Bundle(
        {"model.tml": content, "main.py": program.text.encode()},
        editable=("main.py",),
    )
    for path in sorted(to_predict(fitted) | closure(program.modules, True)):
        name = path.relative_to(PACKAGE.parent)
        if not compiler:
            bundle.files[name.as_posix()] = path.read_bytes()
        elif path.stem == "viper" and not march:
            bundle.notes.append("without --march, 8-bit work takes the slower portable loops")
        else:
            compiled = _compile(compiler, path, path.name, march)
            bundle.files[name.with_suffix(".mpy").as_posix()] = compiled
    if not compiler and not source:
        bundle.notes.append(
            "mpy-cross is not on the PATH, so these are sources, which need more RAM to load"
        )
    return bundle


def installing_advice(folder: Path) -> str:
    """What to type in order to copy a bundle to a board."""
    return ADVICE.format(
        package=shlex.quote(str(folder / "tinyml")),
        application=shlex.join([str(folder / "model.tml"), str(folder / "main.py")]),
    )


def _compile(compiler: str, path: Path, name: str, march: str | None) -> bytes:
    """A module as .mpy. Tracebacks call it `name`."""
    options = [f"-march={march}"] if march else []
    with tempfile.TemporaryDirectory() as folder:
        target = Path(folder, "out.mpy")
        command = [compiler, *options, "-s", name, "-o", str(target), str(path)]
        if subprocess.run(command, capture_output=True).returncode:
            raise ValueError(
                f"mpy-cross failed on {path.name}; is --march {march} one that it knows?"
            )
        return target.read_bytes()
