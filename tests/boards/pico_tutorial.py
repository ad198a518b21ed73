"""The tutorial on the emulated Pico. It takes minutes, so pytest runs it only when it is named."""

import os
from itertools import pairwise

import pytest

from tests.runtimes.serial_boards import Pico
from tests.runtimes.tools import TOOLS
from tests.tutorial import follow_tutorial
from tinyml.host.bundle.compiler import find_compiler

PERIOD_MS = 20


def test_the_tutorial_on_a_pico(tinyml, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(TOOLS / "pico/compiler/mpy_cross"), prepend=os.pathsep)

    def no_read_was_missed():
        times = pico.read_times()
        longest = max(after - before for before, after in pairwise(times))
        print(f"{len(times)} reads in {times[-1] - times[0]:.0f} ms, at most {longest:.1f} apart")
        assert len(times) - 1 == pytest.approx((times[-1] - times[0]) / PERIOD_MS, abs=0.5)
        assert longest < 2 * PERIOD_MS

    with Pico(tmp_path / "pico") as pico:
        assert find_compiler().release.startswith("1.27")
        follow_tutorial(pico, tinyml, monkeypatch, no_read_was_missed)
