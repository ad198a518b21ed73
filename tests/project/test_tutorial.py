"""docs/tutorial.md, followed from top to bottom. The emulated chip stands in for the board.

A block of Python is saved under the name on its first line, and a block of text is what the
commands before it print, where "..." stands for anything.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from tests.recordings import put
from tests.runtimes import ROOT, chip, program

# What the sensor feels while each program runs:
MOVEMENTS = {
    "record.py": "stream.csv",
    "board/main.py": "stream.csv",
    "learner/main.py": "lifts.csv",
}

# The chip has no clock, no pins and no disk to write to.
HARDWARE = """
import io, struct, sys, vfs

class Over(BaseException):
    pass

class Pin:
    OUT = 1
    def __init__(self, *_): pass
    def on(self): pass
    def off(self): pass

class I2C:
    def __init__(self, bus, sda, scl):
        self.lines = open("/rom/movements.csv")
    def writeto_mem(self, address, register, value): pass
    def readfrom_mem(self, address, register, count):
        line = self.lines.readline()
        if not line:
            raise Over
        return struct.pack(">hhh", *map(int, line.split(",")))

class machine:
    I2C, Pin = I2C, Pin

class time:
    ticks_ms = lambda: 0
    ticks_diff = lambda a, b: a - b
    sleep_ms = lambda ms: None

class Sink(io.IOBase):
    def write(self, data): return len(data)
    def ioctl(self, request, argument): return 0
    def __enter__(self): return self
    def __exit__(self, *_): pass
    def flush(self): pass
    def close(self): pass

class Disk:
    "It reads the ROM, and forgets what is written."
    def mount(self, *_): pass
    def chdir(self, path): pass
    def getcwd(self): return "/"
    def stat(self, path): return os.stat("/rom/" + path)
    def open(self, path, mode): return Sink() if "w" in mode else open("/rom/" + path, mode)
    def rename(self, old, new): pass

import os
vfs.mount(Disk(), "/disk")
os.chdir("/disk")
sys.path[:] = ["/rom"]
sys.modules["machine"], sys.modules["time"] = machine, time
try:
    import program
except Over:
    pass
"""
HEAP_KB = 200


def mpremote(verb, *words):
    """The board's files are in the folder `flash`."""
    flash = Path("flash")
    if verb == "rm":
        shutil.rmtree(flash / words[-1].removeprefix(":"))
    elif verb == "cp":
        flash.mkdir(exist_ok=True)
        for source in (Path(word) for word in words[:-1] if word != "-r"):
            (shutil.copytree if source.is_dir() else shutil.copy)(source, flash / source.name)
    else:
        assert verb == "run"
        shutil.copy(words[0], flash / "program.py")
        shutil.copy(MOVEMENTS[words[0]], flash / "movements.csv")
        return chip.run(HARDWARE, flash, HEAP_KB, path=Path("nothing"))
    return ""


def check_recording(printed):
    """It is not saved, so that the practice file stays."""
    header, _, rest = printed.partition("\n")
    takes = [take.split() for take in rest.strip().split("\n\n")]
    assert header == "x,y,z" and [len(take) for take in takes] == [100] * 4
    assert takes[0] == Path("stream.csv").read_text().split()[:100]


def test_the_tutorial(tinyml, monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(program("mpy-cross")), prepend=os.pathsep)
    Path("nothing").mkdir()

    def run(line):
        match shlex.split(line):
            case ["python3", "-m", "pip", "install", *_]:  # test_docs.py installs the package
                return ""
            case ["python3", script]:
                return subprocess.check_output([sys.executable, ROOT / script], text=True)
            case ["mpremote", *words, ">", _]:
                check_recording(mpremote(*words))
                return ""
            case ["mpremote", *words]:
                return mpremote(*words)
            case ["cd", folder, "&&", "micropython", script]:
                tinyml("bundle", "gestures.tml", "--source", "-o", folder)
                return subprocess.check_output(
                    [program("micropython"), script], cwd=folder, text=True
                )
            case ["tinyml", *words]:
                return tinyml(*words)
        raise AssertionError(line)

    page, printed, n_checked = (ROOT / "docs/tutorial.md").read_text(), "", 0
    for language, text in re.findall(r"^```(\w+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        if language == "python":
            put(text.split()[1], text)
        elif language == "sh":
            printed = "".join(map(run, text.splitlines()))
        elif text.startswith("gestures/"):
            for folder, *files in map(str.split, text.splitlines()[1:]):
                assert sorted(os.listdir("gestures/" + folder)) == files
        else:
            pattern = re.escape(text).replace("\\.\\.\\.\\\n", "(.*\n)*").replace(r"\.\.\.", ".*")
            assert re.fullmatch(pattern, printed), printed
            n_checked += 1
    assert n_checked == 9
