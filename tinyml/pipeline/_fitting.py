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
        self.roll_back = self._roll_back  # bound now, since the heap may be full by then

    def __enter__(self) -> None:
        pass

    def __exit__(self, error: object, *_: object) -> None:
        if error:
            commit(self.roll_back, 0)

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
    first, final, given = steps[0], steps[-1], X
    keeps_names = partly and (final if first._ROLE == WINDOW else first)._state is not None
    if keeps_names:
        first._predictor()._check_names(X)
    if first._ROLE == WINDOW:
        window = first._fitted().stage(Stream)
        window.reset()
        X, labels, _ = recordings.cut(window, X, y, final._ROLE == CLASSIFIER)
        y = None if y is None else labels

    def watchdog(_: int) -> None:
        if progress:
            progress(0)

    transforms = [step for step in steps[:-1] if isinstance(step, Transformer)]
    with Undo(steps):
        if transforms:
            rows = as_matrix(X)
            # y is checked now, before a scaler that works in place has changed X.
            if final._ROLE == REGRESSOR:
                as_targets(y, rows.n_rows)
            elif final._ROLE == CLASSIFIER and not partly:
                encode(y, rows.n_rows)
            for step in transforms:
                if not (partly and step._state):
                    step.fit(rows, None, watchdog)
                rows = step._transform_matrix(rows, rows is not X or not step.copy)
            X = rows
        finish(X, y)
        if not keeps_names:
            first._predictor()._names = ()
            first._predictor()._take_names(given)


def learn_along(steps: "list[Estimator]", final: "OnlineLearner", row: object, y: "Label") -> None:
    """Teach one row to the transforms that were never fitted, and then to the final estimator."""
    if hasattr(final, "kneighbors"):
        raise RuntimeError("fit the transforms first: stored rows cannot follow a changing scale")
    given, starts = row, steps[0]._state is None
    if not starts:
        steps[0]._predictor()._check_names(row)
    names = () if starts else steps[0]._predictor()._names
    with Undo(steps):
        for step in steps:
            if isinstance(step, Transformer):
                if step._state is None or step._state.adapts:
                    step._learn_along(sequence(row, "row 0")[0])
                row = step._predictor()._features(row, 0)
        final.learn_one(row, y)
        steps[0]._predictor()._names = names
        if starts:
            steps[0]._predictor()._take_names(given)
