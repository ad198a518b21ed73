"""The `evaluate` command."""

from argparse import ArgumentParser, Namespace
from collections import Counter

from tinyml.models.listening_predictor import ListeningPredictor
from tinyml.host.cli import listen, options
from tinyml.host.cli.console import Report, rows_with_status
from tinyml.host.cli.scores import (
    answers_of,
    details_of,
    never_found,
    note_majority,
    scores_by_group,
)
from tinyml.host.data import Targets
from tinyml.host.files import open_model
from tinyml.host.training.metric import metric_for

SUMMARY = "score a model on labelled rows or recordings"


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    options.add_model(parser)
    options.add_json(parser)
    options.add_data(parser)
    options.add_metric(parser)


def run(args: Namespace) -> None:
    """Report the score, and the confusion matrix or the error."""
    fitted = open_model(args.model)
    if isinstance(fitted, ListeningPredictor):
        return listen.evaluate(fitted, args)
    data = rows_with_status(fitted, options.data_file(args), args.target, Targets.REQUIRED)
    metric = metric_for(data, args.metric, args.positive, fitted.classes_ if fitted.head else ())
    answers = answers_of(fitted, data, metric)
    predicted = [answer.label for answer in answers]
    details, score = details_of(data, metric, predicted), metric.score(data.y, answers)
    note_majority(data, metric, predicted)
    if not data.regression and (missed := never_found(Counter(zip(data.y, predicted)))):
        data.notes.append(f"the model {missed}")
    title = metric.title()[0].upper() + metric.title()[1:]
    headline = f"{title}: {metric.text(score)} on {len(data.X):,} {data.things()}"
    fields = {"rows": len(data.X), "notes": data.notes, "score": score, **details.fields}
    groups = scores_by_group(data, metric, answers)
    lines = [headline, *details.lines, *groups.lines]
    Report(fields | groups.fields, lines, data.notes).show(args.json)
