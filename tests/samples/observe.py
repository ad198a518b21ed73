"""What a user can see of tinyml, as values that JSON can hold.

`record.py` looks at a release through these functions, and `test_promises.py` looks at today's
code through the same ones. They use public names only, and import tinyml only when called.
"""

import argparse
import contextlib
import inspect
import io
import json
import warnings
from array import array
from importlib import import_module
from unittest import mock

CONTAINER_METHODS = ("__getitem__", "__setitem__", "__len__", "__iter__")
ROW_METHODS = ("predict_one", "transform_one", "quantize_row")
TABLE_METHODS = (
    "predict",
    "decision_function",
    "predict_proba",
    "transform",
    "inverse_transform",
    "kneighbors",
    "radius_neighbors",
    "predict_log_proba",
    "score_samples",
)
PLAIN_METHODS = ("nbytes", "get_feature_names_out")
STREAM_QUESTIONS = ("stream", "stream of integers")
QUESTIONS = (
    *TABLE_METHODS,
    *ROW_METHODS,
    *PLAIN_METHODS,
    *STREAM_QUESTIONS,
    "predict_quantized",
    "push",
    "worst_feature",
)
TRIAL_WORDS = ("0", "1", "2", "0.5", "1000000", "text")


class Frame(list):
    """Rows with named columns, which tinyml takes as it does a DataFrame."""

    columns = ("length", "width", "größe")


def evaluate(expression, modules, **variables):
    """The value of a Python expression over the public names of these modules."""
    variables |= {"teach": teach, "saved": saved, "BytesIO": io.BytesIO, "Frame": Frame}
    for module, names in modules.items():
        for name in names:
            if name in expression:
                variables[name] = getattr(import_module(module), name)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*did not converge")  # the fits are short on purpose
        return eval(expression, variables)


def plain(value):
    """The value as lists, dicts and scalars, with floats to seven digits."""
    kind = type(value).__name__
    if isinstance(value, float):
        return float(f"{value:.7g}")
    if value is None or isinstance(value, (int, str)):
        return value
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, array):
        return {"array " + value.typecode: plain(value.tolist())}
    if hasattr(value, "tolist"):
        return {kind: plain(value.tolist())}
    if hasattr(value, "get_params"):
        return kind
    if isinstance(value, slice):
        return repr(value)
    if callable(value):
        return "a function"
    raise TypeError(f"cannot record a {kind}")


# Functions, classes and methods


def parameters(function):
    """The positional parameters in order, the keyword-only ones, and the defaults' reprs."""
    found = {"positional": [], "keyword": [], "defaults": {}, "stars": []}
    for name, parameter in inspect.signature(function).parameters.items():
        if name.startswith("_"):
            continue
        if parameter.kind is parameter.VAR_POSITIONAL:
            found["stars"].append("*")
        elif parameter.kind is parameter.VAR_KEYWORD:
            found["stars"].append("**")
        elif parameter.kind is parameter.KEYWORD_ONLY:
            found["keyword"].append(name)
        elif parameter.kind is parameter.POSITIONAL_ONLY:
            found["positional"].append(name + "/")
        else:
            found["positional"].append(name)
        if parameter.default is not parameter.empty:
            found["defaults"][name] = repr(parameter.default)

    if inspect.isclass(function) and "**" in found["stars"]:
        found["stars"].remove("**")  # it stands for the other parameters that get_params shows
        for name, default in function().get_params().items():
            if name not in found["defaults"]:
                found["keyword"].append(name)
                found["defaults"][name] = repr(default)
    return found


def ask(model, question, data):
    """The model's answer to one of QUESTIONS about the data's rows, or about its stream."""
    rows = data["rows"]
    if question in STREAM_QUESTIONS:
        return plain(listen(model, question, data.get("stream", rows)))
    if question == "worst_feature":
        return plain(import_module("tinyml.anomaly").worst_feature(model, rows))
    method = getattr(model, question)
    if question in PLAIN_METHODS:
        answers = method()
    elif question == "push":
        model.reset()
        answers = [method(sample) for sample in rows]
        model.reset()
    elif question == "predict_quantized":
        answers = [method(model.quantize_row(row)) for row in rows]
    elif question in ROW_METHODS:
        answers = method(rows[0])
    else:
        answers = method(rows)
    return plain(answers)


