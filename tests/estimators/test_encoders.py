"""Encoders, the imputer, the robust scaler and the ColumnTransformer, beside scikit-learn's."""

import io
import json
import pickle
import random
import warnings
from importlib import import_module
from math import nan
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from tests.boards.heaps import bundle
from tests.boards.test_board import run_bundle
from tests.data import EXAMPLES, lists
from tests.runtimes import ROOT, run
from tests.scripts.samples import customers
from tinyml.host.interop import from_sklearn
from tinyml.modelfile import from_dict, load, save, to_dict
from tinyml.quantization import quantize

MODULES = "compose impute linear_model model_selection pipeline preprocessing".split()


def library(package):
    modules = [import_module(f"{package}.{name}") for name in MODULES]
    return SimpleNamespace(**{n: getattr(m, n) for m in modules for n in m.__all__ if n in vars(m)})


OURS, THEIRS = library("tinyml"), library("sklearn")
PENGUINS = pd.read_csv(EXAMPLES / "data/penguins.csv")
SPECIES = PENGUINS.pop("species")
NUMBERS = ["bill_length_mm", "bill_depth_mm", "body_mass_g"]


def words(seed, n, letters="aaaabbbccde"):
    chance = random.Random(seed)
    pools = [[*letters, nan], ["yes", "no"], [3, 3, 3, 10, 10, -2]]
    return [[chance.choice(pool) for pool in pools] for _ in range(n)]


def gappy(seed, n=30):
    chance = random.Random(seed)
    cells = [[chance.choice([nan, 1, 1, 2, 2, chance.random()]) for _ in "ab"] for _ in range(n)]
    return [[*row, nan, i] for i, row in enumerate(cells)]


def near(cell):
    is_number = not (cell is None or isinstance(cell, str))
    return pytest.approx(cell, rel=1e-5, abs=1e-5, nan_ok=True) if is_number else cell


def assert_same(ours, theirs):
    theirs = theirs.toarray() if hasattr(theirs, "toarray") else theirs
    assert len(ours) == len(theirs)
    for own, their in zip(ours, theirs):
        assert list(own) == [near(cell) for cell in their]


def content(model):
    stream = io.BytesIO()
    save(model, stream)
    return stream.getvalue()


def converted(theirs, X=None):
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        return from_sklearn(theirs, X)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "name, params",
    [
        ("OneHotEncoder", {}),
        ("OneHotEncoder", {"drop": "first", "handle_unknown": "ignore"}),
        ("OneHotEncoder", {"drop": "if_binary", "dtype": int}),
        ("OneHotEncoder", {"drop": ["b", "yes", 10]}),
        ("OneHotEncoder", {"min_frequency": 0.15, "handle_unknown": "infrequent_if_exist"}),
        ("OneHotEncoder", {"max_categories": 3, "drop": "first", "handle_unknown": "ignore"}),
        ("OneHotEncoder", {"categories": [["c", "a"], ["no"], [3, 7]], "handle_unknown": "ignore"}),
        ("OrdinalEncoder", {}),
        ("OrdinalEncoder", {"encoded_missing_value": -2, "max_categories": 3}),
        ("OrdinalEncoder", {"handle_unknown": "use_encoded_value", "unknown_value": -1}),
    ],
)
def test_an_encoder_agrees(name, params):
    for seed in range(4):
        X = words(seed, 80)
        new = words(9, 30, "abz") if "handle_unknown" in params else X
        table, new_table = np.array(X, object), np.array(new, object)
        ours, theirs = getattr(OURS, name)(**params).fit(X), getattr(THEIRS, name)(**params)
        wanted = theirs.fit(table).transform(new_table)
        for model in (ours, load(io.BytesIO(content(ours))), converted(theirs)):
            assert_same(model.transform(new), wanted)
        assert_same(ours.categories_, theirs.categories_)
        assert lists(ours.get_feature_names_out()) == list(theirs.get_feature_names_out())
        back = ours.inverse_transform(ours.transform(new))
        if "max_categories" in params:  # where scikit-learn fails, or gives another category
            rare = [
                () if own is None else [*map(str, own)] for own in theirs.infrequent_categories_
            ]
            rare_or_known = [
                ["infrequent_sklearn" if str(cell) in own else cell for cell, own in zip(row, rare)]
                for row in X
            ]
            assert_same(ours.inverse_transform(ours.transform(X)), rare_or_known)
        else:
            assert_same(back, theirs.inverse_transform(wanted))
        if "drop" in params:
            assert ours.drop_idx_ == list(theirs.drop_idx_)


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore:column 2 has only gaps")
@pytest.mark.parametrize("strategy", ["mean", "median", "most_frequent", "constant"])
@pytest.mark.parametrize("keep", [False, True])
def test_the_imputer_agrees(strategy, keep):
    params = {"strategy": strategy, "keep_empty_features": keep, "add_indicator": keep}
    for seed in range(4):
        X, new = gappy(seed, 30 + seed), [*gappy(9), [nan] * 4]
        ours, theirs = OURS.SimpleImputer(**params).fit(X), THEIRS.SimpleImputer(**params).fit(X)
        assert_same(ours.transform(new), theirs.transform(new))
        assert_same(converted(theirs).transform(new), theirs.transform(new))
        assert_same([ours.statistics_], [theirs.statistics_])
        assert lists(ours.get_feature_names_out()) == list(theirs.get_feature_names_out())


