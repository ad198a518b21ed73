"""The text vectorisers, beside scikit-learn's."""

import json
import random
import re
import subprocess
import sys
import unicodedata

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction import text as theirs

from tinyml.core.lower_case import lower
from tests.data import lists
from tests.runtimes import ROOT, run
from tests.scripts.samples import messages
from tinyml.compose import make_column_transformer
from tinyml.feature_extraction import text as ours
from tinyml.feature_extraction.text._word_characters import is_in_word
from tinyml.linear_model import RidgeClassifier
from tinyml.modelfile import to_dict
from tinyml.pipeline import make_pipeline

ODD = [
    "It's a don't-care_x, 3.14 or 42 I",
    "\u00c9T\u00c9 \u00e9t\u00e9 Stra\u00dfe \u039f\u0394\u039f\u03a3 \u041c\u0418\u0420",
    "\u0130zmir",
    "\u4f60\u597d\uff0c\u4e16\u754c ok\u2014no \u201cquoted\u201d x\u00b2 \u00bd\u00bd",
    "\U0001f600up",
    "e\u0301te\u0301 \u0939\u093f\u0928\u094d\u0926\u0940 tab\tand \n\n line\u00a0end a\u203fb",
    "",
]
TEXTS = messages(20)[0] + ODD


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "name, params",
    [
        ("CountVectorizer", {}),
        ("CountVectorizer", {"stop_words": "english", "ngram_range": (1, 3), "binary": True}),
        ("CountVectorizer", {"min_df": 2, "max_df": 0.3, "lowercase": False}),
        ("CountVectorizer", {"analyzer": "char", "ngram_range": (2, 3), "strip_accents": "ascii"}),
        ("CountVectorizer", {"analyzer": "char_wb", "ngram_range": (3, 5)}),
        ("CountVectorizer", {"token_pattern": r"[a-z']+", "stop_words": ["you"]}),
        ("CountVectorizer", {"tokenizer": str.split, "preprocessor": str.upper}),
        ("CountVectorizer", {"vocabulary": {"you": 1, "absent": 2, "cash": 0}}),
        ("TfidfVectorizer", {"strip_accents": "unicode"}),
        ("TfidfVectorizer", {"norm": "l1", "sublinear_tf": True, "smooth_idf": False}),
        ("TfidfVectorizer", {"norm": None, "use_idf": False, "analyzer": str.split}),
    ],
)
def test_it_agrees(name, params):
    own, their = [getattr(module, name)(**params).fit(TEXTS[2:]) for module in (ours, theirs)]
    assert own.vocabulary_ == their.vocabulary_
    assert own.get_feature_names_out() == list(their.get_feature_names_out())
    rows, wanted = own.transform(TEXTS), their.transform(TEXTS)
    assert rows.shape == wanted.shape and np.allclose(rows.toarray(), wanted.toarray())
    assert set(own.inverse_transform(rows)[0]) == set(their.inverse_transform(wanted)[0])


def test_the_commonest_terms_are_kept_and_a_tie_goes_to_the_first():
    vectorizer = ours.CountVectorizer(max_features=2).fit(["zz zz zz cc", "cc bb bb aa"])
    assert vectorizer.vocabulary_ == {"bb": 0, "zz": 1}


def test_the_tables_are_cpythons_rules():
    """For the characters of Unicode 3.2, since later versions differ among CPythons."""
    old = [c for c in map(chr, range(0x20000)) if unicodedata.ucd_3_2_0.category(c) != "Cn"]
    assert [c for c in old if is_in_word(c)] == re.findall(r"\w", "".join(old))
    some = [c for c in old if c.lower() != c or c.upper() != c] + random.Random(0).sample(old, 500)
    assert list(map(lower, some)) == [c.lower() for c in some]


@pytest.mark.parametrize("runtime", ["single", "monty"])
def test_each_interpreter_finds_the_same_terms(runtime, tmp_path):
    settings = [{"stop_words": "english"}, {"analyzer": "char_wb", "ngram_range": (2, 2)}]
    source = f"""
import json
from tinyml.feature_extraction.text import TfidfVectorizer
for params in {settings!r}:
    vectorizer = TfidfVectorizer(**params)
    rows = vectorizer.fit_transform({ODD!r}).toarray()
    print(json.dumps([vectorizer.vocabulary_, list(rows)]))
"""
    for params, line in zip(settings, run(runtime, source, tmp_path).split("\n")[:-1], strict=True):
        (vocabulary, rows), their = json.loads(line), theirs.TfidfVectorizer(**params).fit(ODD)
        assert vocabulary == their.vocabulary_
        assert np.allclose(rows, their.transform(ODD).toarray(), atol=1e-6)


def test_the_stop_words_are_loaded_only_when_asked_for():
    script = "import sys; from tinyml.feature_extraction.text import CountVectorizer as C; "
    script += "C().fit(['ab']); print(*sys.modules)"
    assert "_english" not in subprocess.check_output(
        [sys.executable, "-c", script], cwd=ROOT, text=True
    )
    assert ours.CountVectorizer(stop_words="english").get_stop_words() == theirs.ENGLISH_STOP_WORDS


def test_a_column_of_texts_beside_numbers():
    texts, y = messages(20)
    X = pd.DataFrame({"text": texts, "length": [len(text) / 50 for text in texts]})
    columns = make_column_transformer((ours.TfidfVectorizer(), "text"), remainder="passthrough")
    model = make_pipeline(columns, RidgeClassifier()).fit(X, y)
    assert (
        lists(model.predict(X)) == lists(y)
        and model.predict_one({"length": 1, "text": "cash prize"}) == "spam"
    )
    assert lists(columns.get_feature_names_out()[-2:]) == [
        "tfidfvectorizer__your",
        "remainder__length",
    ]
    with pytest.raises(ValueError, match="'tfidfvectorizer' is a TfidfVectorizer"):
        to_dict(model)


@pytest.mark.parametrize(
    "params, X, message",
    [
        ({}, "one text", "a list of texts"),
        ({}, ["fine", float("nan")], "row 1 must be a text"),
        ({"stop_words": "english"}, ["the and"], "empty vocabulary"),
        ({"stop_words": "french"}, ["le"], "stop_words"),
        ({"min_df": 3}, ["ab"], "min_df"),
        ({"input": "filename"}, ["ab"], "input"),
        ({}, [f"w{i}" for i in range(9000)], "9000 rows of 9000 columns are past the limit"),
        ({}, [" ".join(f"w{i}" for i in range(66000))], "66000 terms are past the limit"),
    ],
)
def test_refusals(params, X, message):
    with pytest.raises(ValueError, match=message):
        ours.CountVectorizer(**params).fit_transform(X)
