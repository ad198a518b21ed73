"""The `tune` command: the best model whose file fits, found within a time limit."""

import io
import math
import multiprocessing
import os
import queue
import signal
import time
import warnings
from argparse import Namespace
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from tinyml.host import _catalog, _output
from tinyml.host._dataset import Dataset, for_model, for_training
from tinyml.host._search import Search
from tinyml.host._train import describe_data
from tinyml.host._use import operations, predictions
from tinyml.host._validation import Splits, folds_for, validate
from tinyml.modelfile import load
from tinyml.quantization import quantize


@dataclass
class Result:
    model: str
    params: dict[str, Any]
    int8: bool
    score: float
    file_bytes: int
    operations: int
    content: bytes = field(repr=False)

    def rank(self) -> tuple[float, int]:
        return -round(self.score, 9), self.file_bytes

    def plain(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "content"}

    def options(self) -> str:
        """What `train` needs in order to make it again."""
        pairs = [
            f"{key}={str(value).strip('(,)').replace(' ', '')}"
            for key, value in self.params.items()
        ]
        return f"{self.model} --set {' '.join(pairs)}" + " --int8" * self.int8


@dataclass
class Trials:
    """What each worker needs in order to try a candidate."""

    data: Dataset
    splits: Splits
    scale: str | None
    seed: int

    def run(self, name: str, params: dict[str, Any], seconds: float) -> list[Result]:
        """Its float and 8-bit forms; or nothing, if it diverges or takes too long."""
        data, deadline = self.data, time.monotonic() + seconds
        estimator, data.recipe.model = _catalog.estimator_for(name, params, self.seed), name

        def make() -> Any:
            return _catalog.pipeline_for(estimator, self.scale, data)

        def watch(_: int) -> None:
            if time.monotonic() > deadline:
                raise TimeoutError

        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                outcomes = validate(make, data, self.splits, True, lambda _: watch)
                model = _catalog.fit(make(), data.X, data.y, watch)
            results = []
            for int8, (outcome, each) in enumerate(zip(outcomes, (model, quantize(model, data.X)))):
                content, work = (
                    _output.model_bytes(each, data.recipe.to_bytes()),
                    operations(each._predictor()),
                )
                score = outcome.mean(data, self.splits)
                results.append(Result(name, params, bool(int8), score, len(content), work, content))
            return results
        except (TimeoutError, ValueError):
            return []


_trials: Trials  # in a worker


def _start_worker(trials: Trials) -> None:
    global _trials
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _trials = trials


def _work(name: str, params: dict[str, Any], seconds: float) -> list[Result]:
    return _trials.run(name, params, seconds)


def front_of(results: list[Result]) -> list[Result]:
    """Those that no other matches on score, size and work at once, smallest first."""
    kept: list[Result] = []
    for result in sorted(results, key=lambda r: (*r.rank(), r.operations)):
        if all(result.file_bytes < r.file_bytes or result.operations < r.operations for r in kept):
            kept.append(result)
    return sorted(kept, key=lambda r: r.file_bytes)


def _explore(trials: Trials, args: Namespace, found: list[Result], status: _output.Status) -> None:
    """Add to `found` until the time or the candidates run out. It waits for a first result."""
    data, limit, running = trials.data, args.max_bytes or math.inf, 0
    search = Search(
        data.regression, min(len(train) for train, _ in trials.splits), data.X.n_features
    )
    done: queue.Queue[Any] = queue.Queue()
    jobs = min(args.jobs, os.cpu_count() or 1)

    def note(candidate: Any, results: Any) -> None:
        done.put((candidate, results))

    with multiprocessing.Pool(jobs, _start_worker, (trials,)) as pool:
        while not found or time.monotonic() < status.start + args.seconds:
            while running < jobs and (candidate := search.next()):
                seconds = max(args.seconds / 3, 1.0) if found or running else math.inf
                pool.apply_async(
                    _work,
                    (*search.settings(candidate), seconds),
                    callback=partial(note, candidate),
                    error_callback=partial(note, None),
                )
                running += 1
            if not running:
                return
            best = max((r.score for r in found if r.file_bytes <= limit), default=None)
            status.show(
                f"{len(found)} models tried" + ("" if best is None else f", best {best:.4f}")
            )
            try:
                candidate, results = done.get(timeout=0.1)
            except queue.Empty:
                continue
            if candidate is None:
                raise results
            running -= 1
            found += results
            front = set(map(id, front_of(found)))
            for result in found:  # only the front can win, so only its files are kept
                result.content = result.content if id(result) in front else b""
            if results:  # being too big costs more the farther it is from fitting
                excess = [max(0.0, math.log2(r.file_bytes / min(limit, 1e18))) for r in results]
                search.report(candidate, max(r.score - 0.05 * e for r, e in zip(results, excess)))


def tune(args: Namespace) -> None:
    for path in filter(None, (args.output, args.plot)):
        _output.check_output(path, args.data, args.test)
    data, found = for_training(args, None), list[Result]()
    splits, how = folds_for(
        data, args.folds or (3 if len(data.X) > 1000 and not data.groups else None), args.seed
    )
    if not splits:
        raise ValueError(
            "there are too few rows or classes to cross-validate, so nothing to tune by"
        )
    trials = Trials(data, splits, args.scale, args.seed)
    if args.test:  # read now, so that a mistake in it costs no search
        stand_in = _catalog.estimator_for(
            "knn-regressor" if data.regression else "knn",
            {"n_neighbors": 1, "algorithm": "brute"},
            0,
        )
        probe = _catalog.pipeline_for(stand_in, "none", data).fit(data.X, data.y)._predictor()
        probe._columns = data.recipe.to_bytes()
        test = for_model(probe, args.test, args, True)
    with _output.Status() as status:
        try:
            _explore(trials, args, found, status)
        except KeyboardInterrupt:
            if not found:
                raise
            data.notes.append("interrupted, so this is the best so far")
    front = front_of(found)
    fitting = [r for r in front if r.file_bytes <= (args.max_bytes or math.inf)]
    if not fitting:
        smallest = f"; the smallest found takes {front[0].file_bytes:,}" if front else ""
        raise ValueError(
            f"no model fits in {args.max_bytes or 0:,} bytes{smallest}"
            if front
            else "no model could be trained on these rows"
        )
    best, metric = min(fitting, key=Result.rank), "R^2" if data.regression else "accuracy"
    report = {**best.plain(), "validation": how, "tried": len(found), "notes": data.notes}
    report |= {"front": [r.plain() for r in front], "optimistic": not args.test}
    rows: list[list[object]] = [["", metric, "bytes", "operations", "--model"]]
    rows += [
        ["*" * (r is best), f"{r.score:.4f}", r.file_bytes, r.operations, r.options()]
        for r in front
    ]
    lines = [f"Tried {len(found)} models on {describe_data(data)} ({how}). No other beats these:"]
    lines += [_output.grid(rows, (0, 4)), f"Saved * as {args.output}: {best.file_bytes:,} bytes."]
    if args.test:
        report["test_score"] = _output.scores(
            test, predictions(load(io.BytesIO(best.content)), test)
        )["score"]
        lines.append(f"Its {metric} on {args.test}: {report['test_score']:.4f}")
    else:
        lines.append(
            f"Its {metric} is optimistic, as the best of many; --test FILE gives a fair one."
        )
    _output.write_file(args.output, best.content)
    if args.plot:
        from tinyml.host._pictures import front_picture

        _output.write_file(
            args.plot, front_picture(found, front, best, metric, args.max_bytes).encode()
        )
    _output.finish(report, lines, args.json)
