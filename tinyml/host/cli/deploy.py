"""The `deploy` command."""

import shlex
import sys
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path
from statistics import median

from tinyml.models.predictor import Predictor
from tinyml.host.board.deployment import UNCHANGED, Outcome, Request, deploy, deploy_program
from tinyml.host.board.link import Link
from tinyml.host.board.payload import require_compiler
from tinyml.host.board.probes import Probe, made_up_probes, probes_from
from tinyml.host.board.trial import answers_here
from tinyml.host.cli import options
from tinyml.host.cli.console import Status, print_notes
from tinyml.host.data import DataFile, Targets, read_for_model
from tinyml.host.files import model_path, open_model
from tinyml.host.text import grid, printable

SUMMARY = "put a model on a MicroPython board, and check it there"
DETAILS = """\
the check:
  It tries up to 200 rows from all over DATA, or about 30,000 numbers of its
  recordings, and compares labels, features and scores. Rounding may change
  one answer in twenty, but never an integer model's scores for the same
  features. Past that, the exit status is 1.

the board's files:
  A main.py that you wrote or edited stays. If a model that has learned is in
  the way, or any other file of yours, nothing is copied. Nor is a model that
  plainly cannot fit the disk or the heap.

  Later deployments go on using sensor.py, until you remove it from the board.
"""
EXIT_DIFFERENT = 1


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.epilog = DETAILS
    parser.add_argument("model", metavar="MODEL", help="a .tml file, or your own program's .py")
    options.add_board(parser, "copy it too, with a main.py that answers its samples")
    add = parser.add_argument
    add("--check", metavar="DATA", help="rows or recordings to try (default: made-up numbers)")
    add("--learn", action="store_true", help="include training")
    add(
        "--force",
        action="store_true",
        help="overwrite your main.py or a model that has learned, and even if the answers differ",
    )


def run(args: Namespace) -> int:
    """Deploy, and report. The status is 1 if the board's answers are not this computer's."""
    start = time.monotonic()
    require_compiler()
    if args.model.endswith(".py"):
        return _deploy_program(args)
    fitted = open_model(args.model)
    probes = _probes_in(args.check, fitted) if args.check else made_up_probes(fitted)
    request = Request(
        fitted,
        content=Path(model_path(args.model)).read_bytes(),
        sensor=Path(args.sensor).read_bytes() if args.sensor else None,
        learn=args.learn,
        force=args.force,
        probes=probes,
        expected=answers_here(fitted, probes),
    )
    if args.check and not request.expected:
        raise ValueError(f"the model finds nothing to answer in {args.check}, so it checks nothing")
    with Link(args.port) as link, Status() as status:
        outcome = deploy(link, request, status.show)

    print_notes(outcome.notes)
    print(grid(_facts(outcome, args.check or "made-up numbers"), left=(0, 1)))
    if outcome.installed:
        seconds = time.monotonic() - start
        print(f"Deployed {printable(args.model)} in {seconds:.0f} s, and restarted the board.")
    if outcome.trial.passed:
        return 0
    result = "" if outcome.installed else f", so {UNCHANGED}; --force deploys it anyway"
    print(f"tinyml: the board's answers are not this computer's{result}", file=sys.stderr)
    return EXIT_DIFFERENT


def _deploy_program(args: Namespace) -> int:
    if args.check or args.sensor or args.learn:
        raise ValueError("--check, --sensor and --learn are for a model, and not a program")
    with Link(args.port) as link, Status() as status:
        firmware = deploy_program(link, Path(args.model), args.force, status.show)
    print(f"Deployed {printable(args.model)} as main.py, and restarted the {firmware.machine}.")
    print(f"To see what it prints: mpremote run {printable(shlex.quote(args.model))}")
    return 0


def _probes_in(path: str, fitted: Predictor) -> list[Probe]:
    data = read_for_model(fitted, DataFile(path), None, Targets.IGNORED)
    print_notes(data.notes)
    return probes_from(fitted, data)


def _facts(outcome: Outcome, source: str) -> list[tuple[str, str]]:
    firmware, trial = outcome.firmware, outcome.trial
    code = f"machine code for {firmware.march}" if firmware.march else "bytecode"
    timing = f"{_duration(trial.loading_microseconds)} to load"
    if times := [answer.microseconds for answer in trial.answers]:
        timing += f", {_duration(median(times))} an answer, at most {_duration(max(times))}"
    total = max(len(trial.answers), len(trial.differences))
    answers = f"{total - len(trial.differences)} of {total} as on this computer, for {source}"
    return [
        ("Board", firmware.machine),
        ("Firmware", f"MicroPython {firmware.version}, given {code}"),
        ("Program", outcome.program),
        ("Heap", f"{trial.heap_used:,} bytes used, {trial.heap_left:,} free"),
        ("Disk", f"{outcome.disk_used:,} bytes used, {outcome.disk_left:,} free"),
        ("Time", timing),
        ("Answers", answers if total else "none tried"),
        *(("", difference) for difference in list(dict.fromkeys(trial.differences))[:3]),
    ]


def _duration(microseconds: float) -> str:
    return f"{microseconds / 1000:,.{2 if microseconds < 10_000 else 0}f} ms"
