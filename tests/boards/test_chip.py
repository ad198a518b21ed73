"""On the emulated Cortex-M3: the stack that tinyml needs, and that the measurements can be trusted.

test_interpreters.py runs the device checks there, and test_ops.py the machine code.
"""

import pytest

from tests.runtimes import chip, run

GRID_SEARCH = """
from tinyml.model_selection import GridSearchCV
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import StandardScaler
from tinyml.svm import SVC

X = [[i % 3 * 4 + i * 7 % 11 / 11, i * 5 % 13 / 13] for i in range(18)]
y = [i % 3 for i in range(18)]
search = GridSearchCV(make_pipeline(StandardScaler(), SVC()), {"svc__C": [1, 10]}, cv=2)
assert search.fit(X, y).predict(X) == y
"""


def grid_search_stack():
    """The bytes of stack that a grid search over a pipeline uses, from the boot, with imports."""
    return chip.stack_used(GRID_SEARCH)


def test_a_grid_search_over_a_pipeline_uses_under_6_kb_of_stack():
    assert grid_search_stack() < 6 * 1024


def test_the_painted_stack_shows_at_least_what_the_interpreter_reports():
    source = """
import micropython
def descend(depth):
    return descend(depth - 1) if depth else micropython.stack_use()
assert 4000 < descend(30) < 8000
"""
    assert 4000 < chip.stack_used(source) < 9000
    assert chip.stack_used("pass", top_level=True) < 2000


def test_instructions_are_counted():
    source = """
import micropython
from instructions import count

@micropython.asm_thumb
def two_instructions_a_turn(r0):
    label(again)
    sub(r0, 1)
    bne(again)

print(count(two_instructions_a_turn, 500000))
"""
    assert 1_000_000 <= int(chip.run(source)) < 1_002_000


@pytest.mark.parametrize(
    "source, words",
    [
        ("print('so far'); 1 / 0", "(?s)so far.*ZeroDivisionError"),
        ("bytearray(64 * 1024)", "MemoryError"),
        ("import machine; machine.mem32[0x70000000]", "had a fault"),
    ],
)
def test_a_script_that_fails_is_a_failure(source, words):
    with pytest.raises(AssertionError, match=words):
        chip.run(source, heap_kb=64)


def test_a_script_that_hangs_is_a_failure():
    with pytest.raises(AssertionError, match="timed out"):
        chip.run("while True: pass", timeout=0.5)


@pytest.mark.parametrize("runtime", ["single", "chip"])
def test_code_in_flash_takes_less_heap(runtime, tmp_path):
    source = """
import gc
from tinyml.svm import SVC
SVC().fit([[0], [1]], [0, 1])
gc.collect()
print(gc.mem_alloc())
"""
    in_ram, in_flash = (int(run(runtime, source, tmp_path, flash=flash)) for flash in (False, True))
    assert in_flash < in_ram - 4096
