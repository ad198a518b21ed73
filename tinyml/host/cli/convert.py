"""The `convert` command."""

from argparse import ArgumentParser, Namespace

from tinyml.host.cli.console import print_notes
from tinyml.host.cli.options import at_least
from tinyml.host.files import check_output, model_bytes, write_file
from tinyml.host.interop import from_libsvm
from tinyml.host.interop.agreement import TIED_VOTES
from tinyml.host.training.fitting import warnings_heard

SUMMARY = "turn a LIBSVM model into a .tml file"


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add = parser.add_argument
    add("source", metavar="LIBSVM_MODEL", help="a file from svm-train")
    add("-o", "--output", metavar="MODEL", required=True)
    add("--range", metavar="FILE", help="a file from svm-scale -s, so that it takes raw rows")
    add("--features", metavar="N", type=at_least(1), help="default: the highest index")


def run(args: Namespace) -> None:
    """Convert the model, and save it."""
    check_output(args.output, args.source, args.range)
    with warnings_heard() as notes:
        model = from_libsvm(args.source, args.range, n_features=args.features)
    if not notes and len(getattr(model, "classes_", ())) > 2:  # the check can miss rare ties
        notes.append(f"a few labels may differ from svm-predict's. {TIED_VOTES}")
    content = model_bytes(model, recipe=b"")
    write_file(args.output, content)
    print_notes(notes)
    print(
        f"Saved {args.output}: {len(content):,} bytes, for rows of {model.n_features_in_} features."
    )
