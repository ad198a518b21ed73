"""Where a TeachableClassifier starts: a float model of standardised rows, rounded to bytes."""

from tinyml.core.buffers import FLOAT_TINY, packed, zeros
from tinyml.core.labels import encode
from tinyml.matrix import Matrix
from tinyml.models.affine import Affine
from tinyml.models.int8.limits import MAX_INPUTS
from tinyml.models.linear import LinearModel
from tinyml.models.rounding import Rounding
from tinyml.solvers.linear.lessons import FINEST, LEVELS_PER_DEVIATION, in_bytes, joined
from tinyml.solvers.linear.teaching import Pupil
from tinyml.linear_model._logistic_regression import LogisticRegression
from tinyml.linear_model._ridge_classifier import RidgeClassifier
from tinyml.preprocessing._standard_scaler import StandardScaler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Column, Ints, Label
    from tinyml.core.progress import Progress
    from tinyml.solvers.linear.lessons import Scorer
    from tinyml.base.estimator import Learner

FEATURES_PER_ALPHA = 4


def float_learner(loss: str, alpha: "float | None", d: int) -> "Learner":
    if loss == "log_loss":
        return LogisticRegression(C=1 / (alpha or 1.0))
    return RidgeClassifier(alpha or d / FEATURES_PER_ALPHA)


def rounding_for(X: "Matrix") -> Rounding:
    """It standardises a row as it rounds it."""
    if X.n_features > MAX_INPUTS:
        raise ValueError("X has %d columns; the limit is %d" % (X.n_features, MAX_INPUTS))
    standard = StandardScaler().fit(X)._fitted().stage(Affine)
    steps = [max(deviation / LEVELS_PER_DEVIATION, FLOAT_TINY) for deviation in standard.scales]
    return Rounding(standard.centres, packed("f", steps))


def fit(
    learner: "Learner", rounding: Rounding, X: "Matrix", y: "Column | None", progress: "Progress"
) -> "tuple[Pupil, list[Label], str]":
    """The model, whose typical rows are the means; its classes; and the fit's shortfall."""
    classes, ids = encode(y, X.n_rows)
    rows, d = Matrix(X.n_rows, X.n_features), X.n_features
    totals, counts = [zeros("i", d) for _ in classes], [0] * len(classes)
    for row, c in zip(X, ids):
        levels = rounding.apply(row)
        rows._append([level / LEVELS_PER_DEVIATION for level in levels])
        totals[c] = packed("i", [total + level for total, level in zip(totals[c], levels)])
        counts[c] += 1
    means = [packed("b", [round(x / n) for x in total]) for total, n in zip(totals, counts)]
    state = learner._train(rows, y, progress)
    scorer = _rounded(state.stage(LinearModel), means, not isinstance(learner, RidgeClassifier))
    return Pupil(scorer, means), classes, state.shortfall


def _rounded(model: LinearModel, means: "list[Ints]", in_logits: bool) -> "Scorer":
    gain, offset = _onto_signs(model, means) if in_logits else (1.0, 0.0)
    outputs = []
    for weights, bias in zip(model.coefficients(), model.intercepts()):
        whole = [round(gain * weight / LEVELS_PER_DEVIATION * FINEST) for weight in weights]
        outputs.append(in_bytes(whole, round((gain * bias + offset) * FINEST), FINEST))
    return joined(outputs)


def _onto_signs(model: LinearModel, means: "list[Ints]") -> "tuple[float, float]":
    """The gain and offset that make logits like a ridge's scores, and change no answer.

    A class's mean row then scores about 1 for its own class, and -1 for the others.
    """
    k, own, total = len(means), 0.0, 0.0
    for c, mean in enumerate(means):
        shared = model.apply([level / LEVELS_PER_DEVIATION for level in mean])
        scores = [model.output(shared, m) for m in range(model.n_outputs)]
        scores = scores if k > 2 else [-scores[0], scores[0]]
        own, total = own + scores[c] / k, total + sum(scores) / k
    other = (total - own) / (k - 1)
    gain = 2 / max(own - other, 2.0)  # logits that tell little apart stay small
    return gain, -gain * (own + other) / 2
