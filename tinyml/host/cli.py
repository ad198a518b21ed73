"""The `tinyml` command: its arguments, and one line for each mistake."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any, NoReturn

from tinyml import __version__
from tinyml.host._catalog import MODELS, SCALERS
from tinyml.host._output import printable

__all__ = ("main",)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message} (see {self.prog} --help)")


def _at_least(low: int, kind: Callable[[str], float] = int) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= (value := kind(text)) < 1 << 30:
            raise argparse.ArgumentTypeError(f"must be from {low} to 2**30, not {text}")
        return value

    return number


def _reading(add: Any) -> None:
    add("data", metavar="DATA", help="a CSV, TSV or LIBSVM file, or - for standard input")
    add("--target", metavar="COLUMN", help="what to predict: a name, a number from 1, or last")
    add("--encoding", default="utf-8", help="the file's text encoding (default: utf-8)")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the file has a header")


def _learning(add: Any) -> None:
    _reading(add)
    add("-o", "--output", metavar="MODEL", required=True, help="the model file to write")
    for flag, effect in (
        ("--ignore", "leave it out"),
        ("--keep", "use it, although it looks like identifiers, dates or free text"),
        ("--categorical", "read it as text, although it looks like numbers"),
    ):
        add(flag, metavar="COLUMN", action="extend", nargs="+", default=[], help=effect)
    add("--group", metavar="COLUMN", help="validate across its values, such as persons")
    add("--window", metavar="N", type=_at_least(2), help="rows are samples; cut windows of N")
    add("--step", metavar="N", type=_at_least(1), help="samples between windows (default: half)")
    add("--series", metavar="COLUMN", help="names each recording; no window spans two")
    add("--scale", choices=SCALERS, help="default: standard, but none for trees; minmax is -1 to 1")
    add("--folds", metavar="N", type=_at_least(0), help="for cross-validation (default: 5)")
    add("--seed", metavar="N", type=_at_least(0), default=0, help="for folds and models")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="tinyml", description="Train small models, and use them anywhere.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(metavar="COMMAND", required=True)

    def command(name: str, module: str, summary: str, model: bool, report: bool) -> Any:
        own = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        own.set_defaults(module=module, command=name)
        if model:
            own.add_argument("model", metavar="MODEL", help="a .tml file")
        if report:
            own.add_argument("--json", action="store_true", help="print the report as JSON")
        return own.add_argument

    add = command("train", "_train", "train a model, cross-validate it and save it", False, True)
    _learning(add)
    add("--model", help=f"{', '.join(MODELS)} (default: svc, or svr for a quantity)")
    add("--set", metavar="NAME=VALUE", action="extend", nargs="+", default=[], help="a parameter")
    add("--int8", action="store_true", help="save an 8-bit model, and report what that loses")
    add("--resumable", action="store_true", help="let a board go on learning from the file")

    add = command("predict", "_use", "write a prediction for each row, as CSV", True, False)
    _reading(add)
    add("-o", "--output", metavar="FILE", help="default: standard output")

    _reading(command("evaluate", "_use", "score a model on labelled rows", True, True))

    add = command("info", "_use", "describe a model, and the rows that it takes", True, True)
    add(
        "--rules",
        dest="command",
        action="store_const",
        const="show_rules",
        default="info",
        help="print a tree",
    )

    add = command("tune", "_tune", "search for the best model that fits a size", False, True)
    _learning(add)
    add("--max-bytes", metavar="N", type=_at_least(1), help="the largest model file to accept")
    add("--seconds", metavar="S", type=_at_least(0, float), default=30, help="default: 30")
    add("--jobs", metavar="N", type=_at_least(1), default=1, help="processes (default: 1)")
    add("--test", metavar="FILE", help="rows that the search never sees, for an honest score")
    add("--plot", metavar="FILE.svg", help="draw the front of score against size")

    add = command("plot", "_pictures", "draw what a model does with some rows", True, False)
    _reading(add)
    add("-o", "--output", metavar="FILE.svg", required=True)
    add("--kind", choices=("regions", "confusion", "regression"), help="default: by the model")
    add("--features", metavar="NAME", nargs=2, help="the axes (default: the two most telling)")

    add = command("convert", "_libsvm", "turn a LIBSVM model into a .tml file", False, False)
    add("source", metavar="LIBSVM_MODEL", help="a file from svm-train")
    add("-o", "--output", metavar="MODEL", required=True)
    add("--range", metavar="FILE", help="a file from svm-scale -s, so that it takes raw rows")
    add("--features", metavar="N", type=_at_least(1), help="default: the highest index")

    add = command(
        "bundle", "_bundle", "write a model and the code it needs, for a board", True, False
    )
    add("-o", "--output", metavar="DIR", required=True)
    add("--learn", action="store_true", help="include training")
    add("--march", help="the chip, as mpy-cross names it, for the 8-bit machine-code loops")
    add("--source", action="store_true", help="copy .py files, even if mpy-cross is there")
    add("--c", action="store_true", help="write a C array and the C library instead")

    add = command("conform", "_conform", "judge a port: conform SUITE -- COMMAND", False, False)
    add("suite", metavar="SUITE", help="a folder of cases, such as tests/conformance/v1")
    add("--only", metavar="ID", action="append", help="run the cases whose id starts with this")
    add("--timeout", metavar="S", type=_at_least(0, float), default=20, help="for each reply")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. The status is 2 for a user's mistake, and 1 for a port that fails."""
    words, port = list(sys.argv[1:] if argv is None else argv), []
    if words[:1] == ["conform"] and "--" in words:
        words, port = words[: words.index("--")], words[words.index("--") + 1 :]
    try:
        args = _parser().parse_args(words or ["--help"], argparse.Namespace(port=port))
        status = getattr(import_module("tinyml.host." + args.module), args.command)(args)
        sys.stdout.flush()
        return int(status or 0)
    except BrokenPipeError:  # whoever was reading has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except (ValueError, MemoryError) as error:
        message = str(error) or "out of memory"
    except KeyboardInterrupt:
        print("tinyml: interrupted", file=sys.stderr)
        return 130
    print("tinyml:", printable(message), file=sys.stderr)
    return 2
