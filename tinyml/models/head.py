"""A classifier's head, which turns a model's outputs into a label."""

from tinyml.core.buffers import packed, rounded
from tinyml.core.delay import delayed
from tinyml.models.stage import Record, Stage, finite, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Label, Layout, Values
    from tinyml.models import pairs
    from tinyml.models.stage import Model
else:
    pairs = delayed("tinyml.models.pairs")

# The rules, which say what the outputs are:
SCORES = 0  # one for each class, or for two classes a single one, positive for the second
PAIRS = 1  # one for each pair of classes, positive for the later of the two
SHARES = 2  # a vote of zero or more for each class; no votes at all means "unknown"
# The links, which say how scores become probabilities:
NO_LINK, SOFTMAX, SIGMOIDS = 0, 1, 2


class Head(Stage):
    """The classes in order, the rule that picks among them, and the label for "unknown"."""

    kind = 32

    def __init__(
        self,
        classes: "list[Label]",
        rule: int = SCORES,
        link: int = NO_LINK,
        temperature: float = 1.0,
        unknown: "Label" = None,
    ) -> None:
        self.classes = classes
        self.rule = rule
        self.link = link
        self.temperature = rounded(temperature)
        self.unknown = unknown
        if rule == PAIRS:
            self.winner = pairs.winner  # imported now, since the heap may be locked later

    def label(self, model: "Model", shared: "Values") -> "Label":
        """The answer, with ties to the lowest class. On integer outputs it allocates nothing."""
        classes = self.classes
        if self.rule == PAIRS:
            return classes[self.winner(model, shared, len(classes))]
        best, top = 0, finite(model.output(shared, 0))
        if self.rule == SCORES and len(classes) < 3:
            return classes[-1 if top > 0 else 0]
        for c in range(1, len(classes)):
            score = finite(model.output(shared, c))
            if score > top:
                best, top = c, score
        return self.unknown if self.rule == SHARES and top <= 0 else classes[best]

    def record(self) -> Record:
        k = len(self.classes)
        sizes = [_n_inputs(self.rule, k), k, self.rule, self.link]
        record = Record(self.kind, sizes, [packed("f", [self.temperature])])
        record.labels = self.classes + [self.unknown]
        return record

    def check(self) -> None:
        require(self.temperature > 0, "head")
        label_type = str if isinstance(self.classes[0], str) else int
        for c, label in enumerate(self.classes):
            require(isinstance(label, label_type), "labels")
            require(c == 0 or self.classes[c - 1] < label, "labels")

    def nbytes(self) -> int:
        return 4


def label_for_strangers(classes: "Sequence[Label]") -> "Label":
    """That of an event that is like no example, unless the classes leave none to spare."""
    if isinstance(classes[0], str):
        return "unknown"
    return None if -1 in classes else -1


def _n_inputs(rule: int, k: int) -> int:
    if rule == PAIRS:
        return k * (k - 1) // 2
    return 1 if rule == SCORES and k < 3 else k


def layout(sizes: "list[int]") -> "Layout":
    require(len(sizes) == 4, "head")
    n_inputs, k, rule, link = sizes
    require(rule <= SHARES and link <= SIGMOIDS and k <= 1024, "head")
    require(n_inputs == _n_inputs(rule, k), "head")
    return [("f", 1)]


def from_record(record: Record) -> Head:
    _, k, rule, link = record.sizes
    ((temperature,),) = record.arrays
    require(len(record.labels) == k + 1, "labels")
    return Head(record.labels[:k], rule, link, temperature, record.labels[k])
