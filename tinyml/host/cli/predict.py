"""The `predict` command."""

import csv
import io
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence

from tinyml.models.predictor import Predictor
from tinyml.host.cli import options
from tinyml.host.cli.report import print_notes
from tinyml.host.cli.status import predict_with_status
from tinyml.host.data import Cuts, Dataset, Targets, rows_for_model
from tinyml.host.files import check_output, open_model, write_file
from tinyml.host.text import number_text

SUMMARY = "write a prediction for each row, as CSV"
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

Line = Sequence[object]


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    options.add_model(parser)
    options.add_data(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="default: standard output")


def run(args: Namespace) -> None:
    """Write a header, and then a line for each row of the data, or for each event."""
    if args.output:
        check_output(args.output, args.model, *options.input_files(args.data, *args.more))
    fitted = open_model(args.model)
    data = rows_for_model(fitted, options.data_file(args), args.target, Targets.IGNORED)
    text = _as_csv(_lines(fitted, data))
    print_notes(data.notes)
    if args.output:
        write_file(args.output, text.encode(errors="surrogateescape"))
    else:
        sys.stdout.write(text)


def _lines(fitted: Predictor, data: Dataset) -> Iterator[Line]:
    """Each says where its answer belongs, unless the lines match those of a single file."""
    headings, answers = _answers(fitted, data)
    cuts = data.cuts
    if cuts and (cuts.samples.rate or not cuts.window):  # events, or sound, which has no lines
        yield ["file", "start", "end", *headings]
        for (start, stop, recording), answer in zip(cuts.spans, answers):
            yield [
                recording.path,
                start - recording.file_start,
                stop - recording.file_start,
                *answer,
            ]
        return
    files = data.files
    if cuts:
        answers = _by_sample(cuts, answers, blank=[None] * len(headings))
        files = [r.path for r in cuts.recordings for _ in range(r.start, r.stop)]
        files = files if data.several else []
        if any(answer[0] is None for answer in answers):
            data.notes.append("rows in no whole window, or unknown, are left blank")
    yield ["file", *headings] if files else headings
    yield from ([file, *answer] for file, answer in zip(files, answers)) if files else answers


def _answers(fitted: Predictor, data: Dataset) -> tuple[Line, list[Line]]:
    """The headings of an answer's cells, and those cells for each row of X."""
    answers = predict_with_status(fitted, data)
    n_columns = fitted._model.n_outputs if fitted._model and data.regression else 1
    headings = ["prediction"] + [f"prediction_{m + 1}" for m in range(1, n_columns)]
    return headings, [answer if isinstance(answer, list) else [answer] for answer in answers]


def _by_sample(cuts: Cuts, answers: list[Line], blank: Line) -> list[Line]:
    """Each sample gets its recording's latest answer, and those before the first get that one."""
    by_end = {span.stop - 1: answer for span, answer in zip(cuts.spans, answers)}
    spread = []
    for recording in cuts.recordings:
        samples = range(recording.start, recording.stop)
        latest = next((by_end[i] for i in samples if i in by_end), blank)
        for i in samples:
            latest = by_end.get(i, latest)
            spread.append(latest)
    return spread


def _as_csv(lines: Iterator[Line]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, line) for line in lines)
    return text.getvalue()


def _cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula, unless an apostrophe leads."""
    if isinstance(value, str) and len(value) > 1 and value.lstrip(" ").startswith(FORMULA_STARTS):
        return "'" + value
    return number_text(value) if isinstance(value, float) else value
