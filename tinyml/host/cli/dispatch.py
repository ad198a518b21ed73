"""Choosing the command, and turning each mistake into one line."""

import io
import os
import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from typing import NoReturn

from tinyml import __version__
from tinyml.host.cli import (
    bundle,
    conform,
    convert,
    deploy,
    evaluate,
    export,
    info,
    plot,
    predict,
    record,
    train,
    tune,
)
from tinyml.host.files import STANDARD_INPUT
from tinyml.host.text import as_typed, printable

EXIT_MISTAKE = 2
EXIT_INTERRUPTED = 130
# The arguments that name columns or labels, and not files:
NAMING = (
    "target",
    "ignore",
    "keep",
    "categorical",
    "group",
    "series",
    "features",
    "set",
    "label_pattern",
    "group_pattern",
    "positive",
)
# Each module has a SUMMARY, `add_arguments`, and `run`, which may return an exit status.
COMMANDS = (
    record,
    train,
    predict,
    evaluate,
    info,
    tune,
    plot,
    convert,
    deploy,
    export,
    bundle,
    conform,
)


class Parser(ArgumentParser):
    """It raises ValueError, so that a wrong argument is reported as any other mistake is."""

    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message} (see {self.prog} --help)")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. The status is 2 for a user's mistake, and 1 for a failed check."""
    _prepare_streams()
    try:
        args = _parse(list(sys.argv[1:] if argv is None else argv))
        _check_streams(args)
        status: int | None = args.run(args)
        print(end="", flush=True)
        return status or 0
    except BrokenPipeError:  # whoever was reading has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except (ValueError, MemoryError) as error:
        message = str(error) or "out of memory"
    except KeyboardInterrupt:
        print("tinyml: interrupted", file=sys.stderr)
        return EXIT_INTERRUPTED
    print("tinyml:", printable(message), file=sys.stderr)
    return EXIT_MISTAKE


def _prepare_streams() -> None:
    """Output is UTF-8 in every locale, as the files that commands write are."""
    sys.stderr = sys.stderr or io.StringIO()  # if it is closed, notes must not join the results
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape")


def _check_streams(args: Namespace) -> None:
    reads_stdin = STANDARD_INPUT in (vars(args).get("data"), vars(args).get("test"))
    if reads_stdin and (not sys.stdin or sys.stdin.closed):
        raise ValueError("standard input is closed, so name a file instead of -")
    if args.command == "predict" and not (args.output or sys.stdout):
        raise ValueError("standard output is closed, so name a file with -o")


def _as_typed(value: object) -> object:
    if isinstance(value, list):
        return [_as_typed(word) for word in value]
    return as_typed(value) if isinstance(value, str) else value


def _parse(words: list[str]) -> Namespace:
    parser = Parser(prog="tinyml", description="Train small models, and use them anywhere.")
    parser.add_argument("--version", action="version", version=__version__)
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    for command in COMMANDS:
        name = command.__name__.rpartition(".")[2]
        subparser = subparsers.add_parser(
            name,
            help=command.SUMMARY,
            description=command.SUMMARY,
            formatter_class=RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        subparser.set_defaults(command=name, run=command.run)
        command.add_arguments(subparser)

    port = []
    if words[:1] == ["conform"] and "--" in words:  # what follows is not ours to parse
        dashes = words.index("--")
        words, port = words[:dashes], words[dashes + 1 :]
    args = parser.parse_args(words or ["--help"], Namespace(port=port))
    for name in vars(args).keys() & NAMING:
        setattr(args, name, _as_typed(getattr(args, name)))
    return args
