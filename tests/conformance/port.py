"""The Python package as a port, on any interpreter that has standard input.

python -m tinyml conform tests/conformance/v1 -- micropython tests/conformance/port.py
"""

import gc
import io
import struct
import sys
from array import array
from binascii import hexlify, unhexlify

sys.path.append(globals().get("__file__", "").rpartition("port.py")[0] + "../..")


class Silence:
    """Stands in for `warnings`. Without that module a warning is printed, among the replies."""

    def warn(self, *_):
        pass


sys.modules["warnings"] = Silence()

from tinyml.core import buffers

# The package collects garbage often, for a board's sake. On a large heap that takes half the time.
if hasattr(gc, "threshold"):
    gc.threshold(1 << 20)
    buffers.tidy = lambda: None

from tinyml.core import activations, distances
from tinyml.core.buffers import packed, zeros
from tinyml.core.generator import Generator
from tinyml.core.kernels import Kernel
from tinyml.ops.twins import rows_of
from tinyml.signal.integer_bands import IntegerBands
from tinyml.models.recordings import unknown_in
from tinyml.solvers.network.backprop import Backprop
from tinyml import metrics, model_selection, structured
from tinyml.anomaly import worst_feature
from tinyml.modelfile import load, save
from tinyml.modelfile._format import crc32
from tinyml.pipeline import make_pipeline
from tinyml.quantization import quantize

MODULES = (
    "cluster decomposition naive_bayes "
    "svm linear_model kernel_ridge neural_network neighbors tree ensemble preprocessing anomaly"
)
PROFILES = "core file predict 8-bit online batch".split()
PROFILES += "signals integer-signals models-2 tables integer-training batch-2".split()
PROFILES += "signals-3 listening-3 models-3 batch-3 lessons-3".split()
OPS = {}
CLASSES = {}  # kept, since each look-up has MicroPython measure its whole heap


def words_of(line):
    """One at a time, since all those of a long request would fill MicroPython's heap."""
    data, start = line.strip().encode() + b" ", 0
    while start < len(data):
        end = data.find(b" ", start)
        if end > start:
            yield str(data[start:end], "utf-8")
        start = end + 1


def read(word, words):
    """The value that starts with this word."""
    tag, rest = word[0], word[1:]
    if tag == "[":
        return [read(next(words), words) for _ in range(int(rest))]
    if tag == "s":
        first, parts = rest.split("%")[0], rest.split("%")[1:]
        raw = b"".join([first.encode()] + [unhexlify(p[:2]) + p[2:].encode() for p in parts])
        return str(raw, "utf-8")
    if tag == "r":
        return struct.unpack(">d", unhexlify(rest))[0]
    return int(rest) if tag == "i" else unhexlify(rest) if tag == "b" else None


def spell(value):
    if value is None or isinstance(value, int):
        return "n" if value is None else "i%d" % value
    if isinstance(value, float):
        return "r" + hexlify(struct.pack(">d", value)).decode()
    if isinstance(value, str):
        return "s" + "".join(["%%%02x" % byte for byte in value.encode()])
    if isinstance(value, bytes):
        return "b" + hexlify(value).decode()
    items = [spell(item) for item in value]
    return " ".join(["[%d" % len(items)] + items)


def op(function):
    OPS[function.__name__.rstrip("_")] = function


def with_flags(settings, defaults):
    """A flag comes as 0 or 1. It is known by its default, but for `dual`, which may be "auto"."""
    for key, value in settings.items():
        if (isinstance(defaults.get(key), bool) or key == "dual") and value in (0, 1):
            settings[key] = bool(value)
    return settings


def class_named(name):
    for module in MODULES.split():
        module = __import__("tinyml." + module, None, None, ("__all__",))
        if name in module.__all__:
            return getattr(module, name)


def estimator(name, params):
    make = CLASSES[name] = CLASSES.get(name) or class_named(name)
    settings = with_flags(dict(params), make().get_params())
    if isinstance(settings.get("class_weight"), list):
        settings["class_weight"] = dict(settings["class_weight"])
    return make(**settings)


