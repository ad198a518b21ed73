"""Checks that every interpreter runs. Each prints its name once it has passed.

The script stays within what Monty allows. Its data are three well-separated blobs.
"""

from tinyml.matrix import Matrix
from tinyml.ensemble import RandomForestClassifier
from tinyml.kernel_ridge import KernelRidge
from tinyml.linear_model import LogisticRegression, Pegasos, Perceptron
from tinyml.metrics import classification_report, confusion_matrix, f1_score
from tinyml.model_selection import GridSearchCV, cross_val_score, train_test_split
from tinyml.modelfile import from_dict, to_dict
from tinyml.neighbors import KNeighborsClassifier, KNeighborsRegressor, LookupTable
from tinyml.neural_network import MLPClassifier, MLPRegressor
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import MinMaxScaler, PolynomialFeatures, Quantizer, StandardScaler
from tinyml.quantization import quantize
from tinyml.sensors import WindowFeatures
from tinyml.structured import spectrum_kernel, weisfeiler_lehman_kernel
from tinyml.svm import SVC, SVR, KernelPegasos, LinearSVC, OneClassSVM
from tinyml.tree import DecisionTreeClassifier, export_text

CENTRES = [(0, 0), (4, 0), (0, 4)]
X = [[CENTRES[i % 3][0] + i * 7 % 11 / 11, CENTRES[i % 3][1] + i * 5 % 13 / 13] for i in range(30)]
y = ["abc"[i % 3] for i in range(30)]
targets = [0.25 * a - 0.25 * b for a, b in X]


def raises(kind, function, words):
    try:
        function()
    except kind as error:
        assert words in str(error), str(error)
    else:
        raise AssertionError("no error about " + words)


def classifiers():
    for learner in (
        SVC(),
        SVC(kernel="linear", multi_class="ovr"),
        SVC(kernel="poly", coef0=1, probability=True),
        LinearSVC(),
        LinearSVC(loss="hinge"),
        LinearSVC(multi_class="crammer_singer"),
        KernelPegasos(0.01, budget=6),
        Perceptron(),
        Pegasos(0.01),
        LogisticRegression(),
        MLPClassifier((4,), learning_rate_init=0.05, tol=0.01),
        MLPClassifier((4,), "tanh", solver="lbfgs", tol=0.01),
        KNeighborsClassifier(3),
        KNeighborsClassifier(3, algorithm="kd_tree", leaf_size=2),
        KNeighborsClassifier(3, algorithm="lsh", n_tables=2),
        DecisionTreeClassifier(),
        RandomForestClassifier(5),
    ):
        model = make_pipeline(StandardScaler(), learner).fit(X, y)
        assert model.predict(X) == y, learner.get_params()
        assert model.classes_ == ["a", "b", "c"] and model.converged_
        assert from_dict(to_dict(model)).predict(X) == y
        small = from_dict(to_dict(quantize(model, X)))
        assert [small.predict_quantized(small.quantize_row(row)) for row in X] == y
        assert model.memory_needed(30, 2, 3) > 0 and model.nbytes() > 0


def regressors():
    for learner in (
        SVR(epsilon=0.01),
        KernelRidge(0.01, kernel="rbf"),
        KNeighborsRegressor(3, weights="distance"),
        MLPRegressor((4,), "tanh", solver="sgd", learning_rate_init=0.05),
    ):
        model = make_pipeline(MinMaxScaler((-1, 1)), learner).fit(X, targets)
        assert model.score(X, targets) > 0.97, learner.get_params()
        assert quantize(model, X).score(X, targets) > 0.96, learner.get_params()
    assert OneClassSVM(nu=0.1, gamma=0.1).fit(X).predict([[1, 1], [30, 30]]) == [1, -1]


def online():
    for learner in (
        Perceptron(replay_size=30),  # it has no margin, so it needs to see every row
        Pegasos(0.01, replay_size=9),
        LogisticRegression(replay_size=9),
        KernelPegasos(0.01, budget=6, replay_size=9),
        MLPClassifier((6,), learning_rate_init=0.05, replay_size=9),
        KNeighborsClassifier(1, capacity=9),
    ):
        for label in "cab":  # one class after another
            for row, own in zip(X + X, y + y):
                if own == label:
                    learner.learn_one(row, own)
        assert learner.classes_ == ["a", "b", "c"] and learner.score(X, y) > 0.9, repr(learner)
        learner.forget("a")
        assert learner.predict([[4.5, 0.5], [0.5, 4.5]]) == ["b", "c"], repr(learner)


