"""The device code on every interpreter."""

import pytest

from tests.runtimes import EVERY, ROOT, run


@pytest.mark.parametrize("runtime", EVERY)
def test_every_learner_runs(runtime, tmp_path):
    source = (ROOT / "tests/device/checks.py").read_text()
    assert run(runtime, source, tmp_path) == "passed 8\n"
