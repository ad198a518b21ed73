"""The stages through which a row passes: a stream's window, transforms, a model and its head.

A kind of stage that can be saved has a module with three things, and a line in kinds.py:

    a subclass           its named fields, `record`, `check` and `nbytes`
    layout(sizes)        the typecode and length of each array, once the sizes pass their checks
    from_record(record)  the stage that a record describes

docs/spec/format.md gives each kind's sizes and arrays, and docs/spec/ what it computes.
"""

from tinyml.core.buffers import FLOAT_MAX

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import MutableSequence, Sequence
    from typing import Any

    from tinyml.core.hints import Label, Values
    from tinyml.signal.series import Series

MAX_WIDTH = 65535  # of any stage's inputs or outputs
LISTENING = 14  # the kind of stream that needs a predictor of its own


def require(holds: object, what: str) -> None:
    """Refuse a model that a file or a dict describes, unless this holds."""
    if not holds:
        raise ValueError("invalid model: bad " + what)


def finite(score: float) -> float:
    """Refuse NaN, and what would overflow on a board, even where this platform could hold it."""
    if not abs(score) <= FLOAT_MAX:
        raise ValueError("a score overflowed: the row is too far out")
    return score


class Record:
    """A stage as a file holds it. Its sizes start with the numbers of inputs and of outputs.

    While a model is still learning, its arrays may be longer than its sizes say.
    """

    def __init__(
        self, kind: int, sizes: "list[int]", arrays: "Sequence[MutableSequence[Any]]"
    ) -> None:
        self.kind = kind
        self.sizes = sizes
        self.arrays = arrays
        self.labels: list[Label] = []  # a head's classes, and then its label for "unknown"


class Stage:
    kind = 0  # its number in kinds.py, if a file can hold it
    n_inputs: int  # 0 for a model over strings, graphs or other objects
    n_outputs: int
    takes_cells = False  # whether its rows are a table's, with text and gaps

    def record(self) -> Record:
        raise ValueError(
            "cannot save a model over objects, or with a callable or precomputed kernel or "
            "metric: a file holds numbers, never code"
        )

    def check(self) -> None:
        """Raise ValueError unless its numbers, which are known to be finite, make sense."""

    def prepare(self) -> None:
        """Once it has passed `check`, build what it needs and no file holds."""

    def nbytes(self) -> int:
        """The bytes of the buffers that a board holds for it."""
        return 0


class Stream(Stage):
    """Takes raw samples one at a time, and now and then gives a row of features."""

    length: int  # the most samples that a row is made from
    step = 0  # the samples from one row to the next, if that is fixed
    takes_recordings = False  # whether each row of an X is a whole recording, and not one sample
    latest: "Values | None" = None  # the last row that it gave
    latest_is_known = True  # whether that came from samples that are like its examples
    unknown_rows: "Sequence[int]" = ()  # the places of those that did not, in the last block's rows

    def gather(self, sample: object) -> bool:
        """Take a plain sample that completes nothing. Any other is left for `push`."""
        return False

    def push(self, sample: object, number: int = 0) -> "list[float] | None":
        """Take sample `number`. Returns a row if that completes one."""
        raise NotImplementedError

    def push_block(self, block: object) -> "Sequence[Values]":
        """Take many samples, or none if one is bad. Returns the rows that they complete."""
        raise NotImplementedError

    def is_row(self, given: object) -> bool:
        """Whether it is a row of features, and not a sample. If both are as wide, it is not."""
        raise NotImplementedError

    def summarise(self, series: "Series") -> "list[float]":
        """The row for these samples."""
        raise NotImplementedError

    def knows(self, series: "Series") -> bool:
        """Whether these samples are like its examples."""
        return True

    def teach(self, series: "Series | None") -> None:
        """Count these samples among its examples; or for None, those of the latest row."""

    def reset(self) -> None:
        """Forget the samples so far."""
        raise NotImplementedError

    def fresh(self) -> "Stream":
        """A copy that has seen no samples."""
        raise NotImplementedError


class Transform(Stage):
    """Makes a row from a row."""

    typecode = "f"  # of the rows that it makes
    takes_all_digits = False  # whether a user's row must reach it before it is rounded
    checks_rows = False  # whether it has `checked`
    n_targets = 0  # the outputs of the model that `with_targets` changes

    def apply(self, row: "Values") -> "Values":
        raise NotImplementedError

    def checked(self, row: object, number: int) -> "Values":
        """`apply` for row `number` as a user gave it, which is checked on the way."""
        raise NotImplementedError

    def check_rounded_rows(self) -> None:
        """ValueError if rows that are 32-bit floats already have lost digits that it needs."""

    def with_targets(self, outputs: "list[float]") -> "list[float]":
        """A regressor's answers, from its model's outputs."""
        return outputs


class Model(Stage):
    """Makes outputs from a row, in two steps, so that a vote can skip some of them."""

    integer = False  # whether it takes bytes and works in integers
    in_bytes = False  # whether the rows that it learned from were bytes
    unit = 1.0  # the real value of an output of 1

    def apply(self, row: "Any") -> "Values":
        """The work that all outputs share. Each kind says what its rows are."""
        raise NotImplementedError

    def output(self, shared: "Values", m: int) -> float:
        """Output m, from the result of `apply`."""
        return shared[m]
