"""Linked code does what the package does, and holds no more than it can reach."""

import ast

import pytest

from tests.estimators.catalog import fitted, problem
from tests.runtimes import march, run
from tinyml.host.linker import Target, link
from tinyml.host.linker.folding import folded
from tinyml.modelfile import to_dict
from tinyml.quantization import quantize


def predicting(model, rows):
    """Wiring that prints a model's answers, and the kinds that it needs."""
    plain = to_dict(model)
    wiring = (
        f"from tinyml.modelfile import from_dict\nmodel = from_dict({plain!r})\n"
        f"print([model.predict_one(row) for row in {rows!r}])\n"
    )
    return wiring, frozenset(stage["kind"] for stage in plain["stages"])


@pytest.mark.parametrize("runtime", ["cpython", "monty", "wasm", "single"])
def test_a_linked_model_answers_as_the_package_does(runtime, tmp_path):
    rows = [list(row) for row in problem("svc")[0]]
    model = quantize(fitted("svc"), rows)
    wiring, kinds = predicting(model, rows)
    on_board = runtime == "single"
    target = Target(on_board, march(runtime) if on_board else None, kinds)
    source = link(wiring, target, compact=on_board)
    assert "from tinyml" not in source and "import tinyml" not in source
    assert ("micropython.viper" in source) == on_board
    assert run(runtime, source, tmp_path).strip() == str(model.predict(rows))


def test_only_what_is_reached_is_kept_with_its_comments():
    source = link('"""Mine."""\nfrom tinyml.matrix import Matrix\nMatrix(2, 2).nbytes()\n')
    defined = {n.name for n in ast.walk(ast.parse(source)) if isinstance(n, ast.FunctionDef)}
    assert {"nbytes", "zeros"} <= defined and not {"numbered", "warn"} & defined
    assert source.startswith('"""Mine."""') and "# bytes" in source


def test_the_wirings_names_hide_nothing_of_the_package():
    wiring = """
from tinyml.core import buffers
from tinyml.core.buffers import numbered as count
packed = "mine"
def twice(zeros):
    return list(buffers.zeros("b", zeros)) + list(count(zeros))
"""
    names = {}
    exec(link(wiring), names)
    assert names["twice"](2) == [0, 0, 0, 1] and names["packed"] == "mine"


def test_code_that_was_left_out_says_so():
    model = fitted("svc")
    wiring, kinds = predicting(model, [list(problem("svc")[0][0])])
    for target in (Target(kinds=kinds - {17}), Target(without=frozenset({"tinyml.models.pairs"}))):
        with pytest.raises(ImportError, match="does not match this model"):
            exec(link(wiring, target), {})


@pytest.mark.parametrize("first", ["ON_BOARD", "IN_MONTY", "x", "x and IN_MONTY"])
@pytest.mark.parametrize("second", ["not ON_BOARD", "y or ON_BOARD", "ON_BOARD and (x or y)"])
@pytest.mark.parametrize("ending", ["", "    else:\n        return 3\n"])
def test_folding_keeps_a_functions_meaning(first, second, ending):
    source = (
        f"def f(x: int, y: 'int' = 0) -> int:\n    if {first}:\n        return 1\n"
        f"    elif {second}:  # why\n        z: int = 2\n        return z\n{ending}    return 4\n"
    )
    before, after = {"ON_BOARD": True, "IN_MONTY": False}, {}
    exec(source, before)
    exec(folded(source, "example", Target(on_board=True)).data, after)
    for x, y in [(0, 0), (0, 1), (1, 0), (1, 1)]:
        assert after["f"](x, y) == before["f"](x, y)
