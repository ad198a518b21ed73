"""Unix times, as X and as y. A model of them must be the model of the seconds since the first."""

import io
import json

import numpy as np
import pytest
from sklearn import linear_model, metrics, pipeline, preprocessing

from tinyml.matrix import Matrix
from tests.data import blobs, lists
from tests.estimators.catalog import EVERY, LEARNERS, REGRESSORS, problem
from tests.runtimes import run
from tinyml.cluster import KMeans
from tinyml.compose import make_column_transformer
from tinyml.decomposition import PCA
from tinyml.ensemble import GradientBoostingRegressor
from tinyml.host.cli import main
from tinyml.host.interop import from_sklearn
from tinyml.impute import SimpleImputer
from tinyml.linear_model import LinearRegression, LogisticRegression, RecursiveLeastSquares
from tinyml.metrics import silhouette_score
from tinyml.model_selection import cross_val_score
from tinyml.modelfile import from_dict, load, save, to_dict
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import MinMaxScaler, PolynomialFeatures, RobustScaler, StandardScaler
from tinyml.quantization import quantize
from tinyml.tree import DecisionTreeRegressor, export_text

START = 1.7e9
TIMES = [START + 2 * i for i in range(300)]
CLOCK, COUNT = [[t] for t in TIMES], list(range(300))


def reloaded(model, into=None):
    stream = io.BytesIO()
    save(model, stream, resumable=into is not None)
    return load(io.BytesIO(stream.getvalue()), into)


def test_a_line_through_unix_times():
    model = LinearRegression().fit(CLOCK, COUNT)
    for each in (model, reloaded(model), from_dict(to_dict(model))):
        assert each.predict(CLOCK) == pytest.approx(COUNT, abs=1e-3)
    assert (model.coef_[0], model.intercept_) == pytest.approx((0.5, -START / 2))
    assert to_dict(model)["version"] == 3
    assert quantize(model, CLOCK).score(CLOCK, COUNT) > 0.999
    assert min(cross_val_score(LinearRegression(), CLOCK, COUNT)) > 0.9999


@pytest.mark.filterwarnings("ignore:.*did not converge")
@pytest.mark.parametrize("name", [name for name in LEARNERS if name != "multinomial-nb"])
def test_every_learner_is_as_good_as_near_zero(name):
    X, y = (np.array(part[:40]) for part in problem(name))
    shift = START if name in REGRESSORS else 0
    near, far = EVERY[name]().fit(X, y), EVERY[name]().fit(X + START, y + shift if shift else y)
    said = far.predict(X + START)
    assert lists(reloaded(far).predict(X + START)) == lists(said)
    if shift:
        assert metrics.r2_score(y + shift, said) > near.score(X, y) - 0.1
    else:
        assert np.mean(np.equal(said, near.predict(X))) >= 0.85


@pytest.mark.parametrize("make", [StandardScaler, MinMaxScaler, RobustScaler, PCA])
def test_transforms(make):
    scaler = make().fit(CLOCK)
    wanted = np.array(make().fit_transform([[2 * i] for i in COUNT]))
    assert scaler.transform(CLOCK) == pytest.approx(wanted, abs=1e-4)
    assert scaler.inverse_transform(wanted) == pytest.approx(np.array(CLOCK), abs=0.01, rel=0)
    model = make_pipeline(make(), LinearRegression()).fit(CLOCK, TIMES)
    assert reloaded(model).predict(CLOCK) == pytest.approx(TIMES, abs=0.01, rel=0)


@pytest.mark.parametrize("scaled", [False, True])
def test_online_and_resumed(scaled):
    def new():
        steps = [StandardScaler().fit(CLOCK), RecursiveLeastSquares()]
        return make_pipeline(*steps) if scaled else steps[1]

    model = new()
    for row in CLOCK[:100]:
        model.learn_one(row, 3 * row[0])
    model = reloaded(model, new()).partial_fit(CLOCK[100:200], [3 * t for t in TIMES[100:200]])
    assert model.predict_one(CLOCK[-1]) == pytest.approx(3 * TIMES[-1], abs=0.5, rel=0)


def test_a_scaler_in_a_stream():
    scaler = StandardScaler()
    for row in CLOCK:
        scaler.learn_one(row)
    assert scaler.mean_[0] - START == pytest.approx(299)
    assert scaler.scale_[0] == pytest.approx(np.std(TIMES))


def test_attributes_are_in_the_units_of_x_and_y():
    ends = [[START], [START + 600]]
    centres = KMeans(2, init=ends).fit(CLOCK).cluster_centers_
    assert np.ravel(centres) - START == pytest.approx([150, 450], abs=1.5)
    text = export_text(DecisionTreeRegressor(max_depth=1).fit(CLOCK, TIMES))
    assert "<= 1700000299.00" in text and "[1700000149.00]" in text
    boosted = GradientBoostingRegressor(n_estimators=2).fit(CLOCK, TIMES)
    assert boosted.staged_predict(CLOCK[:3])[-1] == pytest.approx(boosted.predict(CLOCK[:3]))