def listen(model, question, stream):
    """A sensor's model's answers to a stream, and the features of its last window or event."""
    model.reset()
    answers = model.push_block(stream)
    if question == "stream of integers":
        model.reset()
        answers = model.push_block(array("h", [round(x) for sample in stream for x in sample]))
    heard = {"push_block": answers, "latest_features": model.latest_features()}
    model.reset()
    return heard


def look(model, recorded, data):
    """Today's values for the attributes and answers that were recorded of a model."""
    # The answers come first, since `kneighbors` sets `n_ranked_`.
    answers = {question: ask(model, question, data) for question in recorded["answers"]}
    attributes = {name: plain(getattr(model, name)) for name in recorded["attributes"]}
    return {"attributes": attributes, "answers": answers}


def settings(estimator):
    """The reprs of an estimator's parameters, or of those of a pipeline's steps."""
    return {
        name: repr(value)
        for name, value in estimator.get_params().items()
        if name != "steps" and not hasattr(value, "get_params")
    }


# Files and learning


def saved(model, resumable=False):
    stream = io.BytesIO()
    import_module("tinyml.modelfile").save(model, stream, resumable=resumable)
    return stream.getvalue()


def teach(learner, X, y):
    """Give it the rows one by one, and return it. A scaler takes no y."""
    for i, row in enumerate(X):
        if y is None:
            learner.learn_one(row)
        else:
            learner.learn_one(row, y[i])
    return learner


def learn_further(learner, data):
    """The run that follows a resume: more rows, a class forgotten halfway, and the other rows."""
    X, y = data["further_X"], data["further_y"]
    half = len(X) // 2
    teach(learner, X[:half], y and y[:half])
    if "forget" in data:
        learner.forget(data["forget"])
    teach(learner, X[half:], y and y[half:])


# The command line


def predict(model, table, flags=()):
    """What `tinyml predict` prints for the files at these two paths."""
    text = run(["predict", str(model), str(table), *flags])
    return text.replace(str(table), table.name)  # a folder's files are listed by their paths


def run(words):
    """What a command prints, parsed if it is JSON. It has to succeed."""
    output = io.StringIO()
    with contextlib.redirect_stdout(output):
        status = import_module("tinyml.host.cli").main(words)
    assert status == 0, f"tinyml {' '.join(words)} gave the status {status}"
    if "--json" in words:
        return plain(json.loads(output.getvalue()))
    return output.getvalue()


class ParserFound(Exception):
    """Carries the parser out of `main`, before any command runs."""


def commands():
    """The arguments of `tinyml` itself, and of each of its commands."""

    def intercept(parser, *args, **kwargs):
        raise ParserFound(parser)

    try:
        with mock.patch.object(argparse.ArgumentParser, "parse_known_args", intercept):
            import_module("tinyml.host.cli").main(["--help"])
    except ParserFound as found:
        return arguments_by_command(found.args[0])
    raise AssertionError("main did not use argparse")


def arguments_by_command(top):
    found = {"tinyml": arguments(top)}
    for action in top._actions:  # argparse has no public way to list them
        if action.nargs == argparse.PARSER:
            for name, parser in action.choices.items():
                found[name] = arguments(parser)
    return found


def arguments(parser):
    """Each spelling of each flag, and each positional argument by its number."""
    found, position = {}, 0
    for action in parser._actions:
        if action.nargs == argparse.PARSER:
            continue
        names = action.option_strings
        if not names:
            position += 1
            names = [f"argument {position}"]
        for name in names:
            found[name] = argument(action)
    return found


def argument(action):
    found = {"nargs": action.nargs, "required": action.required}
    if action.nargs == 0:
        found["default"] = action.default is True  # a switch: what it stores is the code's affair
        return found
    found["default"] = action.default
    found["repeats"] = isinstance(action, argparse._AppendAction)
    found["choices"] = action.choices and list(action.choices)
    found["takes"] = [word for word in TRIAL_WORDS if converts(action, word)]
    if not action.option_strings:
        found["metavar"] = action.metavar
    return found


def converts(action, word):
    try:
        (action.type or str)(word)
    except (ValueError, argparse.ArgumentTypeError):
        return False
    return True
