"""The metrics and scorers against scikit-learn's, on seeded cases with ties and absent classes."""

import math
import random
import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn import linear_model, neighbors
from sklearn import metrics as theirs
from sklearn import model_selection as their_selection

from tinyml.core.arrays import Array
from tests.data import blobs
from tests.runtimes import run
from tinyml import metrics
from tinyml.linear_model import LogisticRegression, Ridge
from tinyml.model_selection import KFold, cross_val_score, cross_validate
from tinyml.neighbors import KNeighborsClassifier
from tinyml.pipeline import make_pipeline
from tinyml.svm import LinearSVC

pytestmark = pytest.mark.filterwarnings("ignore")
ALPHABETS = ([0, 1, 2, 3], [-1, 1, 5, 8], ["ant", "bee", "cat", "dog"])


def assert_same(name, *args, **options):
    ours, expected = [getattr(module, name)(*args, **options) for module in (metrics, theirs)]
    parts = zip(ours, expected, strict=True) if isinstance(expected, tuple) else [(ours, expected)]
    for part, wanted in parts:
        assert type(part) in (float, Array, np.ndarray, type(None)), name
        assert np.shape(part) == np.shape(wanted), (name, args, options)
        assert part == pytest.approx(wanted, abs=1e-6, nan_ok=True), (name, args, options)


def cases(count):
    """Few rows, so that a class is often absent from either side."""
    for seed in range(count):
        chance = random.Random(seed)
        classes = ALPHABETS[seed % 3][: chance.randint(2, 4)]
        yield chance, classes, chance.choices(classes, k=chance.choice([1, 2, 5, 9, 30]))


def test_scores_of_labels():
    for chance, classes, true in cases(60):
        pair = true, chance.choices(classes[: chance.randint(1, 4)], k=len(true))
        averages = [None, "macro", "micro", "weighted"] + ["binary"] * 4 * (len(classes) == 2)
        options = {"average": chance.choice(averages)}
        options["zero_division"] = chance.choice(["warn", 0, 1, math.nan])
        if options["average"] == "binary":
            options["pos_label"] = chance.choice(classes)
        else:
            options["labels"] = chance.choice([None, classes[::-1], true[:1]])
        for name in ("precision_score", "recall_score", "f1_score"):
            assert_same(name, *pair, **options)
        assert_same("precision_recall_fscore_support", *pair, beta=chance.choice([0, 2]), **options)
        assert_same("balanced_accuracy_score", *pair, adjusted=len(set(true)) > 2)
        assert_same("accuracy_score", *pair, normalize=False)
        assert_same("confusion_matrix", *pair, normalize=chance.choice(["true", "pred", "all"]))


def test_the_report():
    for chance, classes, true in cases(24):
        pair = true, chance.choices(classes, k=len(true))
        if set(pair[0]) & set(pair[1]):  # else scikit-learn prints its supports as reals
            options = {"labels": chance.choice([None, classes, true[:1]]), "digits": 3}
            options["zero_division"] = chance.choice([0, 1, math.nan])
            ours, expected = [m.classification_report(*pair, **options) for m in (metrics, theirs)]
            assert ours.replace(".0\n", "\n").split() == expected.replace(".0\n", "\n").split()
            ours = metrics.classification_report(*pair, **options, output_dict=True)
            for key, row in theirs.classification_report(
                *pair, **options, output_dict=True
            ).items():
                assert ours[key] == pytest.approx(row, nan_ok=True)


def test_nothing_out_of_nothing_warns_unless_it_is_given_a_value():
    with pytest.warns(RuntimeWarning, match=r"precision of \[1\].*zero_division") as caught:
        assert metrics.precision_score([0, 1], [0, 0]) == 0
    assert caught[0].filename == __file__
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert metrics.precision_score([0, 1], [0, 0], zero_division=1) == 1
        assert metrics.f1_score([0, 1], [0, 0]) == 0


def test_curves():
    for chance, classes, true in cases(60):
        true = [label if label in classes[:2] else classes[0] for label in true]
        scores = [
            round(chance.gauss(label == classes[1], 1), chance.randint(0, 1)) for label in true
        ]
        positive = chance.choice(classes[:2] + [None] * (classes[1] == 1))
        for name in ("roc_curve", "precision_recall_curve"):
            for drop in (False, True):
                assert_same(name, true, scores, pos_label=positive, drop_intermediate=drop)
        assert_same("roc_auc_score", true, scores, max_fpr=chance.choice([None, 0.1, 0.5, 1.0]))
        assert_same("average_precision_score", true, scores, pos_label=classes[1])
        assert_same("auc", *theirs.precision_recall_curve(true, scores, pos_label=positive)[1::-1])


