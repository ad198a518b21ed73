"""Measuring memory. Each thing is done once first, so that its code is loaded."""

import gc
import io
import json  # noqa: F401

from tinyml.core import buffers
from tinyml.matrix import Matrix
from tinyml.base.estimator import REGRESSOR
from tinyml.cluster import KMeans
from tinyml.decomposition import PCA
from tinyml.ensemble import (
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    IsolationForest,
    RandomForestClassifier,
    RandomForestRegressor,
)
from tinyml.kernel_ridge import KernelRidge
from tinyml.linear_model import Lasso, LogisticRegression, Pegasos, Perceptron
from tinyml.modelfile import load, save
from tinyml.naive_bayes import GaussianNB, MultinomialNB
from tinyml.neighbors import KNeighborsClassifier, KNeighborsRegressor, LookupTable
from tinyml.neural_network import MLPClassifier, MLPRegressor
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import MinMaxScaler, PolynomialFeatures, Quantizer, StandardScaler
from tinyml.quantization import quantize
from tinyml.sensors import WindowFeatures
from tinyml.svm import SVC, SVR, KernelPegasos, LinearSVC, OneClassSVM
from tinyml.tree import DecisionTreeClassifier

N, D = 180, 30
LAST_CALL = 12  # of `progress`, at which a fit is stopped


def used():
    """On MicroPython the whole heap. On CPython, only the buffers."""
    gc.collect()
    if hasattr(gc, "mem_alloc"):
        return gc.mem_alloc()
    import tracemalloc

    tracemalloc.start()
    lines = range(buffers.packed.__code__.co_firstlineno, buffers.view.__code__.co_firstlineno)
    return sum(
        entry.size - 80 * entry.count // 2  # an array is a header and its items
        for entry in tracemalloc.take_snapshot().statistics("lineno")
        if entry.traceback[0].filename == buffers.__file__ and entry.traceback[0].lineno in lines
    )


def stop_tracing():
    """On CPython, until `used` is next called. Tracing makes a fit several times slower."""
    if not hasattr(gc, "mem_alloc"):
        import tracemalloc

        tracemalloc.stop()


def data(n, d):
    X, y = Matrix(n, d), bytearray(n)
    for i in range(n):
        y[i] = i % 3
        X.append([(j % 3 == i % 3) + (i * i + 3 * j * i + j) % 17 / 17 for j in range(d)])
    return X, y


def peak_of(model, X, y):
    """The most that a fit holds at some of its first calls to `progress`."""
    marks = [0, 0]

    def progress(count):
        if count < 3 or count == LAST_CALL:
            marks[1] = max(marks[1], used())
        return count >= LAST_CALL

    marks[0] = used()
    model.fit(X, y, progress)
    return marks[1] - marks[0]


def held_by(action):
    action()
    before = used()
    kept = action()
    return used() - before, kept


def learning(like, X, y):
    model = type(like)(**like.get_params())
    for i in range(3):
        model.learn_one(X[i], y[i])
    return model


def figures():
    """For each estimator and figure: a name, the bytes measured, and the bytes promised."""
    (X, y), found = data(N, D), []
    for make in (
        lambda: SVC(cache_bytes=4096),
        lambda: SVC(kernel="poly", multi_class="ovr", cache_bytes=9000),
        lambda: SVC(probability=True, cache_bytes=0),
        lambda: SVR(cache_bytes=4096),
        lambda: OneClassSVM(cache_bytes=4096),
        KernelRidge,
        LinearSVC,
        lambda: LinearSVC(loss="hinge"),
        lambda: LinearSVC(multi_class="crammer_singer"),
        lambda: KernelPegasos(budget=40),
        Perceptron,
        lambda: Pegasos(max_classes=40),
        lambda: LogisticRegression(max_classes=40),
        lambda: MLPClassifier((40,), early_stopping=True),
        lambda: MLPClassifier((40,), solver="sgd"),
        lambda: MLPRegressor((40,)),
        lambda: KNeighborsClassifier(algorithm="kd_tree", leaf_size=4),
        lambda: KNeighborsClassifier(algorithm="lsh", n_tables=8, n_hashes=8),
        lambda: KNeighborsRegressor(capacity=100),
        LookupTable,
        GaussianNB,
        MultinomialNB,
        Lasso,
        KMeans,
        lambda: PCA(5),
        DecisionTreeClassifier,
        lambda: RandomForestClassifier(4),
        lambda: RandomForestRegressor(2, max_depth=2, max_features=6),
        lambda: GradientBoostingClassifier(n_estimators=1, max_features=1),
        lambda: GradientBoostingRegressor(n_estimators=1, max_features=1),
        lambda: IsolationForest(n_estimators=2),
        StandardScaler,
        MinMaxScaler,
        Quantizer,
        PolynomialFeatures,
        lambda: make_pipeline(StandardScaler(), SVC(cache_bytes=4096)),
    ):
        model, stream = make(), io.BytesIO()
        name, k = type(model).__name__, 1 if model._ROLE == REGRESSOR else 3
        stop_tracing()
        make().fit(X, y, lambda count: count >= LAST_CALL)
        found.append([name + " fit", peak_of(model, X, y), model.memory_needed(N, D, k)])
        save(model, stream)
        size = held_by(lambda stream=stream: stream.seek(0) or load(stream))[0]
        found.append([name + " nbytes", size, model.nbytes()])
        if hasattr(model, "_learn"):
            model.set_params(
                **{"replay_size": 20} if hasattr(model, "replay_size") and k > 1 else {}
            )
            size = held_by(lambda model=model: learning(model, X, y))[0]
            found.append([name + " online", size, model.memory_needed(0, D, k, online=True)])
    return found


def leaks(count, half):
    """How much the heap grows between the 1,000th call and the last."""
    (X, y), found = data(6, 1), []
    rows = X.tolist()
    online = (
        Perceptron(),
        Pegasos(replay_size=3),
        LogisticRegression(),
        KernelPegasos(budget=4),
        MLPClassifier((1,)),
        MLPRegressor((1,), solver="sgd"),
        KNeighborsClassifier(1, capacity=3, reject_distance="auto"),
        KNeighborsRegressor(1, capacity=3),
    )
    batch = (SVC(), SVR(), OneClassSVM(), KernelRidge(), LinearSVC(), LookupTable())
    batch += (DecisionTreeClassifier(), RandomForestClassifier(2))
    calls = [(m, lambda i, m=m: m.learn_one(rows[i], y[i])) for m in online]
    models = [model.fit(X, y) for model in batch] + [quantize(batch[0], X)]
    models += [model.partial_fit(X, y) for model in online]
    calls += [(m, lambda i, m=m: m.predict_one(rows[i])) for m in models]
    stream = make_pipeline(WindowFeatures(1, 2, 2), StandardScaler(), SVC()).fit(
        X, [0] * 3 + [1] * 3
    )
    calls.append((stream, lambda i: stream.push(rows[i])))
    for model, call in calls[half::2]:
        for i in range(1000):
            call(i % 6)
        before = used()
        for i in range(1000, count):
            call(i % 6)
        after = used()
        found.append([type(model).__name__, after - before])
    return found
