"""What a picture shows of an SVM: its margins, and its support vectors."""

from typing import TYPE_CHECKING

from tinyml.core.hints import Label
from tinyml.core.labels import sign_for
from tinyml.models.head import PAIRS
from tinyml.models.int8.kernel import ByteKernelModel
from tinyml.models.kernel import KernelModel
from tinyml.models.pairs import lead
from tinyml.models.predictor import Predictor, as_predictor
from tinyml.host.data import recipe_of

if TYPE_CHECKING:
    from tinyml.models.predictor import Fitted

ON_THE_MARGIN = 1.002  # 1, with room for the solver's tolerance


def has_margins(model: "Fitted") -> bool:
    """Whether it is an SVM that parts classes. A linear one is known only by its name."""
    fitted = as_predictor(model)
    final = model._steps()[-1] if hasattr(model, "_steps") else model
    name = (recipe_of(fitted).model or type(final).__name__).lower()
    if "one" in name:  # a one-class SVM
        return False
    has_kernel = isinstance(fitted.model, (KernelModel, ByteKernelModel))
    return has_kernel or "svc" in name or "pegasos" in name


def margin(fitted: Predictor, row: list[float], label: Label) -> float:
    """How far a label leads at this row, in units of the SVM's margin."""
    model, head = fitted.model, fitted.head
    if not (model and head and label in head.classes):
        return 0.0
    shared = model.apply(fitted.features_of(row, 0))
    c, k = head.classes.index(label), len(head.classes)
    if head.rule == PAIRS:
        score = min(lead(model, shared, c, other, k) for other in range(k) if other != c)
    elif k > 2:
        score = model.output(shared, c)
    else:
        score = sign_for(0, model.n_outputs, c) * model.output(shared, 0)
    return score * model.unit


def support_vectors(fitted: Predictor, rows: list[list[float]]) -> list[list[float]]:
    """Those of the rows that the model holds as vectors. A linear model holds none."""
    model = fitted.model
    if not isinstance(model, (KernelModel, ByteKernelModel)):
        return []
    d = model.n_inputs
    vectors = {tuple(model.vectors[v * d : (v + 1) * d]) for v in range(model.n_vectors)}
    return [row for row in rows if tuple(fitted.features_of(row, 0)) in vectors]


def within_margin(
    fitted: Predictor, rows: list[list[float]], labels: list[Label]
) -> list[list[float]]:
    """The rows that would be support vectors."""
    return [row for row, label in zip(rows, labels) if margin(fitted, row, label) < ON_THE_MARGIN]
