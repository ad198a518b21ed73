"""What `--metric` may name, and how each scores a model's answers."""

from collections import Counter
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple, TypeAlias

from tinyml.core.hints import Label, Values
from tinyml.core.spelling import folded
from tinyml.models.head import NO_LINK, SHARES
from tinyml.models.predictor import Predictor
from tinyml import metrics
from tinyml.host.data import Dataset
from tinyml.host.text import listed

Measures: TypeAlias = dict[str, Callable[..., float]]
OF_ALL_ROWS: Measures = {
    "accuracy": metrics.accuracy_score,
    "r2": metrics.r2_score,
    "mae": metrics.mean_absolute_error,
    "rmse": metrics.root_mean_squared_error,
}
# These tell one class from the rest: by the labels, or by how the rows are ranked.
OF_EACH_CLASS: Measures = {
    "balanced_accuracy": metrics.recall_score,
    "f1": metrics.f1_score,
    "f1_macro": metrics.f1_score,
    "precision": metrics.precision_score,
    "recall": metrics.recall_score,
}
RANKING: Measures = {
    "roc_auc": metrics.roc_auc_score,
    "average_precision": metrics.average_precision_score,
}
OF_ONE_CLASS = ("f1", "precision", "recall", "average_precision")  # if there are two
FOR_CLASSES = ("accuracy", *OF_EACH_CLASS, *RANKING, "log_loss")
FOR_QUANTITIES = ("r2", "mae", "rmse")
LOSSES = ("log_loss", "mae", "rmse")  # of which less is better
OTHER_SPELLINGS = {
    "auc": "roc_auc",
    "roc_auc_ovr": "roc_auc",
    "r^2": "r2",
    "mean_absolute_error": "mae",
    "root_mean_squared_error": "rmse",
}
TITLES = {
    "r2": "R^2",
    "mae": "mean absolute error",
    "rmse": "root mean squared error",
    "f1": "F1",
    "f1_macro": "macro F1",
    "roc_auc": "ROC AUC",
}
LOPSIDED = 0.9  # with this share in one class, the best accuracy tends to ignore the others
FEWEST_OF_RARE = 10  # rows outside that class, without which there is nothing to learn of them


class Answer(NamedTuple):
    """A row's prediction, and if the metric needs it, how much speaks for each class."""

    label: Label
    support: dict[Label, float] | None = None


class Metric(NamedTuple):
    """One of the names above. `positive` is the class to be found, or None to average over all."""

    name: str
    positive: Label = None

    def title(self) -> str:
        """What it is called in a sentence."""
        title = TITLES.get(self.name, self.name.replace("_", " "))
        return title if self.positive is None else f"{title} for {listed([self.positive])}"

    def is_loss(self) -> bool:
        """Whether less is better."""
        return self.name in LOSSES

    def text(self, score: float) -> str:
        """An error is in the target's units, which may be of any size."""
        return f"{score:.6g}" if self.name in ("mae", "rmse") else f"{score:.4f}"

    def answer(self, model: Predictor, row: "Values") -> Answer:
        """What it needs to know of a model on one row of features."""
        label = model.predict_one(row)
        if self.name == "log_loss":
            check_probabilities(model, "--metric log_loss")
        elif self.name not in RANKING:
            return Answer(label)
        return Answer(label, dict(zip(model.classes_, self._support(model, row))))

    def _support(self, model: Predictor, row: "Values") -> list[float]:
        """Between two classes scores rank best, since they do not round to 0 or 1."""
        if self.name == "log_loss" or (len(model.classes_) > 2 and has_probabilities(model)):
            return model.chances([row])[0]
        [scores] = model.decision_function([row])
        return scores if isinstance(scores, list) else [-scores, scores]

    def score(self, y: list[Label], answers: Sequence[Answer]) -> float:
        """How good the answers are, where y is the truth."""
        if self.name == "log_loss":
            return _log_loss(y, [answer.support or {} for answer in answers])
        if self.name in OF_ALL_ROWS:
            return float(OF_ALL_ROWS[self.name](y, [answer.label for answer in answers]))
        classes = list(dict.fromkeys(y)) if self.positive is None else [self.positive]
        return fmean(self._of_class(label, y, answers) for label in classes)

    def _of_class(self, label: Label, y: list[Label], answers: Sequence[Answer]) -> float:
        """The score for telling one class from all the others."""
        truth = [int(own == label) for own in y]
        if self.name in RANKING:
            if len(set(truth)) < 2:
                raise ValueError(f"--metric {self.name} needs rows of {label!r}, and of others")
            support = [(answer.support or {}).get(label, 0.0) for answer in answers]
            return float(RANKING[self.name](truth, support))
        said = [int(answer.label == label) for answer in answers]
        return OF_EACH_CLASS[self.name](truth, said, zero_division=0)

    def baseline(self, y: list[Label]) -> float:
        """The score of always guessing the mean; or the commonest class, at the classes' shares."""
        if self.name == "r2":
            return 0.0
        if self.name in FOR_QUANTITIES:
            return self.score(y, [Answer(fmean(y))] * len(y))
        shares = {label: count / len(y) for label, count in Counter(y).items()}
        return self.score(y, [Answer(commonest(y), shares)] * len(y))


