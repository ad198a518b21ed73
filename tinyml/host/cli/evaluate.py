"""The `evaluate` command."""

from argparse import ArgumentParser, Namespace

from tinyml.host.cli import options
from tinyml.host.cli.report import Report
from tinyml.host.cli.scores import metric_name, note_majority, scores_of
from tinyml.host.cli.status import predict_with_status, rows_with_status
from tinyml.host.data import Targets
from tinyml.host.files import open_model

SUMMARY = "score a model on labelled rows or recordings"


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    options.add_model(parser)
    options.add_json(parser)
    options.add_data(parser)


def run(args: Namespace) -> None:
    """Report the score, and the confusion matrix or the error."""
    fitted = open_model(args.model)
    data = rows_with_status(fitted, options.data_file(args), args.target, Targets.REQUIRED)
    scores = scores_of(data, predict_with_status(fitted, data))
    note_majority(data, scores.score)
    things = data.things()
    headline = f"{metric_name(data).capitalize()}: {scores.score:.4f} on {len(data.X):,} {things}"
    fields = {"rows": len(data.X), "notes": data.notes, **scores.fields}
    Report(fields, [headline, scores.details], data.notes).show(args.json)