def test_scores_of_probabilities():
    for chance, classes, true in cases(45):
        votes = (
            np.array([[chance.randint(0, 3) for _ in classes] for _ in true])
            + np.eye(4)[0, : len(classes)]
        )
        shares = votes / votes.sum(axis=1, keepdims=True)
        assert_same("log_loss", true, shares, labels=classes, normalize=chance.random() < 0.5)
        if len(classes) == 2:
            assert_same("log_loss", pd.Series(true), pd.Series(shares[:, 1]), labels=classes)
            continue
        average = chance.choice(["macro", "weighted", "micro", None])
        assert_same(
            "roc_auc_score", true, shares, multi_class="ovr", average=average, labels=classes
        )
        if len(set(true)) == len(classes):
            assert_same("average_precision_score", true, shares, average=average)
            for average in ("macro", "weighted"):
                assert_same("roc_auc_score", true, shares, multi_class="ovo", average=average)


@pytest.mark.parametrize("multioutput", ["uniform_average", "raw_values", np.array([1, 0, 3])])
def test_errors(multioutput):
    true, predicted = np.random.default_rng(0).normal(size=(2, 12, 3))
    for name in (
        "mean_absolute_error",
        "mean_squared_error",
        "root_mean_squared_error",
        "r2_score",
    ):
        assert_same(name, true, predicted, multioutput=multioutput)
        assert_same(name, true[:, 0], predicted[:, :1])
    assert_same("r2_score", true, predicted, multioutput="variance_weighted")


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine", "precomputed", math.dist])
def test_silhouette(metric):
    X, y = blobs(spread=2)
    X, labels = [*X, X[0], X[0]], [*map(str, y), "alone", "1"]
    X = theirs.pairwise_distances(X) if metric == "precomputed" else X
    assert_same("silhouette_score", X, labels, metric=metric)
    whole = metrics.silhouette_score(X, labels, metric=metric)
    assert metrics.silhouette_score(X, labels, metric=metric, sample_size=99) == pytest.approx(
        whole
    )
    assert metrics.silhouette_score(X, labels, metric=metric, sample_size=20) != pytest.approx(
        whole
    )


@pytest.mark.parametrize("k", [2, 3])
def test_every_scoring_name(k):
    X, y = blobs(k=k, spread=3)
    for_two = {"f1", "precision", "recall", "roc_auc"}
    names = [name for name in metrics.get_scorer_names() if k == 2 or name not in for_two]
    model = make_pipeline(KNeighborsClassifier())  # which must answer with its probabilities
    ours = cross_validate(model, X, y, scoring=names, cv=2)
    model = neighbors.KNeighborsClassifier()
    expected = their_selection.cross_validate(model, X, y, scoring=names, cv=2, error_score="raise")
    for name in names:
        assert ours["test_" + name] == pytest.approx(expected["test_" + name], abs=1e-5), name


@pytest.mark.parametrize("method", ["decision_function", "predict_proba"])
@pytest.mark.parametrize("positive", ["no", "yes"])
def test_a_made_scorer_takes_the_positive_class(method, positive):
    X, y = blobs(k=2, spread=4)
    y = [("no", "yes")[c] for c in y]
    options = {"response_method": method, "pos_label": positive, "greater_is_better": False}
    ours = metrics.make_scorer(metrics.average_precision_score, **options)
    expected = theirs.make_scorer(theirs.average_precision_score, **options)
    score = expected(linear_model.LogisticRegression().fit(X, y), X, y)
    assert ours(LogisticRegression().fit(X, y), X, y) == pytest.approx(score) and score > -1


def test_log_loss_scores_a_fold_that_lacks_a_class():
    X, y = blobs()
    train, test = range(30), [i for i in range(30, 60) if y[i] != 1]
    (score,) = cross_val_score(
        LogisticRegression(), X, y, cv=[(train, test)], scoring="neg_log_loss"
    )
    shares = LogisticRegression().fit(X[:30], y[:30]).predict_proba(X)
    assert score == pytest.approx(np.mean([math.log(shares[i][y[i]]) for i in test]))


THREE = [0, 1, 2], np.eye(3)


