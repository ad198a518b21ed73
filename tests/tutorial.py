"""Following docs/tutorial.md from top to bottom, with a board on a serial port.

A block of Python is saved under the name on its first line, and a block of text is what the
commands before it print, where "..." stands for anything.
"""

import io
import re
import shlex
import subprocess
import sys
from pathlib import Path

from tests.recordings import put
from tests.runtimes import ROOT, program

READS_IN_A_TAKE = 101  # the last tells that its time is up
N_OUTPUTS = 11


def practice(name):
    return Path("practice", name).read_text().split()


def takes_of(label):
    """The practice gestures, each followed by as much rest as fills a take."""
    rest, samples = practice("stream.csv")[:100], []
    for path in sorted(Path("practice/gestures", label).iterdir()):
        for take in path.read_text().removeprefix("x,y,z").strip().split("\n\n"):
            samples += (take.split() + rest)[:READS_IN_A_TAKE]
    return samples


def follow_tutorial(board, tinyml, monkeypatch, after_moving=lambda: None):
    """`after_moving` is called whenever the board's program has had its gestures."""

    def move(recording):
        printed = board.output_after_reset(practice(recording))
        after_moving()
        return printed

    def run(line):
        match shlex.split(line):
            case ["python3", "-m", "pip", "install", *_]:  # test_docs.py installs the package
                return ""
            case ["python3", "examples/practice.py", "practice"]:  # the sensor needed it sooner
                return ""
            case ["tinyml", "record", folder, *words]:
                board.feel(takes_of(Path(folder).name))
                monkeypatch.setattr(sys, "stdin", io.StringIO("\n" * 100))
                return tinyml("record", folder, *words, "--port", board.port)
            case ["tinyml", "deploy", *words]:
                return tinyml("deploy", *words, "--port", board.port)
            case ["tinyml", *words]:
                return tinyml(*words)
            case ["mpremote", "repl"]:
                return move("stream.csv")
            case ["mpremote", "run", "teach.py"]:  # which is main.py by now
                return move("lifts.csv")
            case ["mpremote", *words]:
                board.stop_program()
                subprocess.run(
                    [sys.executable, "-m", "mpremote", "connect", board.port, *words], check=True
                )
                return ""
            case ["cd", folder, "&&", "micropython", script, "<", recording]:
                words, typed = [program("micropython"), script], Path(folder, recording).read_text()
                return subprocess.check_output(words, cwd=folder, input=typed, text=True)
        raise AssertionError(line)

    subprocess.check_output([sys.executable, ROOT / "examples/practice.py", "practice"])
    page, printed, n_checked = (ROOT / "docs/tutorial.md").read_text(), "", 0
    for language, text in re.findall(r"^```(\w+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        if language == "python":
            put(text.split()[1], text)
        elif language == "sh":
            printed = "".join(map(run, text.splitlines()))
        else:
            pattern = re.escape(text).replace("\\.\\.\\.\\\n", "(.*\n)*").replace(r"\.\.\.", ".*")
            assert re.fullmatch(pattern, printed), printed
            n_checked += 1
    assert n_checked == N_OUTPUTS
