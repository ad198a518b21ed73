"""What `mypy --strict` says of a user's script: it flags each slip, and accepts everyday code."""

import json
import os
import subprocess
import sys
import textwrap

import pytest

from tests.public import DEVICE_MODULES, import_lines
from tests.runtimes import ROOT

START = f"""\
from io import BytesIO
from pathlib import Path

import numpy as np

{import_lines(DEVICE_MODULES)}
X = [[0.0, 1.0], [1.0, 0.0], [5.0, 6.0], [6.0, 5.0]]
y = ["rest", "rest", "wave", "wave"]
targets = [0.5, 1.0, 4.0, 4.5]
estimator = SVC(probability=True).fit(X, y)
pipeline = make_pipeline(StandardScaler(), LogisticRegression()).fit(X, y)
loaded = load("model.tml")
"""

# Each line, with the code of the error that it must get, and no other.
SLIPS = {
    "estimator.predcit(X)": "attr-defined",
    "estimator.clases_": "attr-defined",
    "estimator.gama = 0.5": "attr-defined",
    "SVC(gama=0.5)": "call-arg",
    "estimator.fit(X, y, progres=print)": "call-arg",
    "SVC().fit(X, y).predcit(X)": "attr-defined",
    "SVC().fit(5, y)": "arg-type",
    "estimator.predict(X).mena()": "attr-defined",
    "estimator.predict_proba(X)[0].argmx()": "attr-defined",
    "estimator.coef_.shap": "attr-defined",
    "cross_val_score(SVC(), X, y).mean().upper()": "attr-defined",
    "words: list[str] = estimator.predict_proba(X)": "assignment",
    "pipeline.predcit(X)": "attr-defined",
    "pipeline.named_step": "attr-defined",
    "pipeline.fit(X, y, progres=print)": "call-arg",
    "Pipeline([('svc', SVC())], stpes=[])": "call-arg",
    "pipeline.fit(5, y)": "arg-type",
    "loaded.predcit(X)": "attr-defined",
    "loaded.clases_": "attr-defined",
    "loaded.score(X, y, weigths=y)": "call-arg",
    "loaded.predict(5)": "arg-type",
    "load('model.tml', inot=SVC())": "call-overload",
    "load('model.tml', into=Perceptron()).lern_one([0, 1], 'rest')": "attr-defined",
    "from_dict(to_dict(estimator)).predcit(X)": "attr-defined",
    "quantize(estimator, X).predict_quantised([0, 1])": "attr-defined",
    "GridSearchCV(SVC(), {'C': [1, 10]}).fit(X, y).best_param_": "attr-defined",
}

# Each expression, with a type that a function may return it as. Strict mypy refuses to return Any.
RESULTS = {
    "SVR().fit(X, targets).predict(X)": "list[float]",
    "KernelRidge().fit(X, targets).predict(X)": "list[float]",
    "MLPRegressor().fit(X, targets).predict(X)": "list[float]",
    "KNeighborsRegressor().fit(X, targets).predict(X)": "list[float]",
    "make_pipeline(StandardScaler(), SVR()).fit(X, targets).predict(X)": "list[float]",
    "estimator.predict(X)": "list[str]",
    "estimator.predict_proba(X)": "list[list[float]]",
    "pipeline.predict_proba(X)": "list[list[float]]",
    "loaded.predict_proba(X)": "list[list[float]]",
    "LogisticRegression().fit(X, y).predict_proba(X)": "list[list[float]]",
    "MLPClassifier().fit(X, y).predict_proba(X)": "list[list[float]]",
    "KNeighborsClassifier().fit(X, y).predict_proba(X)": "list[list[float]]",
    "DecisionTreeClassifier().fit(X, y).predict_proba(X)": "list[list[float]]",
    "RandomForestClassifier().fit(X, y).predict_proba(X)": "list[list[float]]",
    "estimator.predict_proba(X)[0]": "list[float]",
    "estimator.predict_proba(X)[0][1]": "float",
    "(estimator.predict(X) == y).mean()": "float",
    "(100 * cross_val_score(SVC(), X, y)).std()": "float",
    "estimator.score(X, y)": "float",
    "pipeline.score(X, y)": "float",
    "loaded.score(X, y)": "float",
    "accuracy_score(y, estimator.predict(X))": "float",
    "f1_score(y, y, pos_label='wave')": "float",
    "f1_score(y, y, average='macro')": "float",
    "f1_score(y, y, average=None)": "list[float]",
    "recall_score(y, y, average=None, zero_division=0)": "list[float]",
    "roc_auc_score(y, targets)": "float",
    "confusion_matrix(y, y, normalize='true')": "list[list[float]]",
    "cross_val_score(SVC(), X, y, cv=2).mean()": "float",
    "mean_squared_error(targets, targets)": "float",
    "r2_score(targets, targets)": "float",
    "confusion_matrix(y, y)": "list[list[int]]",
    "classification_report(y, y)": "str",
    "cross_val_score(SVC(), X, y, cv=2)": "list[float]",
    "cross_val_score(pipeline, X, y, cv=KFold(2), scoring='f1_macro')": "list[float]",
    "load('model.tml', into=Perceptron())": "Perceptron",
    "load(Path('model.tml'), into=pipeline)": "Pipeline",
}

