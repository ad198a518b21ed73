"""Choosing the command, and turning each mistake into one line."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from typing import NamedTuple, NoReturn

from tinyml import __version__
from tinyml.host.cli import bundle, conform, convert, evaluate, info, plot, predict, train, tune
from tinyml.host.text import printable

EXIT_MISTAKE = 2
EXIT_INTERRUPTED = 130


class Command(NamedTuple):
    """`run` may return an exit status."""

    summary: str
    add_arguments: Callable[[ArgumentParser], None]
    run: Callable[[Namespace], int | None]


COMMANDS = {
    "train": Command(train.SUMMARY, train.add_arguments, train.run),
    "predict": Command(predict.SUMMARY, predict.add_arguments, predict.run),
    "evaluate": Command(evaluate.SUMMARY, evaluate.add_arguments, evaluate.run),
    "info": Command(info.SUMMARY, info.add_arguments, info.run),
    "tune": Command(tune.SUMMARY, tune.add_arguments, tune.run),
    "plot": Command(plot.SUMMARY, plot.add_arguments, plot.run),
    "convert": Command(convert.SUMMARY, convert.add_arguments, convert.run),
    "bundle": Command(bundle.SUMMARY, bundle.add_arguments, bundle.run),
    "conform": Command(conform.SUMMARY, conform.add_arguments, conform.run),
}


class Parser(ArgumentParser):
    """It raises ValueError, so that a wrong argument is reported as any other mistake is."""

    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message} (see {self.prog} --help)")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. The status is 2 for a user's mistake, and 1 for a port that fails."""
    try:
        args = _parse(list(sys.argv[1:] if argv is None else argv))
        status = COMMANDS[args.command].run(args)
        sys.stdout.flush()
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


def _parse(words: list[str]) -> Namespace:
    parser = Parser(prog="tinyml", description="Train small models, and use them anywhere.")
    parser.add_argument("--version", action="version", version=__version__)
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, command in COMMANDS.items():
        subparser = subparsers.add_parser(
            name, help=command.summary, description=command.summary, allow_abbrev=False
        )
        subparser.set_defaults(command=name)
        command.add_arguments(subparser)

    port = []
    if words[:1] == ["conform"] and "--" in words:  # what follows is not ours to parse
        dashes = words.index("--")
        words, port = words[:dashes], words[dashes + 1 :]
    return parser.parse_args(words or ["--help"], Namespace(port=port))