def opened(data):
    try:
        return load(io.BytesIO(data))
    except ValueError:
        raise ValueError("bad file")


def said(model, rows):
    fitted = model._predictor()
    return fitted.predict(rows), fitted.for_each_row(rows, fitted.outputs_of)


@op
def hello():
    precision = "single" if activations.logistic(1e-9) == 0.5 else "double"
    return [[name, precision] for name in PROFILES]


@op
def draws(seed, count):
    chance = Generator(seed)
    return [chance.draw() for _ in range(count)]


@op
def below(seed, bound, count):
    chance = Generator(seed)
    return [chance.below(bound) for _ in range(count)]


@op
def shuffle(seed, count):
    items = list(range(count))
    Generator(seed).shuffle(items, count)
    return items


@op
def distance(metric, p, x, z):
    return distances.distance(metric, p, x, z, 0)


@op
def kernel(kind, gamma, coef0, degree, x, z):
    rows = rows_of(packed("d", z), len(z), 1)
    return rows.kernel_values(Kernel(kind, gamma, coef0, degree), tuple(x), [0.0])[0]


@op
def objects(name, a, b, depth):
    return getattr(structured, name)(*([a, b] if depth is None else [a, b, depth]))


@op
def activation(kind, values):
    if kind is None:
        return activations.softmax(values)
    activations.activate(kind, values, len(values))
    return values


@op
def score(name, true, predicted):
    if name.startswith("f1_"):
        return metrics.f1_score(true, predicted, average=name[3:])
    return getattr(metrics, name)(true, predicted)


@op
def folds(name, count, labels):
    return [test for _, test in getattr(model_selection, name)(count).split(labels, labels)]


@op
def crc(data):
    return crc32(data, 0)


@op
def open_(data):
    stream = io.BytesIO(data)
    try:
        model = load(stream)
    except ValueError:
        raise ValueError("bad file")
    if stream.read(1):  # in a stream more may follow, but this is a whole file
        raise ValueError("bad file")
    return (
        model.n_features_in_,
        model.classes_ if model.head else [],
        model.head and model.head.unknown,
    )


def written(model):
    stream = io.BytesIO()
    save(model, stream)
    return stream.getvalue()


@op
def rewrite(data):
    return written(opened(data))


def stream_of_reals(data):
    """A board would take a list of integers as 16-bit samples, which have rules of their own."""
    stream = opened(data).required_stream()
    stream.samples.takes_lists = False
    return stream


@op
def stream(data, samples):
    window = stream_of_reals(data)
    return [window.push(sample) for sample in samples]


@op
def summarise(data, samples):
    return opened(data).transform([samples])[0]


@op
def known(data, samples):
    return int(not unknown_in(opened(data).required_stream(), [samples]))


@op
def heard(data, samples):
    events = stream_of_reals(data)
    return [events.push(sample) and int(events.latest_is_known) for sample in samples]


@op
def listen(data, samples):
    listener = opened(data)
    return [listener.push(sample) for sample in samples]


@op
def stream16(data, raw):
    window, values = opened(data).required_stream(), array("h", raw)
    d = window.n_inputs
    return [window.push(values[at : at + d]) for at in range(0, len(values), d)]


@op
def summarise16(data, raw):
    return opened(data).transform([array("h", raw)])[0]


@op
def sines(size):
    return IntegerBands(size, size, packed("H", [1, 2])).sines


@op
def bands16(size, edges, raw):
    frame = array("h", raw)
    bands = IntegerBands(size, len(frame), packed("H", edges))
    bands.begin(len(frame), min(frame), max(frame) - min(frame))
    return bands.measure(frame, 0)


