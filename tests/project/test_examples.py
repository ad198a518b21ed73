"""Each example runs on CPython and MicroPython, and shows what it says it shows."""

import re
import subprocess
from xml.etree import ElementTree

import pytest

from tests.boards.heaps import bundle
from tests.data import EXAMPLES
from tests.runtimes import command

# For each example, a claim on its text and on the numbers with a decimal point in it.
CLAIMS = {
    "separators": lambda _, n: n[0] == n[2] == 1 and n[1] < n[3],
    "outlier": lambda _, n: n[1] == 1 > n[3] and n[2] > 3 * n[0],
    "ring": lambda _, n: n[0] < 0.8 and n[1] == 1 and n[2] < 0.01,
    "rbf_width": lambda _, n: n[0] > n[2] > n[4] and n[3] > max(n[1], n[5]) + 0.03,
    "strings": lambda _, n: n[0] >= 0.9,
    "xor": lambda _, n: n[0] <= 0.75 and n[1] == 1,
    "choose_k": lambda _, n: n[0] == 1 and n[3] > max(n[1], n[5]) + 0.03,
    "restaurant": lambda text, n: min(n[6:8]) > max(0.9, *n[:2]) and "patrons=" in text,
    "circle": lambda text, _: all(
        part in text for part in ("manhattan says out", "chebyshev says in", "between 0 and 135")
    ),
    "spelling": lambda text, _: text.split()[2::3] == ["kernel", "neighbour", "perceptron", "?"],
    "documents": lambda text, _: re.findall(r"-> (\w+)", text) == ["cooking", "electronics"],
    "practice": lambda text, _: text.startswith("Wrote gestures/"),  # test_tutorial.py uses them
    "watch": lambda text, n: (
        n[2] > 50 > 15 > n[1]
        and n[3] > 50
        and n[5] <= 3
        and f"```text\n{text}```" in (EXAMPLES.parent / "docs/watch.md").read_text()
    ),
}


def test_every_example_has_a_claim():
    assert {path.stem for path in EXAMPLES.glob("*.py")} == {*CLAIMS, "shared"}


# test_board.py runs the watch on MicroPython, in its heap.
RUNS = [(name, "cpython") for name in CLAIMS]
RUNS += [(name, "single") for name in CLAIMS if name != "watch"]
PICO_HEAP_KB = 140
FROM_A_BUNDLE = ("choose_k", "restaurant")  # the others fit even with the whole package, unlinked


@pytest.mark.parametrize("name, runtime", RUNS)
def test_example(name, runtime, tmp_path):
    words, env = command(runtime, PICO_HEAP_KB) if runtime == "single" else command(runtime)
    env.pop("PYTHONPATH")
    script = EXAMPLES / f"{name}.py"
    if runtime == "single" and name in FROM_A_BUNDLE:
        script = bundle(tmp_path, runtime=runtime, what=script) / "main.py"
        env["MICROPYPATH"] = ""
    done = subprocess.run([*words, script], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    numbers = [float(word) for word in re.findall(r"-?\d+\.\d+", done.stdout)]
    assert CLAIMS[name](done.stdout, numbers), done.stdout
    for picture in re.findall(r"Drew (\S+)", done.stdout):
        assert ElementTree.parse(tmp_path / picture).getroot().tag.endswith("svg")