def test_logistic_regression_far_from_zero_is_that_of_scikit_learn():
    X, y = (np.array(part) for part in blobs())
    theirs = linear_model.LogisticRegression(tol=1e-8).fit(X, y)
    ours = LogisticRegression().fit(X + 1000, y)
    assert ours.predict_proba(X + 1000) == pytest.approx(theirs.predict_proba(X), abs=0.01)
    scores = (X + 1000) @ np.transpose(ours.coef_) + ours.intercept_
    assert np.ravel(scores) == pytest.approx(np.ravel(ours.decision_function(X + 1000)), abs=1e-3)


@pytest.mark.parametrize("step", [SimpleImputer, StandardScaler])
def test_in_a_column_transformer(step):
    model = make_pipeline(make_column_transformer((step(), [0])), LinearRegression())
    assert model.fit(CLOCK, COUNT).predict(CLOCK) == pytest.approx(COUNT, abs=1e-3)
    assert reloaded(model).predict(CLOCK) == pytest.approx(COUNT, abs=1e-3)


@pytest.mark.filterwarnings("error")
def test_from_scikit_learn():
    for scaler in (preprocessing.StandardScaler(), preprocessing.MinMaxScaler()):
        theirs = pipeline.make_pipeline(scaler, linear_model.LinearRegression()).fit(CLOCK, COUNT)
        assert from_sklearn(theirs).predict(CLOCK) == pytest.approx(COUNT, abs=1e-3)
    with pytest.raises(ValueError, match="column 0 of X loses its digits"):
        from_sklearn(linear_model.LinearRegression().fit(CLOCK, COUNT), CLOCK)


def test_silhouette():
    labels = [i // 20 for i in range(40)]
    wanted = metrics.silhouette_score([[i] for i in range(40)], labels)
    assert silhouette_score(CLOCK[:40], labels) == pytest.approx(wanted)


def test_what_cannot_be_mended_is_refused():
    rounded = Matrix(300, 1)
    for row in CLOCK:
        rounded.append(row)
    with pytest.raises(ValueError, match=r'column 0 of X .* typecode is "d"'):
        LinearRegression().fit(rounded, COUNT)
    with pytest.raises(ValueError, match=r'column 0 of X .* typecode is "d"'):
        LinearRegression().fit(CLOCK, COUNT).predict(rounded)
    for model in (LinearRegression(fit_intercept=False), PolynomialFeatures()):
        with pytest.raises(ValueError, match=r"column 0 of X .* measures it from 0"):
            model.fit(CLOCK, COUNT)


def test_on_32_bits_integers_keep_their_digits_and_floats_are_refused(tmp_path):
    script = """
from tinyml.linear_model import LinearRegression, RecursiveLeastSquares
from tinyml.metrics import r2_score
count = list(range(300))
whole = [[1700000000 + 2 * i] for i in count]
floats = [[float(t)] for t, in whole]
def online(X, y):
    model = RecursiveLeastSquares()
    for row, target in zip(X, y):
        model.learn_one(row, target)
    return model
model = LinearRegression().fit(whole, count)
print(model.score(whole, count), online(whole, count).score(whole, count))
for attempt in (
    lambda: LinearRegression().fit(floats, count),
    lambda: model.predict(floats),
    lambda: online(floats, count),
    lambda: LinearRegression().fit([[i] for i in count], whole),
    lambda: online([[i] for i in count], floats),
    lambda: r2_score(floats, floats),
):
    try:
        print(attempt())
    except ValueError as error:
        print(error)
"""
    scores, *refusals = run("single", script, tmp_path).splitlines()
    assert min(map(float, scores.split())) > 0.9999
    names = [line.split(" loses its digits")[0] for line in refusals]
    assert names == ["column 0 of " + name for name in ("X", "X", "X", "y", "y", "y_true")]


@pytest.mark.parametrize("model", ["linear", "svr"])
def test_through_the_command(model, tmp_path, capsys):
    rng = np.random.default_rng(0)
    sent = START + rng.uniform(0, 600, 60).round(1)
    table, path = str(tmp_path / "post.csv"), str(tmp_path / "post.tml")
    np.savetxt(table, np.c_[sent, sent + 50], "%.1f", ",", header="sent,came", comments="")
    main(["train", table, "--target", "came", "--model", model, "-o", path, "--json"])
    assert json.loads(capsys.readouterr().out)["score"] > 0.98
    main(["predict", path, table])
    said = [float(line.split(",")[-1]) for line in capsys.readouterr().out.splitlines()[-60:]]
    assert said == pytest.approx(sent + 50, abs=0.1 if model == "linear" else 60, rel=0)
    assert load(path).predict_one({"sent": "1700000300"}) - START == pytest.approx(350, abs=20)