OPS["transform"] = OPS["levels"] = lambda data, rows: opened(data).transform(rows)
OPS["outputs"] = lambda data, rows: said(opened(data), rows)[1]
OPS["label"] = lambda data, rows: opened(data).predict(rows)
OPS["proba"] = lambda data, rows: opened(data).predict_proba(rows)
OPS["fault"] = lambda data, rows: worst_feature(opened(data), rows)


@op
def sums(data, rows):
    fitted, found = opened(data), []
    for row in rows:
        label, model = fitted.predict_quantized(packed("b", row)), fitted.model
        state = model.apply(packed("b", row))
        found.append(
            [
                [model.output(state, m) for m in range(model.n_outputs)],
                label if fitted.head else None,
            ]
        )
    return found


@op
def gradient(widths, kind, loss, weights, row, target):
    slopes = zeros("d", len(weights))
    value = Backprop("d", widths, kind, loss).accumulate(
        packed("d", weights), slopes, [row], [target], 1.0
    )
    return value, slopes


def taught(name, params, classes, steps):
    model = estimator(name, params)
    for at, (row, y) in enumerate(steps):
        if row is None:
            model.forget(y)
        elif at:
            model.learn_one(row, y)
        else:
            model.partial_fit([row], [y], classes)
    return model


@op
def learn(name, params, classes, steps, rows):
    return said(taught(name, params, classes, steps), rows)


@op
def batches(name, params, batches, rows):
    model, refused = estimator(name, params), []
    for number, (X, y, classes) in enumerate(batches):
        try:
            model.partial_fit(X, y, classes)
        except ValueError as error:
            if "diverged" in str(error):
                raise
            refused.append(number)
    return refused, said(model, rows)


@op
def weights(params, classes, steps):
    layers = taught("MLPClassifier", params, classes, steps)._fitted().network.layers
    return [layer.weights[: layer.width * layer.n_units] for layer in layers]


@op
def fit(name, params, X, y, rows):
    return said(estimator(name, params).fit(X, y), rows)


@op
def dual(name, params, X, y, rows):
    model, beta = estimator(name, params).fit(X, y), [0.0] * len(X)
    for i, coef in zip(model.support_, model.dual_coef_[0]):
        beta[i] = coef
    return [beta, model.intercept_[0]], [scores[0] for scores in said(model, rows)[1]]


@op
def encode(data, names, rows):
    rows = [dict(zip(names, row)) for row in rows] if names else rows
    found = opened(data).transform(rows)
    return [[cell if cell == cell else None for cell in row] for row in found]


@op
def neighbors(params, X, rows):
    return estimator("KNeighborsRegressor", params).fit(X, [0] * len(X)).kneighbors(rows)


@op
def scale(name, params, X, rows):
    return list(estimator(name, params).fit(X).transform(rows))


@op
def width(params, d):
    return estimator("PolynomialFeatures", params).fit([[0] * d]).n_output_features_


@op
def saved(name, params, X, y):
    return written(estimator(name, params).fit(X, y))


@op
def quantized(name, params, X, y):
    return written(quantize(estimator(name, params).fit(X, y), X))


@op
def search(name, key, values, count, X, y):
    model = make_pipeline(estimator("StandardScaler", []), estimator(name, []))
    found = model_selection.GridSearchCV(model, {name.lower() + "__" + key: values}, cv=count)
    return found.fit(X, y).best_index_, found.cv_results_["mean_test_score"]


def answer(line):
    words = words_of(line)
    function = OPS[next(words)]
    args = [read(word, words) for word in words]
    try:
        return "ok " + spell(function(*args))
    except ValueError as error:
        kinds = [kind for kind in ("bad file", "diverged") if kind in str(error)]
        return "error " + (kinds[0].split()[-1] if kinds else "input")
    except RuntimeError as error:
        if "is not fitted" not in str(error):
            raise
        return "error input"


def main():
    while True:
        line = sys.stdin.readline()
        if not line:
            break
        print(answer(line))
        if hasattr(sys.stdout, "flush"):
            sys.stdout.flush()


if __name__ == "__main__":
    main()