def test_the_imputer_fills_text_and_other_marks():
    X = [["b", 1], [None, 2], ["a", 2]]
    assert OURS.SimpleImputer(strategy="most_frequent").fit_transform(X)[1] == ["a", 2]
    assert OURS.SimpleImputer(strategy="constant").fit_transform(X)[1] == ["missing_value", 2]
    assert OURS.SimpleImputer(missing_values=-1).fit_transform([[1], [-1], [2]])[1] == [1.5]
    frame = pd.DataFrame({"n": pd.array([1, None, 4], "Int64")})
    assert lists(OURS.SimpleImputer().fit_transform(frame)) == [[1], [2.5], [4]]


@pytest.mark.parametrize("params", [{}, {"with_centering": False, "quantile_range": (10, 95)}])
def test_the_robust_scaler_agrees(params):
    X = np.c_[np.random.default_rng(0).standard_cauchy((38, 3)), np.ones(38)]
    ours, theirs = OURS.RobustScaler(**params).fit(X), THEIRS.RobustScaler(**params).fit(X)
    assert_same(ours.transform(X), theirs.transform(X))
    assert_same(ours.inverse_transform(theirs.transform(X)), X)
    assert ours.scale_ == pytest.approx(theirs.scale_, rel=1e-5)


def test_the_label_encoder():
    encoder = OURS.LabelEncoder()
    assert lists(encoder.fit_transform(pd.Series(["b", "a", "c", "a"]))) == [1, 0, 2, 0]
    assert lists(encoder.classes_) == ["a", "b", "c"] and lists(
        encoder.inverse_transform([2.0])
    ) == ["c"]
    with pytest.raises(ValueError, match="unseen labels: 'd'"):
        encoder.transform(["d"])
    with pytest.raises(ValueError, match="row 1: none of the 3 classes is -1"):
        encoder.inverse_transform([0, -1])


@pytest.mark.parametrize("params", [{"degree": 3}, {"interaction_only": True, "degree": 3}])
def test_the_names_of_products(params):
    X = pd.DataFrame([[1, 2, 3]], columns=["a", "b", "c"])
    ours, theirs = [
        own.make_pipeline(own.MinMaxScaler(), own.PolynomialFeatures(**params)).fit(X)
        for own in (OURS, THEIRS)
    ]
    assert lists(ours.get_feature_names_out()) == list(theirs.get_feature_names_out())


def penguin_model(own):
    numbers = own.make_pipeline(own.SimpleImputer(strategy="median"), own.StandardScaler())
    texts = own.make_pipeline(
        own.SimpleImputer(strategy="most_frequent"), own.OneHotEncoder(handle_unknown="ignore")
    )
    columns = own.make_column_transformer(
        (numbers, NUMBERS),
        (texts, ["island", "sex"]),
        ("drop", "flipper_length_mm"),
        remainder=own.MinMaxScaler(clip=True),
    )
    return own.Pipeline([("columns", columns), ("model", own.RidgeClassifier())])


@pytest.fixture(scope="module")
def penguins():
    return [penguin_model(own).fit(PENGUINS, SPECIES) for own in (OURS, THEIRS)]


def test_a_column_transformer_agrees(penguins):
    ours, theirs = penguins
    assert_same(ours[:-1].transform(PENGUINS), theirs[:-1].transform(PENGUINS))
    assert lists(ours[:-1].get_feature_names_out()) == list(theirs[:-1].get_feature_names_out())
    assert ours[0].output_indices_ == theirs[0].output_indices_
    assert set(theirs[0].get_params()) == set(ours[0].get_params())
    assert lists(ours.feature_names_in_) == list(PENGUINS)
    imputer = ours[0].named_transformers_["pipeline-1"].named_steps["simpleimputer"]
    assert imputer.statistics_ == pytest.approx(PENGUINS[NUMBERS].median().tolist())


def test_every_copy_takes_every_form_of_row(penguins):
    ours, theirs = penguins
    X = PENGUINS[::7]
    wanted, loaded = list(theirs.predict(X)), load(io.BytesIO(content(ours)))
    assert content(loaded) == content(ours) and content(ours)[4] == 2
    reordered = X[list(X)[::-1]].drop(columns="flipper_length_mm").assign(extra=1)
    copies = [loaded, from_dict(json.loads(json.dumps(to_dict(ours)))), quantize(ours, PENGUINS)]
    copies += [converted(theirs), converted(theirs, X), pickle.loads(pickle.dumps(ours))]
    for model in (ours, *copies):
        for rows in (X, reordered, reordered.to_dict("records"), X.values.tolist()):
            assert lists(model.predict(rows)) == lists(wanted)
        assert model.predict_one(reordered.iloc[-1]) == wanted[-1]


