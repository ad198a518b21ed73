"""`tinyml deploy`, through mpremote, to the unix port on a pseudo-terminal."""

import os
import pty
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.runtimes import program
from tests.runtimes.serial_boards import UnixBoard
from tinyml.anomaly import AnomalyDetector
from tinyml.host.board import link, payload
from tinyml.host.bundle.compiler import Compiler
from tinyml.host.cli import main
from tinyml.linear_model import Ridge
from tinyml.modelfile import save
from tinyml.neighbors import KNeighborsClassifier
from tinyml.quantization import quantize
from tinyml.svm import SVC

X, y = [[0, 0], [1, 2], [9, 8], [10, 10]], ["low", "low", "high", "high"]
COMPILED = {}

OFF_BY_ONE = b"""
right_sums = network_sums
def network_sums(model, row):
    sums = right_sums(model, row)
    sums[0] += 1
    return sums
"""
# As boot.py, these make the board lose power at the second file, or have a disk of three blocks.
UNPLUGGED = """
import builtins, sys
plain, written = builtins.open, []
def open(path, mode="r"):
    written.extend([path] if "w" in mode else [])
    return sys.exit() if len(written) == 2 else plain(path, mode)
"""
SMALL_DISK = """
import os as plain, sys
class Os:
    __getattr__ = lambda self, name: getattr(plain, name)
    statvfs = lambda self, path: (4096, 4096, 3, 3, 3)
sys.modules["os"] = Os()
"""


@pytest.fixture
def board(tinyml, tmp_path, monkeypatch):
    """With an 8-bit classifier in m.tml, and a regressor in line.tml."""
    monkeypatch.setenv("PATH", os.path.dirname(program("mpy-cross")), prepend=os.pathsep)
    run = Compiler._run

    def run_once(compiler, *arguments):
        if arguments not in COMPILED:
            COMPILED[arguments] = run(compiler, *arguments)
        return COMPILED[arguments]

    monkeypatch.setattr(Compiler, "_run", run_once)
    save(quantize(SVC(kernel="linear").fit(X, y), X), "m.tml")
    save(Ridge(alpha=0).fit([[0], [1]], [1, 3]), "line.tml")
    with UnixBoard(tmp_path / "unix") as board:
        yield board


@pytest.fixture
def deploy(tinyml, board):
    return lambda *words, **status: tinyml("deploy", *words, "--port", board.port, **status)


def files_on(board):
    paths = (path for path in board.disk.rglob("*") if path.is_file())
    return {path.relative_to(board.disk).as_posix(): path.read_bytes() for path in paths}


def test_one_model_replaces_another_whole(deploy, board):
    Path("rows.csv").write_text("0,1\n9,9\n2,2\n")
    assert "3 of 3 as on this computer" in deploy("m.tml", "--check", "rows.csv")
    assert board.output_after_reset(typed="0,1\n9,9\n") == "low\nhigh\n"
    assert b"network_sums" in files_on(board)["model.mpy"]

    assert "8 of 8 as on this computer" in deploy("line.tml")
    assert float(board.output_after_reset(typed="10\n")) == pytest.approx(21)
    assert b"network_sums" not in files_on(board)["model.mpy"]
    assert sorted(os.listdir(board.disk)) == [".tinyml-deployed", "main.py", "model.mpy"]


def test_a_program_that_loads_its_model_gets_a_bundle(deploy, board):
    program = "from tinyml.modelfile import load\nprint(load('model.tml').predict_one([10]))"
    (board.disk / "main.py").write_text(program)
    deploy("line.tml")
    assert float(board.output_after_reset()) == pytest.approx(21)

    # Another model's file, copied by hand, finds this one's code.
    shutil.copy("m.tml", board.disk / "model.tml")
    assert "does not match this model" in board.output_after_reset().splitlines()[-1]


def test_work_on_the_board_is_replaced_only_by_force(deploy, board):
    (board.disk / "main.py").write_text("print('mine')")
    assert "main.py is your own" in deploy("line.tml")
    assert board.output_after_reset() == "mine\n"

    learned = Path("m.tml").read_bytes()
    for name in ("model.tml.new", "model.tml"):  # a power cut in `save` leaves the first
        (board.disk / name).write_bytes(learned)
        before = files_on(board)
        assert f"mpremote cp -r :{name} " in deploy("line.tml", "--learn", status=2)
        assert files_on(board) == before

    deploy("line.tml", "--force")
    assert float(board.output_after_reset(typed="0\n")) == pytest.approx(1)
    assert files_on(board)["model.tml"] == learned  # an export has no use for that name