@pytest.mark.parametrize(
    "call, words",
    [
        (lambda: metrics.recall_score([0, 1, 2], [0, 1, 1]), "3 labels, average"),
        (lambda: metrics.recall_score(["a", "b"], ["a", "a"]), "pos_label is 1"),
        (lambda: metrics.recall_score([0, 1], [0.2, 0.9]), "not a label"),
        (lambda: metrics.recall_score([0, 1], [0, 1], zero_division=2), "zero_division"),
        (lambda: metrics.confusion_matrix([0], [0], normalize=True), "normalize"),
        (lambda: metrics.roc_curve(["a", "b"], [0, 1]), "pos_label"),
        (lambda: metrics.roc_curve([0, 1], [0, 1], pos_label="1"), "pos_label"),
        (lambda: metrics.roc_curve([0, 1], [0, math.nan]), "y_score, row 1"),
        (lambda: metrics.roc_curve([0, 1], ["a", "b"]), "y_score, row 0"),
        (lambda: metrics.roc_curve([0.3, 0.6], [0, 1]), "y_true, row 0"),
        (lambda: metrics.roc_auc_score([0, 1], np.eye(2)), "positive class's column"),
        (lambda: metrics.roc_auc_score([0, 1], [0, 1], max_fpr=0), "max_fpr"),
        (lambda: metrics.roc_auc_score(*THREE), "multi_class"),
        (lambda: metrics.roc_auc_score([0, 1, 2], 2 * np.eye(3), multi_class="ovr"), "sum to 1"),
        (lambda: metrics.log_loss([0, 1, 1], np.eye(3)), "give them all as labels"),
        (lambda: metrics.log_loss(*THREE, labels=[2, 1, 0]), "sorted"),
        (lambda: metrics.log_loss([0, 1], [-2, 3]), "probabilities"),
        (lambda: metrics.log_loss([0, 1], [[0, 1], [1]]), "row 1 has 1 columns"),
        (lambda: metrics.auc([0, 2, 1], [1, 1, 1]), "rise or fall"),
        (lambda: metrics.r2_score([0, 1], [0, 1], multioutput=[1, 1]), "multioutput"),
        (lambda: metrics.silhouette_score(np.eye(3), [0, 0, 0]), "2 clusters"),
        (lambda: metrics.silhouette_score(np.eye(3), [0, 0, 1], metric="precomputed"), "diagonal"),
        (lambda: metrics.make_scorer("f1"), "score_func"),
        (lambda: cross_val_score(LinearSVC(), *blobs(), scoring="neg_log_loss"), "predict_proba"),
        (lambda: cross_val_score(Ridge(), *blobs(), scoring="roc_auc", cv=KFold(2)), "Ridge lacks"),
    ],
)
def test_refusals(call, words):
    with pytest.raises(ValueError, match=words):
        call()


ELSEWHERE = """
y = [i * i % 7 % 3 for i in range(40)]
said, flags = [i % 3 for i in range(40)], [label == 1 for label in y]
shares = [[(1 + (i + c) % 3) / 6 for c in range(3)] for i in range(40)]
scores, X = [i * 5 % 9 / 8 for i in range(40)], [[i % 4, y[i] * 2] for i in range(40)]
rising = list(range(3000))  # on which MicroPython's own sort would take millions of steps
found = [
    m.precision_score(y, said, average="weighted"),
    m.recall_score(flags, [s > 0.5 for s in scores]),
    m.balanced_accuracy_score(y, said), m.log_loss(y, shares), m.silhouette_score(X, y),
    m.roc_auc_score(y, shares, multi_class="ovo"), m.roc_auc_score(flags, scores, max_fpr=0.3),
    m.average_precision_score(flags, scores), m.auc(*m.roc_curve(flags, scores)[:2]),
    m.mean_absolute_error(y, scores), m.root_mean_squared_error(y, scores),
    m.roc_auc_score([i % 1000 // 600 for i in rising], rising),
]
found += list(m.precision_recall_curve(flags, scores)[0])
found += list(m.confusion_matrix(y, said, normalize="pred")[0])
found += [m.classification_report(y, said, output_dict=True)["macro avg"]["f1-score"]]
"""


@pytest.mark.parametrize("runtime", ["single", "monty"])
def test_the_same_elsewhere(runtime, tmp_path):
    exec(ELSEWHERE, expected := {"m": theirs})
    printed = run(runtime, f"import tinyml.metrics as m{ELSEWHERE}print(*found)", tmp_path)
    assert [float(word) for word in printed.split()] == pytest.approx(expected["found"], abs=1e-5)


def test_a_board_loads_only_the_metric_that_it_asks_for(tmp_path):
    source = "import sys\nfrom tinyml.metrics import log_loss\nprint(*sys.modules)"
    loaded = [name for name in run("single", source, tmp_path).split() if "metrics." in name]
    assert sorted(loaded) == ["tinyml.metrics._class_scores", "tinyml.metrics._losses"]
