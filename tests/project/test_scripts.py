"""Scripts that were written for scikit-learn run with only their imports changed."""

import re
from pathlib import Path

import pytest

from tests.runtimes import run_monty

FOLDER = Path(__file__).parent.parent / "scripts"
SCRIPTS = sorted({path.stem for path in FOLDER.glob("*.py")} - {"__init__", "samples"})


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("where", ["scikit-learn", "cpython", "monty"])
@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script(name, where):
    """Each script asserts its own results."""
    source = (FOLDER / f"{name}.py").read_text()
    if where != "scikit-learn":
        source = re.sub("^from sklearn", "from tinyml", source, flags=re.MULTILINE)
        assert "sklearn" not in source
    if where == "monty":
        run_monty(source)
    else:
        exec(compile(source, name, "exec"), {"__name__": "__main__"})