def test_a_deployed_detector_names_the_feature_at_fault(deploy, board):
    save(AnomalyDetector().fit([[i % 7, i % 5] for i in range(200)]), "detector.tml")
    deploy("detector.tml")
    assert board.output_after_reset(typed="3,2\n3,90\n") == "1\n-1 2\n"  # the second column


def test_a_program_is_deployed_with_the_module_beside_it(deploy, board):
    Path("rows.py").write_text(f"X, y = {X}, {y}")
    fitting = "from tinyml.svm import SVC\nprint(SVC().fit(rows.X, rows.y).predict_one([9, 9]))"
    Path("mine.py").write_text("import rows\n" + fitting)
    (board.disk / "main.py").write_text("print('earlier')")
    assert "may be your work" in deploy("mine.py", status=2)
    assert "mpremote run mine.py" in deploy("mine.py", "--force")
    assert board.output_after_reset() == "high\n"


def test_a_sensor_is_tried_and_serves_later_models(deploy, board, capsys):
    Path("probe.py").write_text("def samples():\n    yield [9, 9]\n")
    main(["deploy", "line.tml", "--sensor", "probe.py", "--port", board.port])
    assert "gives 2 numbers, and the model takes 1" in capsys.readouterr().err
    deploy("m.tml")
    assert board.output_after_reset() == "high\n"


def test_a_wrong_twin_is_reported_and_not_installed(deploy, board, monkeypatch):
    """Its fault changes no label."""
    run = Compiler._run

    def spoil(compiler, name, source, march):
        if b"def network_sums" in source:  # before the line that gathers the module's functions
            at = source.rindex(b"\n", 0, source.index(b" = Namespace("))
            source = source[:at] + OFF_BY_ONE + source[at:]
        return run(compiler, name, source, march)

    monkeypatch.setattr(Compiler, "_run", spoil)
    Path("rows.csv").write_text("0,1\n9,9\n")
    report = deploy("m.tml", "--check", "rows.csv", status=1)
    assert "0 of 2 as on this computer" in report and "answer 1 has a score of" in report
    assert files_on(board) == {}


def test_unplugging_half_way_loses_nothing(deploy, board):
    deploy("line.tml")
    (board.disk / "boot.py").write_text(UNPLUGGED)
    assert "was unplugged" in deploy("m.tml", status=2)
    (board.disk / "boot.py").unlink()
    board.reset()
    assert float(board.output_after_reset(typed="10\n")) == pytest.approx(21)

    deploy("line.tml")
    assert not (board.disk / ".tinyml-new").exists()


def test_what_cannot_fit_is_refused_before_copying(deploy, board):
    rows = [[i % 97] * 60 for i in range(1000)]  # 240,000 bytes
    save(KNeighborsClassifier(algorithm="brute").fit(rows, [0, 1] * 500), "big.tml")
    assert "bytes of heap, and the board has" in deploy("big.tml", status=2)
    (board.disk / "boot.py").write_text(SMALL_DISK)
    assert "12,288 are free" in deploy("m.tml", status=2)
    assert list(files_on(board)) == ["boot.py"]


def test_a_model_that_runs_out_of_heap_there_is_taken_away(deploy, board, monkeypatch):
    monkeypatch.setattr(payload, "LEAST_CODE_HEAP", 0)  # so that nothing foresees it
    board.heap_kb = 36
    board.reset()
    assert "MemoryError" in deploy("m.tml", "--learn", status=2)
    assert files_on(board) == {}


@pytest.mark.parametrize("command", [("deploy", "m.tml"), ("record", "takes/up")])
def test_without_a_board_or_the_extra(tinyml, board, monkeypatch, command):
    assert "no board is there" in tinyml(*command, "--port", "absent", status=2)
    ports = [SimpleNamespace(device="built-in", vid=None)]
    monkeypatch.setattr("serial.tools.list_ports.comports", lambda: ports)
    assert "no board is on USB" in tinyml(*command, status=2)
    ports += [SimpleNamespace(device=name, vid=1) for name in ("one", "other")]
    assert "'one', 'other'; choose" in tinyml(*command, status=2)
    monkeypatch.setitem(sys.modules, "mpremote.transport", None)
    assert ".[board]" in tinyml(*command, status=2)
    assert not Path("takes").exists()


def test_without_a_compiler(deploy, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr("sysconfig.get_path", lambda name: "absent")
    assert "needs mpy-cross" in deploy("m.tml", status=2)


def test_a_port_that_stays_silent(tinyml, board, monkeypatch):
    monkeypatch.setattr(link, "BYTE_SECONDS", 0.1)
    with open((ends := pty.openpty())[0]), open(ends[1]):
        message = tinyml("deploy", "m.tml", "--port", os.ttyname(ends[1]), status=2)
    assert "does not answer as MicroPython" in message
