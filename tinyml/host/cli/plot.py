"""The `plot` command."""

from argparse import ArgumentParser, Namespace

from tinyml.models.picture import Picture
from tinyml.models.predictor import Predictor
from tinyml.host.cli import options
from tinyml.host.cli.console import predict_with_status, print_notes
from tinyml.host.data import Dataset, Targets, TextTable, feature_names, rows_for_model
from tinyml.host.files import check_output, open_model, write_file
from tinyml.host.plot import confusion, decision_regions, predicted_against_true
from tinyml.host.plot.misread import misread
from tinyml.host.training.fitting import without_stream

SUMMARY = "draw what a model does with some rows"
DETAILS = """\
the picture:
  A classifier gets each class's region, or the pictures that it misread. A
  regressor gets its predictions against the truth.

  Regions have only two axes. The other features follow their least-squares
  trend in those two. So a point can lie in another class's region, and still
  be predicted rightly.
"""
# The pictures that suit each kind of model, the default first:
KINDS = {
    "classifier": ("regions", "confusion"),
    "classifier of pictures": ("misread", "confusion"),
    "regressor": ("regression",),
}


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.epilog = DETAILS
    options.add_model(parser)
    options.add_data(parser)
    add = parser.add_argument
    add("-o", "--output", metavar="FILE.svg", required=True)
    add("--kind", choices=sorted(set().union(*KINDS.values())), help="default: by the model")
    add("--features", metavar="NAME", nargs=2, help="the axes (default: the two most telling)")


def run(args: Namespace) -> None:
    """Draw one picture, and save it."""
    check_output(args.output, args.model, *options.input_files(args.data, *args.more))
    fitted = open_model(args.model)
    role = "classifier" if fitted.head else "regressor"
    if fitted.head and isinstance(fitted.stages[0], Picture):
        role = "classifier of pictures"
    kind = args.kind or KINDS[role][0]
    if kind not in KINDS[role]:
        raise ValueError(f"--kind {kind} does not suit a {role}")
    targets = Targets.OPTIONAL if kind == "regions" else Targets.REQUIRED
    data = rows_for_model(fitted, options.data_file(args), args.target, targets)
    if len(data.X) == 0:
        raise ValueError(f"{args.data} has no rows to draw")

    if kind == "regions":
        svg = _regions(fitted, data, args.features)
    elif kind == "misread" and data.picture:
        svg = misread(data, data.picture, predict_with_status(fitted, data))
    elif kind == "confusion":
        title = f"Confusion matrix: {_subject(data)}"
        svg = confusion(data.y, predict_with_status(fitted, data), title=title)
    else:
        name = data.recipe.target or "value"
        svg = predicted_against_true(data.y, predict_with_status(fitted, data), name=name)
    if not args.output.lower().endswith(".svg"):
        data.notes.append(f"the picture is SVG, which few programs will open as {args.output}")
    print_notes(data.notes)
    write_file(args.output, svg.encode())
    print(f"Saved {args.output}.")


def _regions(fitted: Predictor, data: Dataset, axes: list[str] | None) -> str:
    features = None
    if axes:
        known = TextTable("the model", feature_names(fitted))  # which finds names as a file does
        across, up = axes
        features = known.place(across), known.place(up)
    y = data.y if data.y and data.recipe.model not in ("one-class", "anomaly") else None
    title = f"Decision regions: {_subject(data)}"
    names = None
    if fitted.stream and fitted.stream.takes_recordings:  # as it would take each row of X
        fitted, names = without_stream(fitted), data.feature_names()
    return decision_regions(fitted, data.X, y, features=features, names=names, title=title)


def _subject(data: Dataset) -> str:
    model = data.recipe.model or "model"
    return f"{model} for {data.recipe.target}" if data.recipe.target else model
