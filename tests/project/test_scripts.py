"""Scripts that were written for scikit-learn run with only their imports changed."""

import re
from pathlib import Path

import pytest

from tests.runtimes import run

FOLDER = Path(__file__).parent.parent / "scripts"
SCRIPTS = sorted({path.stem for path in FOLDER.glob("*.py")} - {"__init__", "samples"})
ARRAY_SCRIPTS = sorted(f"arrays/{path.stem}" for path in FOLDER.glob("arrays/*.py"))


def places_for(name):
    """Monty's results are no arrays, and a board has neither NumPy nor pandas."""
    if name in SCRIPTS:
        return ["scikit-learn", "cpython", "monty"]
    needs_numpy = re.search("^import (numpy|pandas)", (FOLDER / f"{name}.py").read_text(), re.M)
    return ["scikit-learn", "cpython", *([] if needs_numpy else ["single"])]


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize(
    ("name", "where"), [(name, at) for name in SCRIPTS + ARRAY_SCRIPTS for at in places_for(name)]
)
def test_a_script(name, where, tmp_path):
    """Each script asserts its own results."""
    source = (FOLDER / f"{name}.py").read_text()
    if where != "scikit-learn":
        source = re.sub("^from sklearn", "from tinyml", source, flags=re.MULTILINE)
        assert "sklearn" not in source
    if where in ("monty", "single"):
        run(where, source, tmp_path)
    else:
        exec(compile(source, name, "exec"), {"__name__": "__main__"})
