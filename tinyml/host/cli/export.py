"""The `export` command."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tinyml.host.cli import options
from tinyml.host.cli.console import print_notes
from tinyml.host.export.c_header import c_header
from tinyml.host.files import check_output, open_model, write_file
from tinyml.host.text import printable

SUMMARY = "write one self-contained file that predicts"
# By suffix. Each takes the model and the file's stem, and returns an `Exported`.
EXPORTERS = {".h": c_header}


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    options.add_model(parser)
    parser.add_argument("-o", "--output", metavar="FILE", required=True, help="FILE.h, for C")


def run(args: Namespace) -> None:
    """Write the file, and say what it takes and how to call it."""
    path = Path(args.output)
    if path.suffix not in EXPORTERS:
        raise ValueError(f"cannot export to {path}: its name must end in {' or '.join(EXPORTERS)}")
    check_output(args.output, args.model)
    exported = EXPORTERS[path.suffix](open_model(args.model), path.stem)
    write_file(args.output, exported.content)
    print_notes(exported.notes)
    print(f"Wrote {printable(args.output)}. {exported.sizes}")
    print(exported.advice)
