"""The `record` command."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from tinyml.host.board.link import Link
from tinyml.host.board.recorders import Listener, Recorder, SensorRunner
from tinyml.host.board.takes import Take
from tinyml.host.cli import options
from tinyml.host.cli.console import print_notes
from tinyml.host.text import listed, printable

SUMMARY = "record examples from a board's sensor"
DETAILS = """\
the samples:
  Without --sensor, the board may run any language, and print at 115,200 baud.
  A sample is a line of numbers, such as 12,-40,4101 or (12, -40, 4101) or
  x:12 y:-40 z:4101. Other lines are left out. --sensor leaves the board's
  disk alone.

the takes:
  Each goes to a new file, so run the command again to add more. A gap is
  where the samples fell behind and did not catch up. One under 17 ms goes
  unseen.
"""


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.epilog = DETAILS
    add = parser.add_argument
    add("folder", metavar="FOLDER/LABEL", help="where the takes go, such as gestures/circle")
    options.add_board(parser, "run it on the board (default: listen to what the board prints)")
    add("--takes", metavar="N", type=options.at_least(1), default=10, help="default: 10")
    add(
        "--seconds",
        metavar="S",
        type=options.above_zero,
        default=2,
        help="the length of a take (default: 2)",
    )


def run(args: Namespace) -> None:
    """Ask for each take, and save it as soon as it is whole."""
    folder = Path(args.folder)
    if not next(path for path in (folder, *folder.parents) if path.exists()).is_dir():
        raise ValueError(f"cannot make the folder {folder}: a file is in its way")
    sensor = Path(args.sensor).read_bytes() if args.sensor else None
    with Link(args.port) as link:
        recorder: Recorder = Listener(link) if sensor is None else SensorRunner(link, sensor)
        with closing(recorder):
            _record(recorder, folder, args.takes, args.seconds)


def _record(recorder: Recorder, folder: Path, n_takes: int, seconds: float) -> None:
    label = printable(folder.resolve().name)
    for number in range(1, n_takes + 1):
        recorder.prepare()
        print(f"Take {number} of {n_takes}: press Enter, and then {label}.", flush=True)
        if not (sys.stdin and sys.stdin.readline()):
            if number == 1:
                raise ValueError("each take starts with Enter, and standard input has ended")
            return
        take = recorder.take(seconds)
        print(f"  {printable(take.save(folder))}: {_describe(take)}", flush=True)
        if take.skipped:
            print_notes([f"left out what is no sample: {listed(take.skipped, 3)}"])


def _describe(take: Take) -> str:
    period, gaps = take.period(), take.gaps()
    text = f"{len(take.samples):,} samples of {len(take.samples[0])} numbers"
    if period:
        text += f", {1 / period:,.1f} a second"
    if not gaps:
        return f"{text}, no gaps"
    count = "1 gap of" if len(gaps) == 1 else f"{len(gaps)} gaps of up to"
    return f"{text}, {count} {1000 * max(gaps):,.0f} ms"
