"""The device code on every interpreter."""

import pytest

from tests.runtimes import EVERY, ROOT, run


@pytest.mark.parametrize("runtime", EVERY)
def test_every_learner_runs(runtime, tmp_path):
    source = (ROOT / "tests/device/checks.py").read_text()
    # One session imports every learner, which is more than the chip's usual heap is meant for.
    assert run(runtime, source, tmp_path, heap_kb=1024) == "passed 8\n"
