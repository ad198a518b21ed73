"""The `train` command."""

import warnings
from argparse import Namespace
from typing import Any

from tinyml.host import _catalog, _output
from tinyml.host._dataset import Dataset, for_training
from tinyml.host._validation import folds_for, validate
from tinyml.quantization import quantize


def describe_data(data: Dataset) -> str:
    rows = (
        f"{len(data.X):,} windows of {data.n_rows:,} samples"
        if data.window
        else f"{data.n_rows:,} rows"
    )
    return f"{rows}, {data.X.n_features:,} features"


def train(args: Namespace) -> None:
    params, name = _catalog.parse_settings(args.set), args.model and _catalog.model_name(args.model)
    _output.check_output(args.output, args.data)
    role = _catalog.estimator_for(name, params, args.seed)._ROLE if name else None
    data = for_training(args, role)
    if not name:
        name = "svr" if data.regression else "svc"
        data.notes += ["the target looks like a quantity, so the model is svr"] * data.regression
    estimator, data.recipe.model = _catalog.estimator_for(name, params, args.seed), name
    if args.resumable and (args.int8 or not hasattr(estimator, "learn_one")):
        raise ValueError(
            f"--resumable needs a float model that learns online, which this {name} is not"
        )

    def make() -> Any:
        return _catalog.pipeline_for(estimator, args.scale, data)

    with _output.Status() as status, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")

        def watch(task: str) -> Any:
            return lambda step: status.show(f"{task}, step {step}" if step else task)

        model = _catalog.fit(make(), data.X, data.y, watch("fitting on all rows"))
        final = quantize(model, data.X) if args.int8 else model
        splits, how = folds_for(data, args.folds, args.seed)
        outcomes = validate(
            make, data, splits, args.int8, lambda f: watch(f"fold {f + 1} of {len(splits)}")
        )
    data.notes += dict.fromkeys(str(warning.message) for warning in caught)
    n, d = len(data.X), data.X.n_features
    k = 1 if data.regression else len(model.classes_)
    content = _output.model_bytes(final, data.recipe.to_bytes(), args.resumable)
    if getattr(model[-1], "cache_bytes", 0) is None:
        on_board = make()
        on_board[-1].set_params(cache_bytes=4096)  # a board's default
    else:
        on_board = model
    report = {
        "model": name,
        "rows": n,
        "features": data.recipe.features(),
        "notes": data.notes,
        "converged": model.converged_,
        "score": None,
        "file": args.output,
        "file_bytes": len(content),
        "predict_ram_bytes": final.nbytes(),
        "train_ram_bytes": on_board.memory_needed(n, d, k) + data.X.nbytes(),
    }
    lines = [f"Trained {name}{' in 8 bits' * args.int8} on {describe_data(data)}."]
    if splits:
        means = [outcome.mean(data, splits) for outcome in outcomes]
        report |= _output.scores(data, outcomes[-1].predicted)
        report |= {"score": means[-1], "validation": how}
        report["fold_scores"] = [outcomes[-1].score(data, test) for _, test in splits]
        lines.append(f"Cross-validated {_output.metric_name(report)}: {means[-1]:.4f} ({how})")
        if args.int8:
            report |= {"float_score": means[0], "int8_loss": means[0] - means[1]}
            lines.append(
                f"Lost to 8 bits: {100 * (means[0] - means[1]):.2f} points, from {means[0]:.4f}"
            )
        lines.append(_output.details(report))
    elif role == "detector":
        report["outliers"] = final.predict(data.X).count(-1)
        lines.append(
            f"It calls {report['outliers']:,} of them outliers (-1), and the rest normal (1)."
        )
    elif args.folds != 0:
        lines.append("There are too few rows, or groups of each class, to cross-validate.")
    _output.write_file(args.output, content)
    lines.append(f"Saved {args.output}: {len(content):,} bytes.")
    lines.append(
        f"RAM on a board, besides code: {report['predict_ram_bytes']:,} bytes to predict, "
        f"{report['train_ram_bytes']:,} to train on these rows."
    )
    _output.finish(report, lines, args.json)
