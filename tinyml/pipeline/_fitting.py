"""Fitting a pipeline's steps in turn, so that a failure leaves all of them as they were."""

from tinyml.core.checks import sequence
from tinyml.core.delay import delayed
from tinyml.core.labels import encode
from tinyml.core.progress import Progress, commit
from tinyml.matrix import Matrix
from tinyml.base.estimator import CLASSIFIER, REGRESSOR, WINDOW
from tinyml.base.inputs import as_matrix, as_targets, would_lose_digits
from tinyml.base.transformer import Transformer
from tinyml.pipeline._joining import are_stages, check_storable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tinyml.core.hints import Callback, Column, Label, Table
    from tinyml.models import recordings
    from tinyml.solvers.augmentation import restraint
    from tinyml.base import own_step
    from tinyml.base.estimator import Estimator
    from tinyml.base.families.streams import StreamFeatures
    from tinyml.base.online import OnlineLearner
    from tinyml.pipeline import _chain
else:
    recordings = delayed("tinyml.models.recordings")
    restraint = delayed("tinyml.solvers.augmentation.restraint")
    own_step = delayed("tinyml.base.own_step")
    _chain = delayed("tinyml.pipeline._chain")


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
    source: "StreamFeatures | None",
    X: "Table",
    y: "Column | None",
    progress: "Callback | None",
    partly: bool,
    finish: "Callable[..., object]",
) -> None:
    """Fit the transforms, or `partly` those not yet fitted. `finish` takes their result.

    `source` is the first step, if that takes raw samples.

    Numeric stages hand on a Matrix, which saves a board its RAM. Other steps hand on whatever
    their `transform` gives. A failure restores tinyml's steps, but not a user's own.
    """
    first, final, given = steps[0], steps[-1], X
    transforms = [step for step in steps[:-1] if step._ROLE != WINDOW]
    in_matrices = are_stages(steps)
    keeps_names = partly and (final if first._ROLE == WINDOW else first)._state is not None
    if keeps_names:
        first._predictor()._check_names(X)

    def watchdog(_: int) -> None:
        if progress:
            progress(0)

    with Undo(steps):
        if source:
            X, labels = _cut_and_fit(source, X, y, final, partly, watchdog)
            y = None if y is None else labels
        rows = _checked_matrix(X, y, final, partly) if in_matrices and transforms else X
        if rows is not X and _needs_all_digits(transforms[0], X, partly):
            rows = X
        for step in transforms:
            if not in_matrices and isinstance(step, own_step.OwnStep):
                is_fitted = partly and final._state  # which a user's own step cannot tell
                if not is_fitted:
                    rows = _chain.dense(step.fit_transform(rows, y))
                    continue
            elif not (partly and step._state):
                step.fit(rows, y, watchdog)
            elif in_matrices:
                for row in rows:
                    check_storable(step, final, row)
            if in_matrices and isinstance(step, Transformer) and isinstance(rows, Matrix):
                rows = step._transform_matrix(rows, rows is not X or not step.copy)
            else:
                rows = _chain.through([step], rows)
        if final._ROLE != WINDOW:  # which has had its fit
            finish(rows, y)
        if first._IS_NUMERIC and not keeps_names:  # it may have seen X only as a Matrix
            first._predictor().column_names = ()
            first._predictor()._take_names(given)


def _checked_matrix(X: "Table", y: "Column | None", final: "Estimator", partly: bool) -> Matrix:
    """X as numbers. y is checked too, before a scaler that works in place has changed X."""
    rows = as_matrix(X)
    if final._ROLE == REGRESSOR:
        as_targets(y, rows.n_rows)
    elif final._ROLE == CLASSIFIER and not partly:
        encode(y, rows.n_rows)
    return rows


def _needs_all_digits(step: "Estimator", X: "Table", partly: bool) -> bool:
    """Whether the first transform takes an origin off X, which must not be rounded before that."""
    return bool(step._state.origin) if partly and step._state else would_lose_digits(X)


def _cut_and_fit(
    first: "StreamFeatures",
    X: "Table",
    y: "Column | None",
    final: "Estimator",
    partly: bool,
    progress: "Callback",
) -> "tuple[Table, list[Label]]":
    """The features and labels of X's windows or events, once the first step is fitted on them.

    After them come those of any altered copies.
    """
    labelled = final._ROLE == CLASSIFIER
    if not first._learns() or (partly and first._state):
        stream = first._fitted().predictor.required_stream()
        stream.reset()
        rows, labels, _ = recordings.cut(stream, X, y, labelled)
        return rows, labels
    examples, monitor = first._examples(X, y, labelled), Progress(progress)
    first._state = first._learned(examples, range(len(examples.ends)), monitor)
    first._publish()
    originals = first._rows(first._state, examples, monitor)
    n_copies = first._n_copies(final, originals.n_rows)
    if not (n_copies and examples.y):
        return originals, examples.y
    copies = first._copy_rows(first._stream(), examples, range(originals.n_rows), n_copies, monitor)
    return restraint.with_copies(originals, examples.y, copies)


def learn_along(steps: "list[Estimator]", final: "OnlineLearner", row: object, y: "Label") -> None:
    """Teach one row to the transforms that were never fitted, and then to the final estimator."""
    if hasattr(final, "kneighbors"):
        raise RuntimeError("fit the transforms first: stored rows cannot follow a changing scale")
    given, starts = row, steps[0]._state is None
    if not starts:
        steps[0]._predictor()._check_names(row)
    names = () if starts else steps[0]._predictor().column_names
    with Undo(steps):
        for step in steps:
            if isinstance(step, Transformer):
                if step._state is None or step._state.adapts:
                    step._learn_along(sequence(row, "row 0")[0])
                row = step._predictor().features_of(row, 0)
        final.learn_one(row, y)
        steps[0]._predictor().column_names = names
        if starts:
            steps[0]._predictor()._take_names(given)
