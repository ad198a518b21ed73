"""Fitting a pipeline's steps in turn, so that a failure leaves all of them as they were."""

from tinyml.core import INTERPRETER, sequence
from tinyml.matrix import Matrix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Progress


def checked_steps(pipeline: "Data") -> "list[Data]":
    from tinyml._estimators._params import check

    try:
        names, steps = [list(part) for part in zip(*pipeline.steps)]
    except (TypeError, ValueError):
        raise ValueError("steps must be a list of (name, estimator), and not empty")
    for at, (name, step) in enumerate(zip(names, steps)):
        if not isinstance(name, str) or "__" in name or names.count(name) > 1:
            raise ValueError("the step name %r must be a unique string without __" % (name,))
        if not hasattr(step, "_buffers"):
            raise ValueError("the step %r must be one of tinyml's estimators" % name)
        if (step._ROLE != "transformer" and at < len(steps) - 1) or (at and hasattr(step, "push")):
            raise ValueError("the step %r is out of place: window, transforms, learner" % name)
        check(step)
    return steps


def _snapshot(steps: "list[Data]") -> "list[Data]":
    return [(step, step._fitted, step._live, step._seen, step._adapts) for step in steps]


def _roll_back(snapshot: "list[Data]") -> None:
    for step, fitted, live, seen, adapts in snapshot:
        step._fitted, step._live, step._seen, step._adapts = fitted, live, seen, adapts
        if fitted:
            step.n_features_in_ = fitted.n_features_in_
            step._publish()


def _checked_input(final: "Data", X: "Data", y: "Data", whole: bool) -> "Data":
    """X as a Matrix. y is checked now, before a scaler that works in place has changed X."""
    from tinyml._estimators import _inputs

    X = _inputs.as_matrix(X)
    if final._ROLE == "regressor":
        _inputs.target_matrix(y, X.n_rows)
    elif final._ROLE == "classifier" and whole:
        from tinyml.core.classes import encode

        encode(y, X.n_rows)
    return X


def fit(
    pipeline: "Data", X: "Data", y: "Data", progress: "Progress", partly: "Data" = None
) -> None:
    """`partly`, for `partial_fit`, holds its `classes`."""
    steps = checked_steps(pipeline)
    if hasattr(steps[0], "push"):
        X, y = steps.pop(0).fit()._fitted._window.cut(X, y)[:2]
    if not steps:
        return
    final, ours = steps.pop(), not isinstance(X, Matrix)
    if steps:
        X = _checked_input(final, X, y, not partly)
    before = _snapshot(steps)
    try:
        for step in steps:
            if not (partly and step._fitted):
                step.fit(X, None, progress and (lambda _: progress(0) and None))
                step._adapts = False
            copy = step.copy
            step.copy = copy and not (ours and hasattr(step, "with_mean"))  # spare a copy's copy
            try:
                X = step.transform(X)
            finally:
                step.copy = copy
            ours = ours or copy
        if partly:
            final.partial_fit(X, y, partly[0])
        else:
            final.fit(X, y, progress)
    except BaseException:
        _roll_back(before)
        raise
    _publish(pipeline)


def learn_along(pipeline: "Data", steps: "list[Data]", row: "Data", y: "Data") -> None:
    checked_steps(pipeline)
    final = steps.pop()
    if hasattr(final, "kneighbors"):
        raise RuntimeError("fit the transforms first: stored rows cannot follow a changing scale")
    before = _snapshot(steps)
    try:
        for step in steps:
            if step._adapts or not step._fitted:
                step._adapts = hasattr(step, "partial_fit")
                (step.partial_fit if step._adapts else step.fit)([sequence(row, "row 0")[0]])
            row = step.transform_one(row)
        final.learn_one(row, y)
    except BaseException:
        _roll_back(before)
        raise
    _publish(pipeline)


def _publish(pipeline: "Data") -> None:
    if INTERPRETER == "monty":  # which never calls __getattr__
        for name in ("classes_", "converged_"):
            setattr(pipeline, name, getattr(pipeline.steps[-1][1], name, None))
        pipeline.named_steps = dict(pipeline.steps)
        pipeline.n_features_in_ = pipeline._predictor().n_features_in_


def assign(pipeline: "Data", params: "dict[str, Data]") -> None:
    if list(params) == ["steps"]:
        pipeline.steps = params["steps"]
        return
    steps = [(name, params.get(name, step)) for name, step in params.get("steps", pipeline.steps)]
    named, nested = dict(steps), []
    for key, value in params.items():
        name, _, rest = key.partition("__")
        if key != "steps" and (
            name not in named or (rest and rest not in named[name].get_params())
        ):
            raise ValueError(
                "the pipeline has no parameter %r; its steps are %s"
                % (key, ", ".join(sorted(named)))
            )
        if rest:
            nested.append((named[name], {rest: value}))
    if len(nested) < len(params):
        pipeline.steps = steps
    for step, setting in nested:
        step.set_params(**setting)
