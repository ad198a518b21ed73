"""The tutorial, on the unix port. tests/boards/pico_tutorial.py follows it on an emulated Pico."""

import os

from tests.runtimes import program
from tests.runtimes.serial_boards import UnixBoard
from tests.tutorial import follow_tutorial


def test_the_tutorial(tinyml, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", os.path.dirname(program("mpy-cross")), prepend=os.pathsep)
    with UnixBoard(tmp_path / "unix") as board:
        follow_tutorial(board, tinyml, monkeypatch)
