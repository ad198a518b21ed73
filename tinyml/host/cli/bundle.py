"""The `bundle` command."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tinyml.host.bundle import (
    Build,
    Bundle,
    c_bundle,
    installing_advice,
    micropython_bundle,
    package_bundle,
    program_bundle,
)
from tinyml.host.cli.console import print_notes
from tinyml.host.files import model_path, open_model
from tinyml.host.sizes import CODE_TO_PREDICT, CODE_TO_TRAIN, heap_to_predict, on_a_board

SUMMARY = "write a model or program and the code it needs, for a board"
DETAILS = """\
the lines that main.py reads:
  A line is one row or one sample, or for sound any number of samples. A row
  may also be a JSON object, by column name.

  With --learn and a resumable model, =LABEL at a line's end teaches that row.
  Alone, it teaches the latest event or window. A detector takes only =normal.
  The line `save` keeps what it has learned. If the disk is read-only or full,
  that prints an error, and the model in RAM is unharmed.

  With --learn and any other model, train(X, y) repeats the --set, --scale,
  --seed and --int8 of `tinyml train`. A file that lacks these settings gets
  the defaults.

bundling again:
  It replaces compiled modules, and the files that have not changed since it
  listed them in .tinyml-bundle. If you edited main.py or manifest.py, the new
  one gets .new added to its name. If any other file would be lost, such as a
  model that has learned, nothing is written.

sources:
  With --source and --march, the board or the firmware's build compiles the
  machine code. Sources save no RAM in ROMFS.
"""
C_ADVICE = "Compile the .c files with your program and -lm, or put them in an Arduino sketch."
C_STREAM_ADVICE = "Pass each sample to tml_push, and each row that it completes to tml_predict."


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.epilog = DETAILS
    add = parser.add_argument
    add("model", metavar="MODEL", nargs="?", help="a .tml file, or your own program's .py")
    add("-o", "--output", metavar="DIR", required=True)
    add("--all", action="store_true", help="the whole package, in place of a model")
    add("--learn", action="store_true", help="include training")
    add("--march", help="the chip, as mpy-cross names it, for the 8-bit machine-code loops")
    add("--source", action="store_true", help="write .py files, even if mpy-cross is there")
    add("--c", action="store_true", help="write a C array and the C library instead")
    add("--force", action="store_true", help="overwrite files that were edited, or have learned")


def run(args: Namespace) -> None:
    """Write the folder, and say what to do with it."""
    if args.all == bool(args.model):
        raise ValueError("give a model, a program or --all, and only one of them")
    if args.c and (args.learn or args.march):
        raise ValueError(
            "--c writes a library that only predicts, so --learn and --march do not apply"
        )
    build = Build(args.source, args.march)
    if not (args.all or args.model.endswith(".py")):
        _bundle_model(args, build)
        return
    if args.c or args.learn:
        raise ValueError("--c and --learn are for a model; a program gets whatever it uses")
    bundle = package_bundle(build) if args.all else program_bundle(Path(args.model), build)
    _write(bundle, args, args.model)
    print(installing_advice(bundle, Path(args.output)))


def _bundle_model(args: Namespace, build: Build) -> None:
    fitted = open_model(args.model)
    source = model_path(args.model)
    content = Path(source).read_bytes()
    bundle = c_bundle(content) if args.c else micropython_bundle(fitted, content, build, args.learn)
    _write(bundle, args, source)
    if not args.c:
        heap = heap_to_predict(fitted) + (CODE_TO_TRAIN - CODE_TO_PREDICT) * args.learn
        print(f"On a board it takes {on_a_board(heap, bundle.nbytes())}.")
    print(C_ADVICE if args.c else installing_advice(bundle, Path(args.output)))
    if args.c and fitted.stream:
        print(C_STREAM_ADVICE)


def _write(bundle: Bundle, args: Namespace, source: str | None) -> None:
    folder = Path(args.output)
    if (folder / "tinyml/host").exists():
        raise ValueError(f"{folder} holds tinyml's own source; choose another folder")
    bundle.write(folder, source, args.force)
    print_notes(bundle.notes)
    print(f"Wrote {len(bundle.files)} files, {bundle.nbytes():,} bytes, to {folder}.")
