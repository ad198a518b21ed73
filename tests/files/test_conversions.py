"""A converted model answers as its source does, or the conversion says why not."""

import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import base, datasets, model_selection
from sklearn.ensemble import RandomForestClassifier
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge, RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, RobustScaler, StandardScaler
from sklearn.svm import SVC, SVR, NuSVC, OneClassSVM
from sklearn.tree import DecisionTreeClassifier

from tests.data import lists
from tests.runtimes import program
from tinyml import neighbors, pipeline, preprocessing, svm
from tinyml.host.cli import main
from tinyml.host.interop import from_libsvm, from_sklearn, to_sklearn
from tinyml.modelfile import load, save

pytestmark = pytest.mark.filterwarnings(
    "error:the converted model:RuntimeWarning", "ignore::sklearn.exceptions.ConvergenceWarning"
)
IRIS, SPECIES = datasets.load_iris(return_X_y=True)
STAMPED = np.c_[IRIS, 1.7e9 + 2 * np.arange(150)]  # a float holds such times to the nearest 128
FRAME = pd.DataFrame(IRIS, columns=["a", "b", "c", "d"])
SWAPPED = FRAME[["d", "b", "c", "a"]]


def noise(n_classes):
    """Training rows, labels that have nothing to do with them, and test rows."""
    random = np.random.default_rng(0)
    X = random.normal(size=(500, 5))
    return X[:200], random.integers(n_classes, size=200), X[200:]


def svm_train(folder, X, y, *options):
    datasets.dump_svmlight_file(X, y, str(folder / "train"), zero_based=False)
    tool = program("svm-train", "apt-get install libsvm-tools")
    subprocess.run([tool, "-q", *options, "train", "model"], cwd=folder, check=True)
    return folder / "model"


@pytest.mark.parametrize("with_rows", [False, True])
def test_a_polynomial_kernel_on_raw_data_warns(with_rows):
    X, y = datasets.load_diabetes(return_X_y=True, scaled=False)
    with pytest.warns(RuntimeWarning, match="predictions differ.*single precision"):
        from_sklearn(KernelRidge(kernel="poly").fit(X, y), X if with_rows else None)
    cured = make_pipeline(StandardScaler(), KernelRidge(kernel="poly")).fit(X, y)
    converted = from_sklearn(cured, X if with_rows else None)
    assert converted.predict(X) == pytest.approx(cured.predict(X), abs=0.05)


@pytest.mark.parametrize(
    "source",
    [
        RidgeClassifier(),
        LinearRegression(),
        KNeighborsRegressor(),
        RobustScaler(),
        make_pipeline(StandardScaler(), SVC()),
        make_pipeline(MinMaxScaler(), LogisticRegression()),
        make_pipeline(StandardScaler(), PolynomialFeatures(), Ridge()),
        make_pipeline(PolynomialFeatures(1), RobustScaler(), SVR()),
        make_pipeline(StandardScaler(), MLPClassifier((5,), max_iter=20, random_state=0)),
        make_pipeline(StandardScaler(), RandomForestClassifier(5, random_state=0)),
    ],
)
def test_a_clock_is_kept_or_told_of(source):
    sound = base.clone(source).fit(IRIS + noise(2)[0][:150, :4] / 100, SPECIES)
    from_sklearn(sound)
    from_sklearn(sound, IRIS)
    lossy = base.clone(source).fit(STAMPED, SPECIES)
    first, *rest = [step for _, step in getattr(source, "steps", [("", source)])]
    if "Scaler" in type(first).__name__ and not (rest and "Forest" in type(rest[0]).__name__):
        assert from_sklearn(lossy, STAMPED).takes_all_digits  # and so it does not warn
        return
    with pytest.warns(RuntimeWarning, match="rows derived from the model.*single precision"):
        from_sklearn(lossy)
    with pytest.raises(ValueError, match="loses its digits"):
        from_sklearn(lossy, STAMPED)


def test_a_target_far_from_zero_warns():
    with pytest.warns(RuntimeWarning, match="predictions differ"):
        from_sklearn(LinearRegression().fit(IRIS, 1.7e9 + 50 + SPECIES))
    from_sklearn(LinearRegression().fit(IRIS, np.full(150, 0.1)), IRIS)  # a constant is no loss


def test_a_detectors_own_vectors_raise_no_alarm(tmp_path):
    from_sklearn(OneClassSVM().fit(IRIS))
    from_libsvm(svm_train(tmp_path, IRIS, SPECIES, "-s", "2"))


@pytest.mark.parametrize("form", [np.ndarray.tolist, sparse.csr_matrix, pd.DataFrame])
def test_sample_rows_come_in_any_form(form):
    source = SVC().fit(sparse.csr_matrix(IRIS), SPECIES)
    assert lists(from_sklearn(source, form(IRIS)).predict(IRIS)) == source.predict(IRIS).tolist()
    with pytest.raises(ValueError, match="3 features"):
        from_sklearn(source, form(IRIS[:, :3]))


def test_rows_that_only_the_source_takes_warn():
    holed = IRIS.copy()
    holed[::7, 2] = np.nan
    source = DecisionTreeClassifier(random_state=0).fit(holed, SPECIES)
    with pytest.warns(RuntimeWarning, match="only the source has an answer.*row 0"):
        from_sklearn(source, holed)


@pytest.mark.parametrize("n_labels", [2, 3])
@pytest.mark.parametrize(
    "source",
    [
        RidgeClassifier(),
        MLPClassifier((3,), max_iter=2),
        KNeighborsClassifier(),
        DecisionTreeClassifier(),
        RandomForestClassifier(2),
    ],
)
def test_several_labels_a_row_are_refused(source, n_labels):
    labels = (IRIS > IRIS.mean(axis=0)).astype(int)[:, :n_labels]
    with pytest.raises(ValueError, match="several labels a row"):
        from_sklearn(base.clone(source).fit(IRIS, labels))


