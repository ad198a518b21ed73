"""The `predict` command."""

import csv
import io
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tinyml.models.events import Events
from tinyml.models.listening_predictor import ListeningPredictor
from tinyml.models.modes import ModesModel
from tinyml.models.predictor import Predictor
from tinyml.anomaly import worst_feature
from tinyml.host.cli import listen, options
from tinyml.host.cli.console import Status, each_with_status, predict_with_status, print_notes
from tinyml.host.data import Cuts, DataFile, Dataset, Targets, read_for_model
from tinyml.host.data.columns.verdicts import OUTLIER
from tinyml.host.data.recordings.extraction import events_in
from tinyml.host.data.recordings.file_groups import groups_by_pattern
from tinyml.host.files import check_output, open_model, write_file
from tinyml.host.kinds import level_text
from tinyml.host.text import number_text
from tinyml.host.training.fitting import without_stream
from tinyml.host.training.metric import check_probabilities

SUMMARY = "write a prediction for each row or event, as CSV"
DETAILS = """\
the output:
  It is UTF-8, with a line for each row that is not blank. With several files,
  a file column comes first. A label that a spreadsheet would run as a formula
  gets a leading apostrophe. For --probabilities, an svc must have been
  trained with --set probability=true.

  A model of windows writes a line for each sample, with the latest window's
  answer. The samples before the first window get its answer too.

  Windows of sound, events and heard words get a line each, with a start and
  an end that count the file's own samples. A recording is one event, unless
  it is over twice as long as the model's max_length.
"""
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
SCORE_DECIMALS = 4
LONG_RECORDING = 2  # times the longest event that a stream holds

Line = Sequence[object]


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.epilog = DETAILS
    options.add_model(parser)
    options.add_data(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="default: standard output")
    parser.add_argument(
        "--stream", action="store_true", help="find events even in short recordings"
    )
    parser.add_argument(
        "--probabilities", action="store_true", help="add a column for each class's probability"
    )


def run(args: Namespace) -> None:
    """Write a header, and then a line for each row of the data, or for each event."""
    if args.output:
        check_output(args.output, args.model, *options.input_files(args.data, *args.more))
    fitted = open_model(args.model)
    if isinstance(fitted, ListeningPredictor):
        lines = listen.predictions(fitted, args)
    else:
        lines = _predictions(fitted, args)
    if args.group_pattern is not None:
        lines = _with_groups(list(lines), options.data_file(args))
    text = _as_csv(lines)
    if args.output:
        write_file(args.output, text.encode(errors="surrogateescape"))
    else:
        sys.stdout.write(text)


def _predictions(fitted: Predictor, args: Namespace) -> Iterator[Line]:
    if args.probabilities:
        check_probabilities(fitted, "--probabilities")
    data = _read(fitted, args)
    headings, answers = (_with_probabilities if args.probabilities else _answers)(fitted, data)
    yield from _lines(data, headings, answers)
    print_notes(data.notes)


def _read(fitted: Predictor, args: Namespace) -> Dataset:
    stream = fitted.stream
    if args.stream and not isinstance(stream, Events):
        raise ValueError("--stream needs a model that was trained with --events or --listen")
    data = read_for_model(fitted, options.data_file(args), args.target, Targets.IGNORED)
    if not (stream and data.cuts):
        return data
    if isinstance(stream, Events):
        data.cuts = _with_events_found(stream, data.cuts, args.stream, data.notes)
    with Status() as status:
        return data.through(stream, status.follow("making features"))


def _with_events_found(stream: Events, cuts: Cuts, in_all: bool, notes: list[str]) -> Cuts:
    """A recording that is far longer than an event can be is searched for events."""
    most = 0 if in_all else LONG_RECORDING * stream.length
    spans = []
    for span in cuts.spans:
        is_long = span.stop - span.start > most
        spans += events_in(stream, cuts.samples, span.recording) if is_long else [span]
    if not spans:
        notes.append(f"no channel swings by over {level_text(stream)}, the trigger")
    return replace(cuts, spans=spans)


def _lines(data: Dataset, headings: Line, answers: list[Line]) -> Iterator[Line]:
    """Each says where its answer belongs, unless the lines match those of a single file."""
    cuts = data.cuts
    if cuts and (cuts.samples.rate or not cuts.window):  # events, or sound, which has no lines
        yield ["file", "start", "end", *headings]
        for (start, stop, recording), answer in zip(cuts.spans, answers):
            yield [recording.path, recording.place(start), recording.place(stop), *answer]
        return
    files = data.files
    if cuts:
        answers = _by_sample(cuts, answers, blank=[None] * len(headings))
        files = [r.path for r in cuts.recordings for _ in r.in_file]
        files = files if data.several else []
        if any(answer[0] is None for answer in answers):
            data.notes.append("rows in no whole window, or unknown, are left blank")
    yield ["file", *headings] if files else headings
    yield from ([file, *answer] for file, answer in zip(files, answers)) if files else answers


def _with_groups(lines: list[Line], file: DataFile) -> Iterator[Line]:
    """A last column has the group of each line's file."""
    headings, *answers = lines
    paths = [str(line[0]) if headings[0] == "file" else file.path for line in answers]
    group_of = groups_by_pattern(file, paths)
    yield [*headings, "group"]
    yield from ([*line, group_of[path]] for line, path in zip(answers, paths))


def _answers(fitted: Predictor, data: Dataset) -> tuple[Line, list[Line]]:
    """The headings of an answer's cells, and those cells for each row of X."""
    answers = predict_with_status(fitted, data)
    if isinstance(fitted.model, ModesModel):
        model, names = without_stream(fitted), data.feature_names()
        details = zip(answers, model.decision_function(data.X), worst_feature(model, data.X))
        return ["prediction", "score", "most_at_fault"], [
            [label, round(score, SCORE_DECIMALS), names[j] if label == OUTLIER else None]
            for label, score, j in details
        ]
    n_columns = fitted.model.n_outputs if fitted.model and data.regression else 1
    headings = ["prediction"] + [f"prediction_{m + 1}" for m in range(1, n_columns)]
    return headings, [answer if isinstance(answer, list) else [answer] for answer in answers]


def _with_probabilities(fitted: Predictor, data: Dataset) -> tuple[Line, list[Line]]:
    """The same for a classifier, with each class's probability after the label."""
    model = without_stream(fitted)
    chances = each_with_status(lambda row: model.chances([row])[0], data)
    headings = ["prediction", *(f"probability_{label}" for label in model.classes_)]
    return headings, [[a, *row] for a, row in zip(predict_with_status(fitted, data), chances)]


def _by_sample(cuts: Cuts, answers: list[Line], blank: Line) -> list[Line]:
    """Each sample gets its recording's latest answer, and those before the first get that one."""
    by_end = {span.stop - 1: answer for span, answer in zip(cuts.spans, answers)}
    spread = []
    for recording in cuts.recordings:
        samples = range(recording.start, recording.stop)
        latest = next((by_end[i] for i in samples if i in by_end), blank)
        by_line = {recording.place(i): by_end[i] for i in samples if i in by_end}
        for line in recording.in_file:
            latest = by_line.get(line, latest)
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
