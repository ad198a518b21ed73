"""Fitting a pipeline's steps in turn, so that a failure leaves all of them as they were."""

from tinyml.core.checks import sequence
from tinyml.core.delay import delayed
from tinyml.core.labels import encode
from tinyml.core.progress import commit
from tinyml.models.stage import Stream
from tinyml.base.estimator import CLASSIFIER, REGRESSOR, WINDOW
from tinyml.base.inputs import as_matrix, as_targets
from tinyml.base.transformer import Transformer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tinyml.core.hints import Callback, Column, Label, Table
    from tinyml.models import recordings
    from tinyml.base.estimator import Estimator
    from tinyml.base.online import OnlineLearner
else:
    recordings = delayed("tinyml.models.recordings")


class Undo:
    """Surrounds work on the steps. If that fails, each gets its State back, unless it diverged."""

    def __init__(self, steps: "list[Estimator]") -> None:
        self.before = [(step, step._state) for step in steps]

    def __enter__(self) -> None:
        pass

    def __exit__(self, error: object, *_: object) -> None:
        if error:
            commit(self._roll_back)

    def _roll_back(self) -> None:
        for step, state in self.before:
            if step._state is not None:
                step._state = state
                step._publish()


def fit(
    steps: "list[Estimator]",
    X: "Table",
    y: "Column | None",
    progress: "Callback | None",
    partly: bool,
    finish: "Callable[..., object]",
) -> None:
    """Fit the transforms, or `partly` those not yet fitted. `finish` takes their result."""
    first, final = steps[0], steps[-1]
    if first._ROLE == WINDOW:
        window = first._fitted().stage(Stream)
        window.reset()
        X, labels, _ = recordings.cut(window, X, y, final._ROLE == CLASSIFIER)
        y = None if y is None else labels
    transforms = [step for step in steps[:-1] if isinstance(step, Transformer)]
    if not transforms:
        finish(X, y)
        return
    rows = as_matrix(X)
    # y is checked now, before a scaler that works in place has changed X.
    if final._ROLE == REGRESSOR:
        as_targets(y, rows.n_rows)
    elif final._ROLE == CLASSIFIER and not partly:
        encode(y, rows.n_rows)

    def watchdog(_: int) -> None:
        if progress:
            progress(0)

    with Undo(steps):
        for step in transforms:
            if not (partly and step._state):
                step.fit(rows, None, watchdog)
            rows = step._transform_matrix(rows, rows is not X or not step.copy)
        finish(rows, y)


def learn_along(steps: "list[Estimator]", final: "OnlineLearner", row: object, y: "Label") -> None:
    """Teach one row to the transforms that were never fitted, and then to the final estimator."""
    if hasattr(final, "kneighbors"):
        raise RuntimeError("fit the transforms first: stored rows cannot follow a changing scale")
    with Undo(steps):
        for step in steps:
            if isinstance(step, Transformer):
                if step._state is None or step._state.adapts:
                    step._learn_along(sequence(row, "row 0")[0])
                row = step._predictor()._features(row, 0)
        final.learn_one(row, y)
