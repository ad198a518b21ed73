"""The `predict` command."""

import csv
import io
import sys
from argparse import ArgumentParser, Namespace
from itertools import groupby

from tinyml.core.hints import Label
from tinyml.host.cli import options
from tinyml.host.cli.report import print_notes
from tinyml.host.cli.status import predict_with_status
from tinyml.host.data import Dataset, Targets, Windows, rows_for_model
from tinyml.host.files import check_output, open_model, write_file
from tinyml.host.text import number_text

SUMMARY = "write a prediction for each row, as CSV"
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    options.add_model(parser)
    options.add_data(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="default: standard output")


def run(args: Namespace) -> None:
    """Write a header, and then a line for each row of the data."""
    if args.output:
        check_output(args.output, args.data, args.model)
    fitted = open_model(args.model)
    data = rows_for_model(fitted, options.data_file(args), args.target, Targets.IGNORED)
    answers = predict_with_status(fitted, data)
    if data.windows:
        answers = _by_sample(data, data.windows, answers)
        if None in answers:
            data.notes.append("rows in no whole window, or unknown, are left blank")
    n_columns = fitted._model.n_outputs if fitted._model and data.regression else 1
    text = _as_csv(answers, n_columns)
    print_notes(data.notes)
    if args.output:
        write_file(args.output, text.encode())
    else:
        sys.stdout.write(text)


def _by_sample(data: Dataset, windows: Windows, answers: list[Label]) -> list[Label]:
    """Each sample gets its recording's latest answer, and those before the first get that one."""
    by_end = dict(zip(windows.ends, answers))
    spread = []
    for _, run in groupby(range(data.n_rows), lambda i: data.series[i] if data.series else None):
        samples = list(run)
        latest = next((by_end[i] for i in samples if i in by_end), None)
        for i in samples:
            latest = by_end.get(i, latest)
            spread.append(latest)
    return spread


def _as_csv(answers: list[Label], n_columns: int) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["prediction"] + [f"prediction_{m + 1}" for m in range(1, n_columns)])
    for answer in answers:
        values = answer if isinstance(answer, list) else [answer]
        writer.writerow([_cell(value) for value in values])
    return text.getvalue()


def _cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula, unless an apostrophe leads."""
    if isinstance(value, str) and len(value) > 1 and value.lstrip(" ").startswith(FORMULA_STARTS):
        return "'" + value
    return number_text(value) if isinstance(value, float) else value