def test_names_last_through_a_split_and_a_search():
    X, test, y, truth = OURS.train_test_split(PENGUINS[::3], SPECIES[::3], random_state=0)
    grid = {"columns__pipeline-1__simpleimputer__strategy": ["mean", "median"]}
    for rows in (X, [dict(zip(PENGUINS, row)) for row in X.values.tolist()]):
        search = OURS.GridSearchCV(penguin_model(OURS), grid, cv=2).fit(rows, y)
        assert search.score(test, truth) > 0.9
    ours, theirs = [
        own.cross_val_score(penguin_model(own), PENGUINS, SPECIES, cv=own.KFold(2))
        for own in (OURS, THEIRS)
    ]
    assert ours == pytest.approx(theirs.tolist(), abs=0.02)


@pytest.mark.parametrize(
    "columns", [[2, -4], slice(1, 3), slice("b", "c"), [True, False, True, False], lambda X: ["d"]]
)
def test_ways_to_choose_columns(columns):
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(9, 4)), columns=list("abcd"))
    ours, theirs = [
        own.ColumnTransformer([("p", own.PolynomialFeatures(), columns)], remainder="passthrough")
        for own in (OURS, THEIRS)
    ]
    assert_same(ours.fit_transform(X), theirs.fit_transform(X))
    assert_same(ours.transform(X[list("dcba")]), theirs.transform(X))
    assert lists(ours.get_feature_names_out()) == list(theirs.get_feature_names_out())
    with pytest.raises(ValueError, match="whose 'p' is a PolynomialFeatures"):
        to_dict(ours)


@pytest.mark.parametrize(
    "change, message",
    [
        ({"year": None}, "row 1, column 'year': it is missing"),
        ({"body_mass_g": "heavy"}, "row 1, column 'body_mass_g': 'heavy' is not a finite number"),
        ({"sex": ["male"]}, "row 1, column 'sex': .* neither text nor a number"),
    ],
)
def test_a_bad_cell_is_named(penguins, change, message):
    row = PENGUINS.iloc[0].to_dict()
    with pytest.raises(ValueError, match=message):
        penguins[0].predict([row, row | change])


def test_mistakes_are_named_and_change_nothing(penguins):
    model, (X, y) = penguins[0], customers()
    before, row = content(model), PENGUINS.iloc[0].to_dict()
    row["iland"] = row.pop("island")
    encode = OURS.make_column_transformer((OURS.OneHotEncoder(), [0]), remainder="passthrough")
    for mistake, message in [
        (lambda: model.predict_one(row), "lacks the columns 'island'; it has the unknown 'iland'"),
        (lambda: model.predict([[1, 2]]), "row 0 has 2 columns, expected 7"),
        (lambda: model.fit(X, y), "needs rows that are dicts, or a DataFrame"),
        (lambda: model.fit(PENGUINS.drop(columns="sex"), SPECIES), "no column 'sex'"),
        (lambda: model.fit(PENGUINS[:99], SPECIES), "99 rows but y has 344"),
        (lambda: encode.fit(X).transform([["gold", "", 1, 1]]), "unknown category 'gold'"),
        (lambda: OURS.OneHotEncoder().fit([["a"], [1]]), "column 0 mixes text and numbers"),
        (lambda: OURS.OneHotEncoder().fit(["a", "b"]), "row 0 must be a sequence"),
        (lambda: OURS.SimpleImputer().fit(X), "row 0, column 0: text has no mean"),
    ]:
        with pytest.raises(ValueError, match=message):
            mistake()
    assert content(model) == before


def test_the_stored_sample_gives_the_rows_of_the_specification():
    model = load(ROOT / "tests/samples/v2/encoding.tml")
    rows = [{"colour": "red", "size": None}, ["blue", 5]]
    assert model.transform(rows) == [[0, 1, 0], [0, 0, 1.5]]


def test_an_altered_encoding_is_refused_or_runs(penguins):
    chance, refused = random.Random(0), 0
    for _ in range(300):
        plain = to_dict(penguins[0])
        (text,) = plain["stages"][0]["arrays"]
        text[chance.randrange(len(text))] = ord(chance.choice('0123456789-,"[]e.'))
        try:
            from_dict(plain).predict(PENGUINS[:1].values)
        except ValueError:
            refused += 1
    assert 100 < refused < 300


def test_a_bundle_takes_raw_rows(penguins, tinyml, tmp_path):
    save(penguins[0], "m.tml")
    row = {"island": "Biscoe", "sex": None, "year": 2008, **dict(zip(NUMBERS, [47, 14, None]))}
    lines = json.dumps(row) + '\n"Torgersen",39,19,0,3700,"male",2007\n'
    assert run_bundle(bundle(tmp_path, "--source"), lines) == ["Gentoo", "Adelie"]
    assert "encoding (7 in, 9 out)" in tinyml("info", "m.tml")
    assert "Python" in tinyml("predict", "m.tml", EXAMPLES / "data/penguins.csv", status=2)


@pytest.mark.parametrize("runtime", ["cpython", "single", "monty"])
def test_on_each_interpreter(runtime, tmp_path):
    assert run(runtime, (ROOT / "tests/device/tables.py").read_text(), tmp_path) == "done\n"
