"""The model of trees whose leaves hold numbers: its files, conversions and other interpreters."""

import json
import warnings

import numpy as np
import pytest
from sklearn import ensemble, linear_model, pipeline, preprocessing, tree

from tests.runtimes import ROOT, run
from tinyml import ensemble as our_ensemble
from tinyml import tree as our_tree
from tinyml.host.interop import from_sklearn
from tinyml.modelfile import from_dict, load, to_dict
from tinyml.quantization import quantize

SAMPLES = ROOT / "tests/samples/v2"
CHANCE = np.random.default_rng(3)
X = np.round(CHANCE.normal(size=(60, 3)) * 64) / 64 + [0, 10, -5]
Y = np.round(np.c_[X[:, 0] * X[:, 2], X[:, 1] + 100] * 64) / 64
LABELS = np.digitize(Y[:, 0] + CHANCE.normal(size=60), [-2, 3])


@pytest.mark.parametrize(
    "name, answers",
    [
        ("tree-sums", [[11.5, -2], [9.25, 2], [9.25, -2]]),
        ("tree-sums-8", [[11.5, -2], [9.25, 2], [9.25, -2]]),
        ("isolation", [1, -1, -1]),
    ],
)
def test_the_samples_of_version_2_open(name, answers):
    """They are the examples of docs/spec/models-2.md."""
    assert (SAMPLES / f"{name}.tml").read_bytes()[4] == 2
    model, rows = load(SAMPLES / f"{name}.tml"), [[1, 5], [2, 6], [2, 5]]
    assert model.predict(rows) == answers
    if name == "isolation":
        assert model.decision_function(rows) == [0.25, 0, 0]


@pytest.mark.parametrize(
    "name, field, at, value",
    [
        ("tree-sums", "roots", 0, 7),
        ("tree-sums", "features", 0, 2),
        ("tree-sums", "links", 0, 0),
        ("tree-sums", "links", 3, 6),
        ("tree-sums", "links", 1, 5),
        ("isolation", "values", 0, -1.0),
        ("tree-sums-8", "biases", 0, 2**29),
        ("tree-sums-8", "unit", 0, 0.0),
    ],
)
def test_a_bad_model_is_refused(name, field, at, value):
    plain = to_dict(load(SAMPLES / f"{name}.tml"))
    (stage,) = [stage for stage in plain["stages"] if stage["kind"] in (22, 28)]
    fields = "roots features thresholds links values biases unit".split()
    stage["arrays"][fields.index(field)][at] = value
    with pytest.raises(ValueError, match="invalid model"):
        from_dict(plain)


FEW = {"n_estimators": 5, "random_state": 0}


@pytest.mark.parametrize(
    "source, y",
    [
        (tree.DecisionTreeRegressor(random_state=0), Y),
        (ensemble.RandomForestRegressor(**FEW), Y[:, 0]),
        (ensemble.ExtraTreesRegressor(**FEW), Y),
        (ensemble.GradientBoostingRegressor(loss="huber", **FEW), Y[:, 1]),
        (ensemble.GradientBoostingRegressor(init="zero", **FEW), Y[:, 0]),
        (ensemble.GradientBoostingClassifier(**FEW), LABELS),
        (ensemble.GradientBoostingClassifier(loss="exponential", **FEW), LABELS > 0),
        (ensemble.IsolationForest(contamination=0.1, **FEW), None),
        (ensemble.IsolationForest(max_features=2, bootstrap=True, **FEW), None),
    ],
)
def test_a_conversion_answers_as_its_source(source, y):
    theirs = pipeline.make_pipeline(preprocessing.StandardScaler(), source).fit(X, y)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        ours = from_sklearn(theirs)
    for method in ("predict", "decision_function", "predict_proba"):
        if hasattr(theirs, method):
            wanted = np.float64(getattr(theirs, method)(X))
            assert getattr(ours, method)(X) == pytest.approx(wanted, rel=1e-6, abs=1e-5)


def test_boosting_from_another_model_is_not_converted():
    source = ensemble.GradientBoostingRegressor(init=linear_model.Ridge(), **FEW).fit(X, Y[:, 0])
    with pytest.raises(ValueError, match="init"):
        from_sklearn(source)


def test_an_8_bit_copy_keeps_each_targets_digits():
    rows = np.round(X * 8)  # whole numbers, so that no threshold is blurred
    model = our_ensemble.RandomForestRegressor(4).fit(rows, Y)
    assert quantize(model, rows).predict(rows) == pytest.approx(
        np.array(model.predict(rows)), abs=1e-3
    )


FITS = [
    "DecisionTreeRegressor(min_samples_leaf=4).fit(X, Y)",
    "RandomForestRegressor(3, min_samples_leaf=5, max_features=2).fit(X, Y)",
    "RandomForestClassifier(3, max_depth=2).fit(X, labels)",
    "GradientBoostingRegressor(loss='huber', subsample=0.8, **few).fit(X, [y[0] for y in Y])",
    "GradientBoostingClassifier(class_weight='balanced', n_iter_no_change=1, **few).fit(X, labels)",
    "IsolationForest(n_estimators=4, max_samples=16, contamination=0.1).fit(X)",
]


@pytest.mark.parametrize("runtime", ["single", "monty"])
def test_other_interpreters_grow_the_same_trees(runtime, tmp_path):
    """A board grows each twice, and both run the reference histograms."""
    few = {"n_estimators": 4, "max_depth": 2, "min_samples_leaf": 6, "learning_rate": 0.5}
    names = {"X": X.tolist(), "Y": Y.tolist(), "labels": LABELS.tolist(), "few": few}
    script = "import json\nfrom tinyml.quantization import quantize\n"
    script += "".join(f"{name} = {value}\n" for name, value in names.items())
    for module in (our_tree, our_ensemble):
        script += f"from {module.__name__} import {', '.join(module.__all__)}\n"
        names.update(vars(module))
    for fit in FITS:
        script += f"model = {fit}\nfitted = model._predictor()\n"
        script += "said = fitted.for_each_row(X, fitted.outputs_of)\n"
        script += "print(json.dumps([said, quantize(model, X).predict(X[:9])]))\n"
    for fit, line in zip(FITS, run(runtime, script, tmp_path).splitlines(), strict=True):
        (outputs, from_bytes), model = json.loads(line), eval(fit, names)._predictor()
        assert outputs == pytest.approx(
            np.array(model.for_each_row(X, model.outputs_of)), abs=1e-4
        ), fit
        assert from_bytes == pytest.approx(np.array(quantize(model, X).predict(X[:9])), abs=1e-2)
