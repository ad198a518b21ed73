"""The battery's rule of all or nothing: after a MemoryError, Ctrl-C or `set_params`.

The sweeps are samples. With TINYML_SWEEP=full they stop at every line, and at more heaps, in all.
"""

import io

import pytest

from tests import runtimes
from tests.device import updates
from tests.device.updates import CENTRES, LABELS, X, answers, saved
from tests.estimators.catalog import EVERY, ONLINE
from tests.sweep import FULL
from tinyml.linear_model import LogisticRegression
from tinyml.model_selection import GridSearchCV
from tinyml.modelfile import load
from tinyml.neighbors import KNeighborsClassifier, KNeighborsRegressor, LookupTable
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import StandardScaler
from tinyml.sensors import WindowFeatures

pytestmark = pytest.mark.filterwarnings("ignore:.*did not converge")
SCRIPT = (runtimes.ROOT / "tests/device/updates.py").read_text()
PACKAGES = "ensemble kernel_ridge linear_model model_selection neighbors neural_network pipeline"
PACKAGES += " cluster decomposition naive_bayes preprocessing svm tree"
MAKERS = {
    **EVERY,
    "replay": lambda: LogisticRegression(replay_size=6),
    "knn-full": lambda: KNeighborsClassifier(1, capacity=9, reject_distance="auto"),
    "scaled-replay": lambda: make_pipeline(StandardScaler(), LogisticRegression(replay_size=6)),
    "search": lambda: GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 3]}, cv=3),
}
ONE_OF_EACH_KIND = ("svc", "mlp", "knn-full", "scaled-replay", "standard", "search")


def quick(name):
    """The estimator, with few epochs and little room."""
    model = MAKERS[name]()
    small = {"max_classes": 4, "n_estimators": 2, "max_iter": 3}
    names = {key: key.split("__")[-1] for key in model.get_params()}
    return model.set_params(**{key: small[own] for key, own in names.items() if own in small})


def on_the_board(source, folder, heap_kb=260):
    imports = [
        f"from tinyml.{package} import {name}\n"
        for package in PACKAGES.split()
        for name in __import__(f"tinyml.{package}", fromlist=["*"]).__all__
        if name + "(" in source
    ]
    return runtimes.run("single", "".join(imports) + SCRIPT + source, folder, heap_kb)


@pytest.mark.parametrize("name", MAKERS)
def test_ctrl_c_at_any_line(name):
    trial = updates.Trial(lambda: quick(name))
    count = trial.sweep(updates.interrupted_at, updates.lines(10**6 if FULL else 6))
    print("stops:", count)
    assert count > 5


@pytest.mark.parametrize("name", MAKERS if FULL else ONE_OF_EACH_KIND)
def test_a_memory_error_at_any_free_heap(name, tmp_path):
    heaps = f"free_heaps({0.15 if FULL else 1.0})"
    source = f"print(Trial(lambda: {quick(name)!r}).sweep(with_free_bytes, {heaps}))"
    count = int(on_the_board(source, tmp_path).split()[-1])
    print("stops:", count)
    assert count > 5


def test_a_class_that_finds_no_memory_renames_none(tmp_path):
    source = """
rows = [[float(j % 3 == c) for j in range(200)] for c in range(3)]
model = LogisticRegression().partial_fit(rows * 5, ["a", "b", "c"] * 5)
row = [-1.0] * 200
assert model.classes_ == ["a", "b", "c"]  # which imports the class of results
for free in range(1024, 32768, 1024):
    if not with_free_bytes(free, lambda: model.learn_one(row, "A")):
        break
    assert model.classes_ == model.predict(rows) == ["a", "b", "c"], free
    assert load(io.BytesIO(saved(model)), into=LogisticRegression()).predict(rows) == model.classes_
print(free > 1024, model.classes_)
"""
    assert on_the_board(source, tmp_path, 400) == "True ['A', 'a', 'b', 'c']\n"


def test_a_refit_with_too_much_replay_leaves_the_old_pipeline(tmp_path):
    source = """
model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X, LABELS)
before = answers(model)
try:
    model.set_params(logisticregression__replay_size=60000).fit(OTHER_X, LABELS)
except MemoryError:
    print(answers(model) == before, model.predict(CENTRES))
"""
    assert on_the_board(source, tmp_path) == "True ['a', 'b', 'c']\n"


# Parameters that are set after a fit

LINE, SIDES = [[0], [1], [2], [10]], ["a", "b", "b", "a"]


@pytest.mark.parametrize("learn", ["fit", "partial_fit"])
def test_the_vote_follows_its_parameters(learn):
    model = getattr(KNeighborsClassifier(1), learn)(LINE, SIDES)
    for params, row, label in [
        ({}, 0.1, "a"),
        ({"n_neighbors": 3}, 0.1, "b"),
        ({"weights": "distance"}, 0.1, "a"),  # 1 / 0.1 against 1 / 0.9 + 1 / 1.9
        ({"reject_distance": 1}, 5, None),
        ({"unknown_label": "?"}, 5, "?"),
        ({"reject_distance": None}, 5, "b"),
    ]:
        assert model.set_params(**params).predict([[row]]) == [label]
        assert load(io.BytesIO(saved(model))).predict([[row]]) == [label]
    model.n_neighbors = 1  # as scikit-learn's users also write
    assert model.predict_proba([[0.1]]) == [[1, 0]]


