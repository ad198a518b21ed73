"""The classifier to beat."""

from tinyml.core.arrays import results
from tinyml.core.checks import column, plain, sequence
from tinyml.core.generator import Generator
from tinyml.core.labels import checked_label, in_order
from tinyml.core.params import check_choice, check_seed, check_that
from tinyml.base._mixins import ClassifierMixin
from tinyml.base.parameters import Parameters

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing_extensions import Self

    from tinyml.core.arrays import Array
    from tinyml.core.hints import Column, Label, Table

STRATEGIES = ("prior", "most_frequent", "stratified", "uniform", "constant")


class DummyClassifier(Parameters, ClassifierMixin):
    """Answers without looking at X. It cannot be saved.

    strategy      "prior" or "most_frequent" give the commonest class; "stratified" draws one as
                  often as it came, "uniform" draws all alike, and "constant" gives `constant`
    random_state  the seed for those draws
    constant      one of the classes
    """

    _PARAMS = ("strategy", "random_state", "constant")
    classes_: "Array[Label]"
    class_prior_: "Array[float]"

    def __init__(
        self,
        *,
        strategy: str = "prior",
        random_state: "int | None" = None,
        constant: "Label" = None,
    ) -> None:
        self.strategy = strategy
        self.random_state = random_state
        self.constant = constant

    def fit(self, X: "Table", y: "Column") -> "Self":
        """Count the classes."""
        check_choice("strategy", self.strategy, *STRATEGIES)
        check_seed(self.random_state)
        labels = [checked_label(label, i) for i, label in enumerate(column(y, sequence(X)[1]))]
        if not labels:
            raise ValueError("X has no rows")
        classes = in_order(set(labels))
        holds = self.strategy != "constant" or self.constant in classes
        check_that(holds, "constant", self.constant, "one of the labels in y")
        self.classes_, self.n_classes_ = results.result(classes, X, y), len(classes)
        shares = [labels.count(label) / len(labels) for label in classes]
        self.class_prior_ = results.result(shares, X, y)
        return self

    def predict(self, X: "Table") -> "Array[Label]":
        """A label for each row."""
        numbers, classes = self._class_numbers(X), plain(self.classes_)
        return results.result([classes[c] for c in numbers], X)

    def predict_proba(self, X: "Table") -> "Array[list[float]]":
        """The classes' shares under "prior", equal ones under "uniform", and else certainty."""
        answers, k = self._class_numbers(X), self.n_classes_
        if self.strategy == "prior":
            rows = [list(plain(self.class_prior_)) for _ in answers]
        elif self.strategy == "uniform":
            rows = [[1 / k] * k for _ in answers]
        else:
            rows = [[1.0 if c == answer else 0.0 for c in range(k)] for answer in answers]
        return results.result(rows, X)

    def _class_numbers(self, X: "Table") -> "list[int]":
        if not hasattr(self, "classes_"):
            raise RuntimeError("this DummyClassifier is not fitted: call fit first")
        (_, n), generator = sequence(X), Generator(self.random_state)
        shares = list(self.class_prior_)
        if self.strategy == "uniform":
            return [generator.below(len(shares)) for _ in range(n)]
        if self.strategy == "stratified":
            return [_class_at(generator.uniform(), shares) for _ in range(n)]
        if self.strategy == "constant":
            return [plain(self.classes_).index(self.constant)] * n
        return [shares.index(max(shares))] * n


def _class_at(place: float, shares: "list[float]") -> int:
    """The class at this place from 0 to 1, when the shares are laid end to end."""
    for c, share in enumerate(shares):
        place -= share
        if place < 0:
            return c
    return len(shares) - 1
