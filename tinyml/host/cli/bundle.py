"""The `bundle` command."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tinyml.host.bundle import c_bundle, installing_advice, micropython_bundle
from tinyml.host.cli import options
from tinyml.host.cli.console import print_notes
from tinyml.host.files import model_path, open_model

SUMMARY = "write a model and the code it needs, for a board"
C_ADVICE = "Compile the .c files with your program and -lm, or put them in an Arduino sketch."
C_STREAM_ADVICE = "Pass each sample to tml_push, and each row that it completes to tml_predict."


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    options.add_model(parser)
    add = parser.add_argument
    add("-o", "--output", metavar="DIR", required=True)
    add("--learn", action="store_true", help="include training")
    add("--march", help="the chip, as mpy-cross names it, for the 8-bit machine-code loops")
    add("--source", action="store_true", help="copy .py files, even if mpy-cross is there")
    add("--c", action="store_true", help="write a C array and the C library instead")
    add("--force", action="store_true", help="overwrite files that were edited, or have learned")


def run(args: Namespace) -> None:
    """Write the folder, and say what to do with it."""
    if args.c and (args.learn or args.march):
        raise ValueError(
            "--c writes a library that only predicts, so --learn and --march do not apply"
        )
    fitted = open_model(args.model)
    source = model_path(args.model)
    content = Path(source).read_bytes()
    folder = Path(args.output)
    if (folder / "tinyml/host").exists():
        raise ValueError(f"{folder} holds tinyml's own source; choose another folder")
    if args.c:
        bundle = c_bundle(content)
    else:
        bundle = micropython_bundle(
            fitted, content, learn=args.learn, source=args.source, march=args.march
        )
    bundle.write(folder, source, args.force)
    print_notes(bundle.notes)
    print(f"Wrote {len(bundle.files)} files, {bundle.nbytes():,} bytes, to {folder}.")
    print(C_ADVICE if args.c else installing_advice(folder))
    if args.c and fitted.stream:
        print(C_STREAM_ADVICE)
