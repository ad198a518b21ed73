"""The arguments that several commands share."""

import re
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable

from tinyml.models.features.kinds import FEATURES
from tinyml.host.data import ColumnChoices, DataFile
from tinyml.host.data.pictures.decoding import Size
from tinyml.host.data.pictures.design import PictureChoices
from tinyml.host.data.recordings.feature_sets import MAGNITUDES
from tinyml.host.data.recordings.folders import find_files
from tinyml.host.training.fitting import SCALERS
from tinyml.host.training.metric import FOR_CLASSES, FOR_QUANTITIES, metric_name


def at_least(low: int, kind: Callable[[str], float] = int) -> Callable[[str], float]:
    """An argument's type: a number from `low` up."""

    def number(text: str) -> float:
        value = kind(text)
        if not low <= value < 2**30:
            raise ArgumentTypeError(f"must be from {low} to 2**30, not {text}")
        return value

    return number


def feature_list(text: str) -> tuple[str, ...]:
    """An argument's type: names with commas between. Their order does not count."""
    names = {name.strip().lower() for name in text.split(",")}
    if unknown := names - set(FEATURES.values()):
        known = ", ".join(FEATURES.values())
        raise ArgumentTypeError(f"there is no feature {min(unknown)!r}; choose from {known}")
    return tuple(name for name in FEATURES.values() if name in names)


def above_zero(text: str) -> float:
    """An argument's type: a number above 0."""
    value = float(text)
    if not 0 < value < 2**30:
        raise ArgumentTypeError(f"must be above 0 and below 2**30, not {text}")
    return int(value) if value.is_integer() else value


def picture_size(text: str) -> Size:
    """An argument's type: WIDTHxHEIGHT."""
    match = re.fullmatch(r"([1-9]\d{0,5}) *[xX] *([1-9]\d{0,5})", text)
    if not match:
        raise ArgumentTypeError(f"must be a width and a height, such as 96x64, not {text}")
    return Size(int(match[1]), int(match[2]))


def metric(text: str) -> str:
    """An argument's type: a metric's name."""
    try:
        return metric_name(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error))


def add_metric(parser: ArgumentParser, default: str = "accuracy or r2") -> None:
    """For a command that scores a model."""
    add = parser.add_argument
    names = f"{', '.join(FOR_CLASSES)}; for a quantity {', '.join(FOR_QUANTITIES)}"
    add("--metric", metavar="NAME", type=metric, help=f"{names} (default: {default})")
    add(
        "--positive",
        metavar="LABEL",
        help="the class that f1, precision and recall are of (default: 1 beside 0, or the rarer "
        "of two; with more, the mean over all)",
    )


def add_model(parser: ArgumentParser) -> None:
    """For a command that uses a saved model."""
    parser.add_argument("model", metavar="MODEL", help="a .tml file")


def add_board(parser: ArgumentParser, use_of_sensor: str) -> None:
    """For a command that talks to a board."""
    add = parser.add_argument
    add("--port", help="such as /dev/ttyACM0 or COM3 (default: the only board on USB)")
    add("--sensor", metavar="FILE", help=f"Python that defines samples(): {use_of_sensor}")


def add_json(parser: ArgumentParser) -> None:
    """For a command that prints a report."""
    parser.add_argument("--json", action="store_true", help="print the report as JSON")


def add_data(parser: ArgumentParser) -> None:
    """For a command that reads a data file."""
    add = parser.add_argument
    add(
        "data",
        metavar="DATA",
        help="a CSV, WAV, .npy, JSON, ARFF, LIBSVM or picture file, a folder, or - for stdin",
    )
    add("more", metavar="DATA", nargs="*", default=[], help="further files or folders")
    add("--target", metavar="COLUMN", help="what to predict: a name, a number from 1, or last")
    add(
        "--label-pattern",
        metavar="REGEX",
        help="its first brackets find the label in a file's name, or with a / in its path",
    )
    add("--group-pattern", metavar="REGEX", help="the same for the group, such as the person")
    add(
        "--one-per-line",
        metavar="CHANNELS",
        type=at_least(1),
        help="each line is a whole signal of so many channels, as in x y z x y z ...",
    )
    add("--encoding", default="utf-8", help="the file's text encoding (default: utf-8)")
    add("--header", action=BooleanOptionalAction, help="whether the file has a header")
    add(
        "--missing",
        metavar="[COLUMN=]VALUE",
        action="extend",
        nargs="+",
        default=[],
        help="what stands for no reading, such as -200; a model remembers it",
    )


def add_learning(parser: ArgumentParser) -> None:
    """For a command that learns from a data file."""
    add_data(parser)
    add = parser.add_argument
    add("-o", "--output", metavar="MODEL", required=True, help="the model file to write")
    for flag, effect in (
        ("--ignore", "leave it out"),
        ("--keep", "use it, although it looks like identifiers, a clock, dates or free text"),
        ("--categorical", "read it as text, although it looks like numbers"),
    ):
        add(flag, metavar="COLUMN", action="extend", nargs="+", default=[], help=effect)
    add("--group", metavar="COLUMN", help="validate across its values, such as persons")
    add("--window", metavar="N", type=at_least(2), help="rows are samples; cut windows of N")
    add("--step", metavar="N", type=at_least(1), help="samples between windows (default: half)")
    add(
        "--events",
        action="store_true",
        help="each file, --series value or block between blank lines is one example",
    )
    add("--series", metavar="COLUMN", help="names each recording; no window or event spans two")
    add(
        "--features",
        metavar="NAME,...",
        type=feature_list,
        help=f"of a window or an event: some of {', '.join(FEATURES.values())}",
    )
    add("--magnitude", choices=MAGNITUDES, help="the vector's length, beside the channels or alone")
    add(
        "--rate",
        metavar="HZ",
        type=above_zero,
        help="the model's samples a second (default: the files')",
    )
    add("--size", metavar="WxH", type=picture_size, help="the camera's frame (default: the files')")
    add("--shrink", metavar="N", type=at_least(1), help="a square of N x N pixels becomes one")
    for name in ("colour", "brightness"):
        add(
            f"--{name}", action=BooleanOptionalAction, help="keep it (default: if it tells classes)"
        )
    add("--scale", choices=SCALERS, help="default: standard, but none for trees; minmax is -1 to 1")
    add("--folds", metavar="N", type=at_least(0), help="for cross-validation (default: 5)")
    add("--seed", metavar="N", type=at_least(0), default=0, help="for folds and models")


def data_file(args: Namespace) -> DataFile:
    """The file that the arguments of `add_data` name."""
    return DataFile(
        args.data,
        args.encoding,
        args.header,
        args.missing,
        args.more,
        args.label_pattern,
        args.group_pattern,
        args.one_per_line,
    )


def input_files(*named: str) -> list[str]:
    """The files that will be read for these arguments, and so must not be written."""
    found = find_files(named)
    return found.paths + found.pictures


def column_choices(args: Namespace) -> ColumnChoices:
    """What the arguments of `add_learning` say of the columns."""
    return ColumnChoices(
        target=args.target,
        ignore=args.ignore,
        keep=args.keep,
        categorical=args.categorical,
        group=args.group,
        series=args.series,
        window=args.window,
        step=args.step,
        events=args.events,
        features=args.features,
        magnitude=args.magnitude,
        rate=args.rate,
        pictures=PictureChoices(args.size, args.shrink, args.colour, args.brightness),
    )
