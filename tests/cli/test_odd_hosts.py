"""The command line without processes, without a standard stream, and in an ASCII locale."""

import os
import subprocess
import sys

import pytest

from tests.runtimes import ROOT

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": ""}
# Pyodide has no _multiprocessing, and cannot fork or start a thread.
PYODIDE = """
import os, sys, threading
sys.modules["_multiprocessing"] = sys.modules["_posixshmem"] = None
def no_fork(): raise OSError(52, "Function not implemented")
def no_thread(self): raise RuntimeError("can't start new thread")
os.fork, threading.Thread.start, os.cpu_count = no_fork, no_thread, lambda: 2
from tinyml.host.cli import main
sys.exit(main())
"""


@pytest.fixture
def python(tmp_path):
    rows = "".join(f"{i}.5,thé\n{30 + i}.5,café\n" for i in range(10))
    (tmp_path / "d.csv").write_text("x,espèce\n" + rows, encoding="utf-8")

    def run(*words, closed=None):
        return subprocess.run(
            [sys.executable, *words],
            cwd=tmp_path,
            env={**os.environ, **ASCII, "PYTHONPATH": str(ROOT)},
            capture_output=True,
            encoding="utf-8",
            preexec_fn=None if closed is None else lambda: os.close(closed),
        )

    return run


def test_tune_needs_no_processes_or_threads(python):
    words = "tune d.csv --target last -o m.tml --seconds 0.2 --jobs 2".split()
    done = python("-c", PYODIDE, *words)
    assert (done.returncode, done.stderr) == (0, "")
    assert "no processes" in done.stdout and "1.0000" in done.stdout


def test_accents_in_an_ascii_locale(python):
    trained = python("-m", "tinyml", "train", "d.csv", "--target", "espèce", "-o", "m.tml")
    assert trained.returncode == 0 and "café" in trained.stdout
    predicted = python("-m", "tinyml", "predict", "m.tml", "d.csv")
    assert predicted.stdout.split() == ["prediction"] + ["thé", "café"] * 10


@pytest.mark.parametrize(
    "closed, words, message",
    [
        (0, "train - -o m.tml", "tinyml: standard input is closed"),
        (1, "predict m.tml d.csv", "tinyml: standard output is closed"),
        (0, "train d.csv --target last -o m.tml", ""),
        (1, "train d.csv --target last -o m.tml", ""),
        (2, "train d.csv --target last -o m.tml", ""),
    ],
)
def test_a_closed_stream(python, closed, words, message):
    done = python("-m", "tinyml", *words.split(), closed=closed)
    assert done.returncode == (2 if message else 0)
    assert done.stderr.partition(",")[0] == message