def _log_loss(y: list[Label], probabilities: list[dict[Label, float]]) -> float:
    """Only the chance that was given to the truth counts, and it is 0 for an unknown class."""
    chances = [own.get(label, 0.0) for label, own in zip(y, probabilities)]
    return float(metrics.log_loss([1] * len(y), chances, labels=[0, 1]))


def has_probabilities(model: Predictor) -> bool:
    """Whether `predict_proba` answers."""
    return bool(model.head and (model.head.rule == SHARES or model.head.link != NO_LINK))


def check_probabilities(model: Predictor, asker: str) -> None:
    """Refuse a model that has none, on behalf of an option."""
    if not model.head:
        raise ValueError(f"{asker} needs a classifier, and this model predicts a quantity")
    if not has_probabilities(model):
        raise ValueError(
            f"{asker} needs probabilities, and this model gives none; train svc with --set "
            "probability=true, or another --model such as logistic or boosting"
        )


def commonest(y: list[Label]) -> Label:
    """In a tie, the one that comes first."""
    return Counter(y).most_common(1)[0][0]


def is_lopsided(data: Dataset) -> bool:
    """Whether one class has nearly all the rows, and the others still have enough to learn from."""
    if data.regression:
        return False
    n, n_commonest = len(data.y), data.y.count(commonest(data.y))
    return n_commonest >= LOPSIDED * n and n - n_commonest >= FEWEST_OF_RARE


def metric_name(text: str) -> str:
    """A metric's name, from its other spellings, which include scikit-learn's."""
    name = text.lower().replace("-", "_").removeprefix("neg_").removesuffix("_score")
    name = OTHER_SPELLINGS.get(name, name)
    if name not in FOR_CLASSES + FOR_QUANTITIES:
        raise ValueError(
            f"there is no metric {text!r}; choose from {', '.join(FOR_CLASSES + FOR_QUANTITIES)}"
        )
    return name


def metric_for(
    data: Dataset,
    name: str | None = None,
    positive: str | None = None,
    known: Sequence[Label] = (),
) -> Metric:
    """The one that the options ask for. `known` are a model's classes, which the rows may lack."""
    suitable = FOR_QUANTITIES if data.regression else FOR_CLASSES
    name = name or suitable[0]
    if name not in suitable:
        target = "a quantity" if data.regression else "classes"
        raise ValueError(
            f"--metric {name} does not suit a target of {target}; choose from {', '.join(suitable)}"
        )
    if name not in OF_ONE_CLASS:
        if positive is not None:
            raise ValueError(f"--positive needs a --metric among {', '.join(OF_ONE_CLASS)}")
        return Metric(name)
    counts = Counter(dict.fromkeys(known, 0))
    counts.update(data.y)
    if positive is not None:
        return Metric(name, _class_named(positive, list(counts)))
    if len(counts) != 2:
        return Metric(name)
    if set(counts) == {0, 1}:
        return Metric(name, 1)
    return Metric(name, min(sorted(counts, key=str, reverse=True), key=counts.__getitem__))


def _class_named(text: str, classes: list[Label]) -> Label:
    exact = [label for label in classes if str(label) == text]
    alike = exact or [label for label in classes if folded(str(label)) == folded(text)]
    if not alike:
        raise ValueError(f"--positive is {text!r}, but the classes are {listed(classes)}")
    return alike[0]
