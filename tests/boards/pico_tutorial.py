"""The tutorial on the emulated Pico. It takes minutes, so pytest runs it only when it is named."""

import os

import pytest

from tests.runtimes.serial_boards import Pico
from tests.runtimes.tools import TOOLS
from tests.tutorial import follow_tutorial
from tinyml.host.bundle.compiler import find_compiler

PERIOD_MS = 20
MOST_LATE_MS = 100  # as the tutorial says


def test_the_tutorial_on_a_pico(tinyml, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(TOOLS / "pico/compiler/mpy_cross"), prepend=os.pathsep)

    def no_read_was_missed():
        """Each missed read would put all the later ones a period behind, for good."""
        times = pico.read_times()
        behind = [time - n * PERIOD_MS for n, time in enumerate(times)]
        latest = max(behind) - min(behind)
        print(f"{len(times)} reads in {times[-1] - times[0]:.0f} ms, at most {latest:.0f} ms late")
        assert min(behind[-50:]) == pytest.approx(min(behind[:50]), abs=2)
        assert latest < MOST_LATE_MS

    with Pico(tmp_path / "pico") as pico:
        assert find_compiler().release.startswith("1.27")
        follow_tutorial(pico, tinyml, monkeypatch, no_read_was_missed)
