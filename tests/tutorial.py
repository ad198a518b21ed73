"""Following docs/tutorial.md from top to bottom, with a board on a serial port.

A block of Python is saved under the name on its first line, and a block of text is what the
commands before it print, where "..." stands for anything.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path

from tests.recordings import put
from tests.runtimes import ROOT, program

N_OUTPUTS = 14


def practice(name):
    return Path("practice", name).read_text().split()


class User:
    """Stands for standard input. On pressing Enter, it makes the next practice gesture."""

    def __init__(self, board, label):
        self.board = board
        files = sorted(Path("practice/gestures", label).iterdir())
        texts = [path.read_text().removeprefix("x,y,z").strip() for path in files]
        self.takes = iter("\n\n".join(texts).split("\n\n"))

    def readline(self):
        rest = practice("stream.csv")[:100]
        self.board.feel(next(self.takes).split() + rest)
        return "\n"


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
            case ["python3", "examples/practice.py", *words]:
                subprocess.check_output([sys.executable, ROOT / "examples/practice.py", *words])
                return ""
            case ["tinyml", "train", *words] if "--listen" in words:  # a tenth of the usual work
                return tinyml("train", *words, "--set", "n_copies=6", "max_iter=8")
            case ["tinyml", "record", folder, *words]:
                monkeypatch.setattr(sys, "stdin", User(board, Path(folder).name))
                return tinyml("record", folder, *words, "--port", board.port)
            case ["tinyml", "deploy", *words]:
                board.feel(practice("stream.csv"))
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