def witnesses():
    machine = SVC(0.1, kernel="linear", tol=1e-5).fit([[-1], [0], [2], [5]], [0, 0, 1, 1])
    assert abs(machine.coef_[0][0] - 1 / 3) < 1e-4 and abs(machine.intercept_[0] + 2 / 3) < 1e-4
    apart = KNeighborsClassifier(2).fit([[16384], [16387]], [0, 1]).kneighbors([[16386]])
    assert apart == ([[1.0, 2.0]], [[1, 0]])
    logistic = LogisticRegression().fit([[-1], [1]], [3, 8])
    assert logistic.predict_proba([[-10000], [10000]]) == [[1.0, 0.0], [0.0, 1.0]]
    scaled = StandardScaler().fit([[0.1]] * 10).transform([[0.1], [0.2]])
    assert scaled[0] == [0.0] and abs(scaled[1][0] - 0.1) < 1e-6
    for far in (25000, 16384):
        model = make_pipeline(Quantizer(), KNeighborsClassifier(1)).fit(
            [[-far], [far - 10]], [0, 1]
        )
        assert model.predict_one([far]) == 1
    assert PolynomialFeatures().fit_transform([[2, 3]]) == [[1, 2, 3, 4, 6, 9]]


def bad_input():
    machine = SVC().fit(X, y)
    raises(ValueError, lambda: machine.fit([[0.5], [float("nan")]], [0, 1]), "row 1, column 0")
    raises(ValueError, lambda: machine.fit([[0.5], [1e39]], [0, 1]), "row 1, column 0")
    raises(ValueError, lambda: machine.fit([[0], [1]], [7, 7]), "one class")
    raises(ValueError, lambda: machine.predict([[1]]), "columns")
    raises(ValueError, lambda: SVC(-1).fit(X, y), "C must be")
    raises(RuntimeError, lambda: SVC().predict(X), "not fitted")
    network = MLPRegressor((2,), "identity", solver="sgd", learning_rate_init=0.1)
    raises(ValueError, lambda: network.fit([[1e3], [2e3], [3e3]], [1e4, 2e4, 3e4]), "diverged")
    assert machine.predict(X) == y


def selection():
    rows = Matrix(30, 2)
    for row in X:
        rows.append(row)
    train, test, y_train, y_test = train_test_split(rows, y, test_size=0.2, stratify=y)
    predicted = SVC().fit(train, y_train).predict(test)
    assert confusion_matrix(y_test, predicted) == [[2, 0, 0], [0, 2, 0], [0, 0, 2]]
    assert f1_score(y_test, predicted, average="macro") == 1
    assert "weighted avg" in classification_report(y_test, predicted)
    assert cross_val_score(make_pipeline(StandardScaler(), SVC()), rows, y, cv=3) == [1, 1, 1]
    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [24, 3]}).fit(X, y)
    assert search.best_params_ == {"n_neighbors": 3} and search.predict(X) == y
    rules = export_text(DecisionTreeClassifier().fit([[0], [1]], [0, 1]))
    assert rules.startswith("|--- feature_0 <= 0.50\n|   |--- class: 0")


def objects():
    words, kinds = ["aaaab", "baaaa", "xyzxy", "zxyzx"], [0, 0, 1, 1]
    assert SVC(kernel=spectrum_kernel).fit(words, kinds).predict(["aaaa", "xyzx"]) == [0, 1]
    assert KNeighborsClassifier(1, metric="edit").fit(words, kinds).predict_one("xyz") == 1
    assert KNeighborsClassifier(1, metric="words").fit(words, kinds).predict_one("Xyzxy!") == 1
    assert LookupTable().fit(words, kinds).predict(["xyzxy", "new"]) == [1, None]
    assert weisfeiler_lehman_kernel(("AB", [(0, 1)]), ("BA", [(0, 1)]), 1) == 4


def sensors():
    samples = [[i % 2 * 10] for i in range(20)] + [[5]] * 20
    model = make_pipeline(WindowFeatures(1, 4, 2), StandardScaler(), KNeighborsClassifier(1))
    model.fit(samples, ["shake"] * 20 + ["rest"] * 20)
    assert [model.push(sample) for sample in samples[:6]] == [None] * 3 + ["shake", None, "shake"]


CHECKS = classifiers, regressors, online, witnesses, bad_input, selection, objects, sensors
for check in CHECKS:
    check()
print("passed", len(CHECKS))
