"""Private: one textbook algorithm a file, on buffers, with no labels and no I/O."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Progress

MAX_STEPS = 1000000  # a step count stops here, so that a learning rate never dwindles to nothing


class Job:
    """One fit: its checked input, its progress and its outcome.

    Solvers call `tick` after each piece of work, and set `cause` when a budget runs out.
    """

    X: "Data"  # a Matrix, or a list of objects
    y: "Data"  # each row's class number, or a Matrix of targets
    shape: "tuple[int, int, int]"  # the numbers of rows, of columns, and of classes or targets
    classes: "Data"
    weights: "list[float]"  # one for each class
    kernel: "Data"
    rows: "Data"  # X, as the operations on a kernel's rows need it
    support: "Data"
    stages: "Data"
    seen = 0  # the steps from which learning online would go on

    def __init__(self, progress: "Progress" = None) -> None:
        self.progress = progress
        self.ticks = 0
        self.stopped = False
        self.cause = self.diverged = ""

    def tick(self) -> bool:
        """Call the user's function. True, from then on, once it has asked to stop."""
        if self.progress is not None and not self.stopped:
            self.ticks += 1
            self.stopped = bool(self.progress(self.ticks))
        return self.stopped

    def settled(self, weights: "Data") -> "Data":
        """A working buffer as a model's array, unless the solver has diverged."""
        from tinyml.ops.vectors import keep

        weights = keep(weights)
        total = sum(weights)
        if total - total != 0:
            raise OverflowError("a weight overflowed; scale the data")
        return weights