@pytest.mark.parametrize(
    "source",
    [
        make_pipeline(PolynomialFeatures(np.int64(2)), Ridge()),
        make_pipeline(PolynomialFeatures(np.array([1, 2]), include_bias=np.False_), Ridge()),
        make_pipeline(MinMaxScaler((np.int64(-1), np.float32(1))), Ridge()),
        SVR(kernel="poly", degree=np.int32(2), gamma=np.float32(0.1)),
        KernelRidge(kernel="poly", degree=np.int64(2), gamma=np.float64(0.01)),
        KNeighborsRegressor(np.int64(3), p=np.int64(3)),
    ],
)
def test_numpys_numbers_are_numbers(source):
    X, y, test = noise(3)
    expected = source.fit(X, y).predict(test)
    assert from_sklearn(source).predict(test) == pytest.approx(expected, abs=1e-4)


def test_an_intercept_that_is_a_plain_float_is_kept():
    source = LinearRegression().fit([[0], [1]], [0, 2])
    source.intercept_ = 3.0
    assert from_sklearn(source).predict([[1]]) == pytest.approx([5])


@pytest.mark.parametrize("kind", [SVC, NuSVC])
def test_tied_votes_in_scikit_learn_warn(kind):
    X, y, test = noise(4)
    source = kind().fit(X, y)
    with pytest.warns(RuntimeWarning, match="labels differ.*tie.*break_ties=True"):
        converted = from_sklearn(source)
    n_wrong = (source.predict(test) != converted.predict(test)).sum()
    with pytest.warns(RuntimeWarning, match=f" {n_wrong} of 300 labels differ.*tie"):
        from_sklearn(source, test)
    source.set_params(break_ties=True)
    assert lists(from_sklearn(source, test).predict(test)) == source.predict(test).tolist()


@pytest.mark.parametrize("kernel", ["0", "2"])
def test_tied_votes_in_libsvm_warn(kernel, tmp_path, capsys):
    X, y, _ = noise(4)
    model = svm_train(tmp_path, X, y, "-t", kernel)
    with pytest.warns(RuntimeWarning, match="labels differ.*classes tie"):
        from_libsvm(model)
    assert main(["convert", str(model), "-o", str(tmp_path / "m.tml")]) == 0
    note = capsys.readouterr().err
    assert note.startswith("Note:") and "labels differ" in note and "classes tie" in note


@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_command_mentions_ties_wherever_they_can_occur(n_classes, tmp_path, capsys):
    kept = SPECIES < n_classes
    model = svm_train(tmp_path, IRIS[kept], SPECIES[kept])
    assert main(["convert", str(model), "-o", str(tmp_path / "m.tml")]) == 0
    assert ("classes tie" in capsys.readouterr().err) == (n_classes > 2)


def test_lost_digits_in_a_libsvm_model_warn(tmp_path):
    with pytest.warns(RuntimeWarning, match="predictions differ.*single precision"):
        from_libsvm(svm_train(tmp_path, STAMPED, SPECIES, "-s", "3"))


def test_neighbours_that_tie_in_distance_warn():
    random = np.random.default_rng(0)
    X, y = random.integers(3, size=(200, 3)), random.integers(2, size=200)
    with pytest.warns(RuntimeWarning, match="tied in distance"):
        from_sklearn(KNeighborsClassifier().fit(X, y))


def test_scores_for_pairs_are_not_passed_off_as_scores_for_classes():
    with pytest.warns(RuntimeWarning, match="each pair of classes"):
        from_sklearn(SVC(decision_function_shape="ovo").fit(IRIS, SPECIES))


@pytest.mark.parametrize(
    "source",
    [
        RidgeClassifier(),
        make_pipeline("passthrough", StandardScaler(), DecisionTreeClassifier(random_state=0)),
        make_pipeline(StandardScaler(), SVC()).set_output(transform="pandas"),
        model_selection.GridSearchCV(RidgeClassifier(), {"alpha": [1, 2]}, cv=2),
    ],
)
def test_column_names_are_carried_over(source, tmp_path):
    source.fit(FRAME, SPECIES)
    save(from_sklearn(source), tmp_path / "m.tml")
    for model in (from_sklearn(source, FRAME), load(tmp_path / "m.tml")):
        assert model.feature_names_in_ == ["a", "b", "c", "d"]
        assert lists(model.predict(FRAME)) == source.predict(FRAME).tolist()
        with pytest.raises(ValueError, match="column"):
            model.predict(SWAPPED)
    assert not hasattr(from_sklearn(base.clone(source).fit(IRIS, SPECIES)), "feature_names_in_")


@pytest.mark.parametrize(
    "wrapped",
    [
        to_sklearn(svm.SVC()),
        to_sklearn(neighbors.KNeighborsClassifier()),
        to_sklearn(pipeline.make_pipeline(preprocessing.StandardScaler(), svm.SVC())),
        make_pipeline(to_sklearn(preprocessing.StandardScaler()), SVC()),
        model_selection.GridSearchCV(to_sklearn(svm.SVC()), {"C": [1]}, cv=2),
    ],
)
def test_column_names_survive_wrapping(wrapped):
    wrapped.fit(FRAME, SPECIES)
    assert wrapped.feature_names_in_.tolist() == ["a", "b", "c", "d"]
    assert wrapped.score(FRAME, SPECIES) > 0.9
    with pytest.raises(ValueError, match="column"):
        wrapped.predict(SWAPPED)
