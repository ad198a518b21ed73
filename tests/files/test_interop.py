"""To and from scikit-learn and LIBSVM."""

import json
import subprocess

import numpy as np
import pytest
from sklearn import (
    base,
    datasets,
    decomposition,
    ensemble,
    kernel_ridge,
    linear_model,
    model_selection,
    neighbors,
    neural_network,
    preprocessing,
    svm,
    tree,
)
from sklearn.pipeline import make_pipeline

from tests.data import lists, split
from tests.runtimes import program, run
from tinyml import pipeline
from tinyml.host.interop import from_libsvm, from_sklearn, to_sklearn
from tinyml.modelfile import load, save
from tinyml.preprocessing import StandardScaler
from tinyml.svm import SVC, SVR

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
CLASSIFIERS = [
    svm.SVC(break_ties=True),
    svm.SVC(kernel="linear", break_ties=True),
    svm.NuSVC(kernel="poly", coef0=1, break_ties=True),
    svm.LinearSVC(fit_intercept=False),
    svm.OneClassSVM(nu=0.3),
    linear_model.LogisticRegression(),
    linear_model.SGDClassifier("log_loss", random_state=0),
    linear_model.Perceptron(),
    linear_model.RidgeClassifier(),
    neural_network.MLPClassifier((8, 5), "tanh", max_iter=50, random_state=0),
    neighbors.KNeighborsClassifier(weights="distance", p=3),
    tree.DecisionTreeClassifier(random_state=0),
    ensemble.RandomForestClassifier(9, max_depth=3, random_state=0),
]
SCALERS = [
    preprocessing.StandardScaler(),
    preprocessing.MinMaxScaler((-1, 1)),
    preprocessing.RobustScaler(),
]


def labels_on_micropython(models, rows, folder):
    for at, model in enumerate(models):
        save(model, folder / f"{at}.tml")
    (folder / "rows.json").write_text(json.dumps(rows))
    source = "import json\nfrom tinyml.modelfile import load\nrows = json.load(open('rows.json'))\n"
    source += f"print([load('%d.tml' % at).predict(rows) for at in range({len(models)})])"
    return eval(run("micropython", source, folder))


@pytest.mark.parametrize("name", ["wine", "breast_cancer"])
def test_classifiers_keep_their_labels(name, tmp_path):
    X, y = getattr(datasets, "load_" + name)(return_X_y=True)
    y, test, converted, expected = np.array(["x", "b", "m"])[y], X[1::2], [], []
    for at, learner in enumerate(CLASSIFIERS):
        source = base.clone(make_pipeline(SCALERS[at % 3], learner)).fit(X[::2], y[::2])
        converted.append(from_sklearn(source))
        expected.append(source.predict(test).tolist())
        assert lists(converted[-1].predict(test)) == lists(expected[-1]), learner
        if hasattr(source, "predict_proba"):
            shares = source.predict_proba(test)
            assert converted[-1].predict_proba(test) == pytest.approx(shares, abs=1e-3), learner
    assert labels_on_micropython(converted, test.tolist(), tmp_path) == expected


@pytest.mark.parametrize(
    "learner",
    [
        svm.SVR(),
        svm.LinearSVR(random_state=0),
        kernel_ridge.KernelRidge(kernel="rbf"),
        make_pipeline(preprocessing.PolynomialFeatures(), "passthrough", linear_model.Ridge()),
        neural_network.MLPRegressor(hidden_layer_sizes=(5,), max_iter=20),
        model_selection.GridSearchCV(neighbors.KNeighborsRegressor(), {"n_neighbors": [3, 9]}),
    ],
)
def test_regressors_keep_their_values(learner):
    X, test, y, _ = split("diabetes")
    expected = learner.fit(X, y).predict(test)
    assert from_sklearn(learner).predict(test) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("scaler", SCALERS)
def test_rows_on_a_threshold_take_the_same_branch(scaler):
    X, y = datasets.load_digits(return_X_y=True)
    source = make_pipeline(base.clone(scaler), tree.DecisionTreeClassifier(random_state=0))
    expected = source.fit(X[:200] / 10, y[:200]).predict(X / 10).tolist()
    assert lists(from_sklearn(source).predict(X / 10)) == lists(expected)


def test_what_cannot_be_converted_is_named():
    X, _, y, _ = split("iris")
    source = make_pipeline(decomposition.TruncatedSVD(), svm.SVC(kernel=lambda a, b: a @ b.T)).fit(
        X, y
    )
    with pytest.raises(ValueError, match=r"TruncatedSVD \(no counterpart\), SVC \(kernel="):
        from_sklearn(source)
    with pytest.raises(ValueError, match="not fitted"):
        from_sklearn(svm.SVC())


@pytest.mark.parametrize("options", ["", "-t 0", "-s 1 -t 1 -r 1", "-t 3", "-s 2", "-s 3"])
@pytest.mark.parametrize("k", [2, 3])
def test_models_from_svm_train(tinyml, tmp_path, options, k):
    def libsvm(command):
        name, *words = command.split()
        tool = program(name, "apt-get install libsvm-tools")
        return subprocess.run([tool, *words], check=True, capture_output=True, text=True).stdout

    X, y = datasets.load_wine(return_X_y=True)
    X, y = np.insert(X[y < k], 2, 7, axis=1), np.array([5, 9, -2])[y[y < k]]  # a constant column
    datasets.dump_svmlight_file(X[::2], y[::2], "train", zero_based=False)
    datasets.dump_svmlight_file(X[1::2], y[1::2], "test", zero_based=False)
    (tmp_path / "train.scaled").write_text(libsvm("svm-scale -s range train"))
    (tmp_path / "test.scaled").write_text(libsvm("svm-scale -r range test"))
    libsvm(f"svm-train {options} train.scaled model")
    libsvm("svm-predict test.scaled model out")
    expected = pytest.approx(np.loadtxt("out"), abs=1e-3)
    tinyml("convert", "model", "--range", "range", "-o", "m.tml")
    assert [float(line) for line in tinyml("predict", "m.tml", "test").split()[1:]] == expected
    assert labels_on_micropython([load("m.tml")], X[1::2].tolist(), tmp_path)[0] == expected
    whole = (tmp_path / "model").read_text()
    for damaged in (whole[: len(whole) // 2], whole.replace("rho", "rh"), "SV\n"):
        (tmp_path / "model").write_text(damaged)
        with pytest.raises(ValueError, match="model"):
            from_libsvm("model")


def test_scikit_learns_tools_drive_our_estimators():
    X, test, y, truth = split("wine")
    grid = {"C": [0.01, 1], "gamma": [0.05, 5]}
    ours = model_selection.GridSearchCV(to_sklearn(SVC()), grid, n_jobs=2).fit(X, y)
    theirs = model_selection.GridSearchCV(svm.SVC(break_ties=True), grid).fit(X, y)
    assert ours.best_params_ == theirs.best_params_
    assert ours.score(test, truth) == theirs.score(test, truth)
    mixed = make_pipeline(to_sklearn(StandardScaler()), to_sklearn(SVC(probability=True)))
    assert model_selection.cross_val_score(mixed, X, y, scoring="roc_auc_ovr").min() > 0.95
    whole = to_sklearn(pipeline.make_pipeline(StandardScaler(), SVR()))
    assert base.clone(whole).set_params(svr__C=3).fit(X, y).predict(test).shape == truth.shape
    assert whole.get_params()["svr__C"] == 1 and base.is_regressor(whole)
