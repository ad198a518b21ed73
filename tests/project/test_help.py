"""What `help` and `print` show of the public classes and functions."""

import inspect
import re

import pytest

from tinyml.models.int8.predictor import QuantizedPredictor
from tinyml.models.predictor import Predictor
from tests.public import DEVICE_MODULES, HOST_MODULES, import_lines, offered
from tests.runtimes import run

PUBLIC = offered(DEVICE_MODULES + HOST_MODULES)
CLASSES = {name: value for name, value in PUBLIC.items() if inspect.isclass(value)}
WITH_CONSTRUCTOR = [name for name in CLASSES if name != "BaseEstimator"]  # its subclass has one
WITH_PARAMS = [name for name, cls in CLASSES.items() if hasattr(cls, "_PARAMS")]
RETURNED = [Predictor, QuantizedPredictor]  # by `load` and by `quantize`

# Each expression, and how it prints.
REPRS = {
    "SVC(C=1.0, kernel='rbf')": "SVC()",
    "SVC(kernel='linear', C=10)": "SVC(C=10, kernel='linear')",
    "SVC().set_params(gamma=0.5)": "SVC(gamma=0.5)",
    "SVC(C=2).set_params(C=1.0)": "SVC()",
    "SVC(C=2).fit([[0], [1]], [0, 1])": "SVC(C=2)",
    "MLPClassifier((8, 4))": "MLPClassifier(hidden_layer_sizes=(8, 4))",
    "KNeighborsClassifier(3, weights='uniform')": "KNeighborsClassifier(n_neighbors=3)",
    "make_pipeline(StandardScaler(), SVC(C=2))": (
        "Pipeline(steps=[('standardscaler', StandardScaler()), ('svc', SVC(C=2))])"
    ),
    "GridSearchCV(SVC(), {'C': [1, 2]})": "GridSearchCV(estimator=SVC(), param_grid={'C': [1, 2]})",
    "WindowFeatures(3, 50, 25)": "WindowFeatures(length=50, n_channels=3, step=25)",
}


def parameters(name):
    return inspect.signature(CLASSES[name]).parameters


def required(name):
    return [key for key, value in parameters(name).items() if value.default is value.empty]


@pytest.mark.parametrize("name", WITH_CONSTRUCTOR)
def test_a_constructor_lists_every_parameter(name):
    for parameter in parameters(name).values():
        assert parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)


@pytest.mark.parametrize("name", WITH_CONSTRUCTOR)
def test_a_docstring_explains_every_parameter(name):
    """An entry is a line that starts with one name or several, and then has two spaces."""
    docstring = inspect.cleandoc(CLASSES[name].__doc__)
    entries = re.findall(r"^(\w+(?:, \w+)*)(?:  |$)", docstring, re.MULTILINE)
    explained = ", ".join(entries).split(", ")
    assert [key for key in parameters(name) if key not in explained] == []


@pytest.mark.parametrize("name", WITH_PARAMS)
def test_the_listed_parameters_are_those_of_the_signature(name):
    assert sorted(CLASSES[name]._PARAMS) == sorted(parameters(name))
    assert CLASSES[name]._N_REQUIRED == len(required(name))


def test_every_public_name_has_a_docstring():
    assert [name for name, value in PUBLIC.items() if not value.__doc__] == []


@pytest.mark.parametrize("cls", [*CLASSES.values(), *RETURNED], ids=lambda cls: cls.__name__)
def test_every_public_method_has_a_docstring(cls):
    """As in `help`, a method that overrides another may inherit its docstring."""
    methods = inspect.getmembers(cls, inspect.isfunction)
    bare = [name for name, _ in methods if not inspect.getdoc(getattr(cls, name))]
    assert [name for name in bare if not name.startswith("_")] == []


@pytest.mark.parametrize("runtime", ["cpython", "micropython", "single", "monty"])
def test_repr_shows_only_what_differs_from_the_defaults(runtime, tmp_path):
    expected = dict(REPRS)
    for name in WITH_PARAMS:
        if not required(name):
            expected[f"{name}()"] = f"{name}()"
            for key in parameters(name):
                expected[f"{name}({key}='other')"] = f"{name}({key}='other')"
    script = import_lines(DEVICE_MODULES)
    script += "".join(f"print(repr({expression}))\n" for expression in expected)
    printed = run(runtime, script, tmp_path).splitlines()
    assert dict(zip(expected, printed, strict=True)) == expected