SCRIPTS = {
    "saving and loading": """
        save(estimator, "model.tml")
        save(pipeline, Path("model.tml"), resumable=True)
        stream = BytesIO()
        save(loaded, stream)
        load(BytesIO(stream.getvalue())).predict(X)
        load(Path("model.tml")).predict_one([0.0, 1.0])
        with open("model.tml", "wb") as target:
            save(estimator, target)
        with open("model.tml", "rb") as source:
            load(source).predict(X)
        from_dict(to_dict(pipeline)).predict(X)
    """,
    "quantizing": """
        quantize(estimator, X).predict(X)
        quantize(loaded, X).score(X, y)
        small = quantize(pipeline, X)
        small.predict_quantized(small.quantize_row([0.0, 1.0]))
        save(small, "small.tml")
    """,
    "searching": """
        X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.5, stratify=y)
        GridSearchCV(SVC(), {"C": [1, 10], "kernel": ["rbf", "linear"]}).fit(X_train, y_train)
        grid = {"logisticregression__C": [0.1, 1.0]}
        search = GridSearchCV(pipeline, grid, cv=StratifiedKFold(2)).fit(X, y)
        RandomizedSearchCV(pipeline, grid, scoring=["f1", "recall"], refit="f1").fit(X, y)
        names = {"hits": "accuracy"}
        print(cross_validate(pipeline, X, y, scoring=names)["test_hits"].mean())
        best: float = search.best_score_
        print(search.best_params_, search.predict(X_test))
        save(search.best_estimator_, "best.tml")
    """,
    "a matrix": """
        rows = Matrix(4, 2)
        for row in X:
            rows.append(row)
        SVC().fit(StandardScaler().fit_transform(rows), y).predict(rows)
        print(rows[0], len(rows), rows.n_rows, rows.nbytes(), rows.tolist())
    """,
    "numpy": """
        array, labels = np.array(X), np.array([0, 0, 1, 1])
        SVC().fit(array, labels).predict_one(array[0])
        pipeline.fit(array, labels).score(array, labels)
        accuracy_score(labels, loaded.predict(array))
        cross_val_score(SVC(), array, labels)
    """,
    "results as arrays": """
        labels, chances = estimator.predict(X), estimator.predict_proba(X)
        assert labels == y and np.mean(labels != y) < 0.5
        print(chances[:, 1] > 0.5, chances[labels == "rest"].mean(axis=0), chances.shape[0])
        print([row.argmax() for row in chances], estimator.classes_[chances.argmax(axis=1)])
        labels[(chances[:, 0] < 0.6) & (chances[:, 1] < 0.6)] = "unsure"
        table = confusion_matrix(y, labels)
        print(table / table.sum(axis=1, keepdims=True), table.T.ravel(), -estimator.coef_[0])
        distances, rows = NearestNeighbors().fit(X).kneighbors(X)
    """,
    "learning online": """
        learner = Perceptron()
        learner.learn_one([0.0, 1.0], "rest")
        learner.partial_fit(X, y).forget("rest")
    """,
}


@pytest.fixture(scope="module")
def errors(tmp_path_factory):
    """mypy's errors for each case above. Each is a script of its own, and mypy runs once."""
    bodies = {line: line for line in SLIPS}
    for expression, returned in RESULTS.items():
        bodies[expression] = f"def result() -> {returned}:\n    return {expression}"
    for name, script in SCRIPTS.items():
        bodies[name] = textwrap.dedent(script)

    folder = tmp_path_factory.mktemp("scripts")
    cases = {f"script_{number}.py": case for number, case in enumerate(bodies)}
    for file, case in cases.items():
        (folder / file).write_text(f"{START}{bodies[case]}\n")
    # As with an installed package, errors inside tinyml itself are not the user's.
    options = ["--strict", "--follow-imports=silent", "--output=json"]
    done = subprocess.run(
        [sys.executable, "-m", "mypy", *options, *cases],
        cwd=folder,
        env={**os.environ, "MYPYPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and not done.stderr, done.stdout + done.stderr

    found = {case: [] for case in bodies}
    for report in map(json.loads, done.stdout.splitlines()):
        if report["severity"] == "error":
            found[cases[report["file"]]].append(report)
    return found


def test_each_slip_is_flagged(errors):
    for line, code in SLIPS.items():
        assert {error["code"] for error in errors[line]} == {code}, line


def test_correct_scripts_are_accepted(errors):
    cases = [*RESULTS, *SCRIPTS]
    complaints = [f"{case}: {error['message']}" for case in cases for error in errors[case]]
    assert not complaints, "\n".join(complaints)
