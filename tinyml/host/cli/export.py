"""The `export` command."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from tinyml.models.predictor import Predictor
from tinyml.host.cli import options
from tinyml.host.cli.console import print_notes
from tinyml.host.export.c_header import c_header
from tinyml.host.export.exported import Exported
from tinyml.host.export.py_files import mpy_file, py_file
from tinyml.host.files import check_output, open_model, write_file
from tinyml.host.text import printable

SUMMARY = "write one self-contained file that predicts"
DETAILS = """\
the module:
  A .py is for reading, and for CPython, Monty, WebAssembly and CircuitPython.
  A .mpy needs mpy-cross. Copy it to the board's disk: frozen into a firmware,
  its numbers may be misaligned.

  A bad row raises ValueError. A .py takes a dict if the model has column
  names, and a .mpy only if some column is text. A model that listens can only
  be pushed to.
"""
# By suffix. Each takes the model, the file's stem and the chip, and returns an `Exported`.
EXPORTERS: dict[str, Callable[[Predictor, str, str | None], Exported]] = {
    ".py": py_file,
    ".mpy": mpy_file,
    ".h": lambda fitted, stem, _: c_header(fitted, stem),
}


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.epilog = DETAILS
    options.add_model(parser)
    add = parser.add_argument
    add("-o", "--output", metavar="FILE", required=True, help="FILE.py, FILE.mpy, or FILE.h for C")
    add("--march", help="the chip, as mpy-cross names it, for a .mpy file's machine code")


def run(args: Namespace) -> None:
    """Write the file, and say what it takes and how to call it."""
    path = Path(args.output)
    if path.suffix not in EXPORTERS:
        raise ValueError(f"cannot export to {path}: its name must end in {' or '.join(EXPORTERS)}")
    if args.march and path.suffix != ".mpy":
        raise ValueError("--march is for a .mpy file, which alone has machine code")
    check_output(args.output, args.model)
    exported = EXPORTERS[path.suffix](open_model(args.model), path.stem, args.march)
    write_file(args.output, exported.content)
    print_notes(exported.notes)
    print(f"Wrote {printable(args.output)}. {exported.sizes}")
    print(exported.advice)
