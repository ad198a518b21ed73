"""What a picture shows of an SVM: its margins, and its support vectors."""

from tinyml.host.data import recipe_of
from tinyml.host.hints import Fitted, Label
from tinyml.models import PAIRS, Predictor
from tinyml.models.pairs import lead

ON_THE_MARGIN = 1.002  # 1, with room for the solver's tolerance


def has_margins(model: Fitted) -> bool:
    """Whether it is an SVM that parts classes. A linear one is known only by its name."""
    fitted = model._predictor()
    final = model.steps[-1][1] if hasattr(model, "steps") else model
    name = (recipe_of(fitted).model or type(final).__name__).lower()
    if "one" in name:  # a one-class SVM
        return False
    return fitted._model.kind in (17, 25) or "svc" in name or "pegasos" in name


def margin(fitted: Predictor, row: list[float], label: Label) -> float:
    """How far a label leads at this row, in units of the SVM's margin."""
    model, classes = fitted._model, fitted.classes_
    if label not in classes:
        return 0.0
    state = model.apply(fitted._features(row, 0))
    c, k = classes.index(label), len(classes)
    if fitted._head.rule == PAIRS:
        score = min(lead(model, state, c, other, k) for other in range(k) if other != c)
    elif k > 2:
        score = model.output(state, c)
    else:  # one output, which is positive for the second class
        score = model.output(state, 0) if c else -model.output(state, 0)
    return float(score * model.unit)


def support_vectors(fitted: Predictor, rows: list[list[float]]) -> list[list[float]]:
    """Those of the rows that the model holds as vectors. A linear model holds none."""
    model = fitted._model
    if model.kind not in (17, 25):
        return []
    d, data = model.sizes[0], model.arrays[0]
    vectors = {tuple(data[at : at + d]) for at in range(0, len(data), d)}
    return [row for row in rows if tuple(fitted._features(row, 0)) in vectors]


def within_margin(
    fitted: Predictor, rows: list[list[float]], labels: list[Label]
) -> list[list[float]]:
    """The rows that would be support vectors."""
    return [row for row, label in zip(rows, labels) if margin(fitted, row, label) < ON_THE_MARGIN]