@pytest.mark.parametrize("algorithm", ["brute", "kd_tree"])
def test_the_search_follows_its_metric(algorithm):
    model = KNeighborsRegressor(1, algorithm=algorithm).fit([[3, 3], [0, 5]], [1, 2])
    assert model.predict([[0, 0]]) == [1]  # 4.2 against 5
    assert model.set_params(p=1).predict([[0, 0]]) == [2]  # 6 against 5
    with pytest.raises(ValueError, match="fit it again"):
        model.set_params(metric="edit", algorithm="brute").predict([[0, 0]])


def test_a_lookup_table_follows_its_unknown_label():
    assert LookupTable().fit(LINE, SIDES).set_params(unknown_label="?").predict([[5]]) == ["?"]


def test_a_parameter_that_suits_only_the_next_fit_is_accepted():
    model = KNeighborsClassifier(1).fit(LINE, SIDES).set_params(n_neighbors=9)
    with pytest.raises(ValueError, match="n_neighbors is 9"):
        model.predict(LINE)
    assert model.fit(X, LABELS).predict_proba(CENTRES[:1]) == [pytest.approx([1 / 3] * 3)]


TAKEN = {"capacity": 40, "max_classes": 20, "replay_size": 7, "n_neighbors": 2, "p": 1}
REFUSED = {"capacity": 2, "budget": 5, "hidden_layer_sizes": (3,), "activation": "tanh"}
REFUSED |= {"kernel": "poly", "gamma": 7.0, "max_classes": 0}


@pytest.mark.parametrize("learn", ["fit", "partial_fit"])
@pytest.mark.parametrize("name", [*ONLINE, "replay", "mlp-regressor", "knn-regressor"])
def test_a_new_shape_is_taken_on_or_refused(name, learn):
    y = updates.Trial(MAKERS[name]).y
    taken = {**TAKEN, **({"solver": "sgd"} if "mlp" in name else {})}
    for key in set(taken) & set(quick(name).get_params()):
        for learns_first in (False, True):
            model = getattr(quick(name), learn)(X, y).set_params(**{key: taken[key]})
            if learns_first:
                model.learn_one(X[0], y[0])
            resumed = load(io.BytesIO(saved(model)), into=quick(name))
            for each in (model, resumed):
                each.learn_one(X[1], y[1])
            assert saved(resumed) == saved(model) and resumed.get_params()[key] == taken[key]
    for key in set(REFUSED) & set(quick(name).get_params()):
        model = getattr(quick(name), learn)(X, y)
        before, own = saved(model), model.get_params()
        model.set_params(**{key: REFUSED[key]})
        with pytest.raises(ValueError, match=key):
            model.learn_one(X[0], y[0])
        with pytest.raises(ValueError, match=key):
            saved(model)
        assert saved(model.set_params(**own)) == before


def test_a_new_capacity_keeps_the_rows_and_their_ages():
    model = KNeighborsRegressor(1, capacity=3).partial_fit([[1], [2], [3], [4]], [1, 2, 3, 4])
    model.set_params(capacity=4).partial_fit([[5], [6]], [5, 6])
    assert model.kneighbors([[0]], 4)[0] == [[3, 4, 5, 6]]


def test_room_that_a_fit_decided_resumes():
    rows = [[i] for i in range(200)]
    grown = KNeighborsClassifier().fit(rows, [0, 1] * 100)  # with room for 400
    grown.learn_one([0.5], 0)
    shrunk = LogisticRegression(max_classes=2, replay_size=4).fit(X, LABELS)  # with room for 3
    shrunk.forget("a")
    for model in (grown, shrunk):
        assert saved(load(io.BytesIO(saved(model)), into=type(model)())) == saved(model)


def test_a_search_is_saved_as_its_best_and_is_not_loaded_into():
    search = quick("search").fit(X, LABELS)
    assert answers(load(io.BytesIO(saved(search)), into=KNeighborsClassifier())) == answers(search)
    with pytest.raises(ValueError, match="into a search"):
        load(io.BytesIO(saved(search)), into=search)


def test_a_window_of_another_width_is_refused():
    samples = [[i % 3 + 9 * (i > 9)] for i in range(20)]
    model = make_pipeline(WindowFeatures(1, 4, 2), KNeighborsClassifier(1))
    model.fit(samples, [0] * 10 + [1] * 10).set_params(windowfeatures__n_channels=2)
    with pytest.raises(ValueError, match="fit it again"):
        model.predict([[0, 0]] * 4)


@pytest.mark.parametrize("learn", ["fit", "partial_fit"])
@pytest.mark.parametrize("name", ["knn", "perceptron", "scaled-replay"])
def test_the_names_of_columns_outlast_updates(name, learn):
    frame = pytest.importorskip("pandas").DataFrame(X, columns=["u", "v", "w"])
    model, swapped = getattr(quick(name), learn)(frame, LABELS), frame[["v", "u", "w"]]
    model.learn_one(frame.iloc[0], "A")
    resumed = load(io.BytesIO(saved(model)), into=quick(name))
    assert resumed.feature_names_in_ == ["u", "v", "w"]
    with pytest.raises(ValueError, match="another order"):
        resumed.partial_fit(swapped, LABELS)
    with pytest.raises(ValueError, match="another order"):
        model.learn_one(swapped.iloc[0], "a")
