"""No command destroys an input, another output, or what a user or a board has made."""

import os
import random
import runpy
import stat
import subprocess
import sys
from array import array
from pathlib import Path

import pytest

from tests.runtimes import ROOT, command
from tinyml.host.cli import main
from tinyml.host.files import write_file
from tinyml.modelfile import load, save
from tinyml.neighbors import KNeighborsRegressor

chance = random.Random(0)
X = [[chance.randrange(64) / 16, chance.randrange(64) * 4.0] for _ in range(40)]
AMOUNTS = [5000 + 300 * a * a - 2 * b for a, b in X]
KINDS = ["high" if 64 * a > b else "low" for a, b in X]
TRAIN = ("train", "d.csv", "--target", "y", "--folds", 0, "-o", "m.tml")


def table(y, name="d.csv"):
    Path(name).write_text("a,b,y\n" + "".join(f"{a},{b},{v}\n" for (a, b), v in zip(X, y)))


def snapshot(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def on_board(lines="", script="import main"):
    """What the bundle in `out` prints in single precision, with only its own modules."""
    words, env = command("single", 1024)
    options = {"cwd": "out", "env": {**env, "MICROPYPATH": ":"}, "input": lines, "text": True}
    return subprocess.check_output([*words, "-c", script], **options).splitlines()


def on_host(monkeypatch):
    """The names in the bundle's main.py, once it has run out of lines."""
    with open(os.devnull) as nothing:
        monkeypatch.setattr(sys, "stdin", nothing)
        return runpy.run_path("out/main.py")


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # five epochs do not converge
@pytest.mark.parametrize(
    "y, words",
    [
        (AMOUNTS, "--model svr --set C=5"),
        (AMOUNTS, "--model svr --set kernel=linear --scale minmax --int8"),
        (AMOUNTS, "--model kernel-ridge --set kernel=rbf alpha=0.1"),
        (AMOUNTS, "--model mlp-regressor --set hidden_layer_sizes=3,2 max_iter=5 --seed 7"),
        (AMOUNTS, "--model knn-regressor --set n_neighbors=2 --scale none"),
        (KINDS, "--model svc --set C=inf class_weight={'low':2}"),
        (KINDS, "--model forest --set n_estimators=3 --seed 4"),
        (KINDS, "--model logistic --int8"),
        (sorted(KINDS), "--model knn --set n_neighbors=1 --window 4"),
    ],
)
def test_a_bundle_trains_the_file_that_the_command_did(tinyml, monkeypatch, y, words):
    table(y)
    tinyml(*TRAIN, *words.split())
    tinyml("bundle", "m.tml", "-o", "out", "--learn", "--source")
    train = on_host(monkeypatch)["train"]
    Path("out/model.tml").unlink()
    train(X, y)
    assert Path("out/model.tml").read_bytes() == Path("m.tml").read_bytes()


@pytest.mark.parametrize("words", ["", "--int8"])
def test_a_board_trains_the_same_regressor(tinyml, words):
    table(AMOUNTS)
    tinyml(*TRAIN, "--model", "svr", "--set", "C=5", *words.split())
    tinyml("bundle", "m.tml", "-o", "out", "--learn", "--source")
    on_board(script=f"import main; main.train({X}, {AMOUNTS})")
    assert load("out/model.tml").predict(X) == pytest.approx(load("m.tml").predict(X), abs=30)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_tuned_model_is_trained_again_as_it_was_tuned(tinyml, monkeypatch):
    table(AMOUNTS)
    tinyml("tune", "d.csv", "--target", "y", "--seconds", 0.3, "--scale", "minmax", "-o", "m.tml")
    tinyml("bundle", "m.tml", "-o", "out", "--learn", "--source")
    on_host(monkeypatch)["train"](X, AMOUNTS)
    assert Path("out/model.tml").read_bytes() == Path("m.tml").read_bytes()


def test_a_file_without_settings_gets_a_note(tmp_path, capsys):
    released = ROOT / "tests/samples/53f7963/models/columns-regression.tml"
    assert main(["bundle", str(released), "-o", str(tmp_path), "--learn", "--source"]) == 0
    assert "default settings" in capsys.readouterr().err


def test_a_failed_training_leaves_the_model_that_was_there(tinyml):
    table(KINDS)
    tinyml(*TRAIN)
    tinyml("bundle", "m.tml", "-o", "out", "--learn", "--source")
    script = "import main\ntry: main.train([[0, 0]], ['one'])\n"
    script += "except ValueError: print(main.model.predict_one([4, 0]))"
    assert on_board(script=script) == ["high"]


def test_a_model_that_has_learned_is_not_overwritten(tinyml):
    table(KINDS)
    tinyml(*TRAIN, "--model", "knn", "--resumable", "--set", "n_neighbors=1")
    bundle = ("bundle", "m.tml", "-o", "out", "--learn", "--source")
    tinyml(*bundle)
    assert on_board("9,999=new\nsave\n9,999\n") == ["new"]
    before = snapshot()
    assert "model.tml" in tinyml(*bundle, status=2) and snapshot() == before
    tinyml("bundle", "out/model.tml", *bundle[2:])  # which does not make it ours to replace
    assert "--force" in tinyml(*bundle, status=2)
    tinyml(*bundle, "--force")
    assert load("out/model.tml").classes_ == ["high", "low"]


@pytest.mark.parametrize(
    "name, flag",
    [
        ("main.py", "--source"),
        ("model.tml", "--source"),
        ("tinyml/__init__.py", "--source"),
        ("model.c", "--c"),
        ("model.h", "--c"),
    ],
)
def test_a_users_file_is_not_overwritten(tinyml, name, flag):
    table(KINDS)
    tinyml(*TRAIN)
    mine = Path("out", name)
    mine.parent.mkdir(parents=True)
    mine.write_text("mine")
    assert name in tinyml("bundle", "m.tml", "-o", "out", flag, status=2)
    assert snapshot("out") == {mine: b"mine"}
    tinyml("bundle", "m.tml", "-o", "out", flag, "--force")
    assert mine.read_bytes() != b"mine"


@pytest.mark.parametrize("flag", ["--source", "--c"])
def test_an_untouched_bundle_is_replaced(tinyml, flag):
    for y in (KINDS, AMOUNTS):
        table(y)
        tinyml(*TRAIN)
        tinyml("bundle", "m.tml", "-o", "out", flag)
    tinyml("bundle", "m.tml", "-o", "fresh", flag)
    for path, content in snapshot("fresh").items():
        assert path.name == ".tinyml-bundle" or Path("out", *path.parts[1:]).read_bytes() == content


def test_an_edited_program_is_kept_beside_the_new_one(tinyml):
    table(KINDS)
    tinyml(*TRAIN)
    bundle = ("bundle", "m.tml", "-o", "out", "--source")
    tinyml(*bundle)
    Path("out/main.py").write_text("mine")
    Path("out/model.tml").unlink()
    tinyml(*bundle)
    assert Path("out/main.py").read_text() == "mine"
    Path("out/main.py.new").write_text("mine too")
    assert "main.py.new" in tinyml(*bundle, status=2)


def test_not_even_force_overwrites_the_model_being_bundled(tinyml):
    table(KINDS)
    tinyml(*TRAIN[:-1], "model.c")
    assert "input" in tinyml("bundle", "model.c", "-o", ".", "--c", "--force", status=2)


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize(
    "victim, words",
    [
        ("d.csv", "train d.csv -o alias"),
        ("d.csv", "predict m.tml d.csv -o alias"),
        ("m.tml", "predict m.tml d.csv -o alias"),
        ("m.tml", "plot m.tml d.csv -o alias"),
        ("d.csv", "convert d.csv -o alias"),
        ("d.csv", "tune d.csv -o t.tml --plot alias"),
        ("m.tml", "tune d.csv -o m.tml --plot alias"),
    ],
)
def test_no_output_is_an_input_or_another_output(tinyml, link, victim, words):
    table(KINDS)
    tinyml(*TRAIN)
    link(victim, "alias")
    before = snapshot()
    assert "alias" in tinyml(*words.split(), status=2) and snapshot() == before


@pytest.mark.parametrize("plot", ["t.svg", "./t.svg", "dangling", "here/t.svg"])
def test_two_outputs_that_do_not_exist_yet(tinyml, plot):
    table(KINDS)
    os.symlink("t.svg", "dangling")
    os.symlink(".", "here")
    assert "same file" in tinyml("tune", "d.csv", "-o", "t.svg", "--plot", plot, status=2)


def test_an_input_that_comes_through_standard_input(tinyml, monkeypatch):
    table(KINDS)
    with open("d.csv") as stream:
        monkeypatch.setattr(sys, "stdin", stream)
        assert "overwrite an input" in tinyml("train", "-", "-o", "d.csv", status=2)


@pytest.mark.parametrize("name", ["o.csv.tmp", "o.csv.new"])
def test_an_input_with_a_temporary_name_is_unharmed(tinyml, name):
    table(KINDS)
    table(KINDS, name)
    tinyml(*TRAIN)
    before = snapshot()
    tinyml("predict", "m.tml", name, "-o", "o.csv")
    assert snapshot() == {**before, Path("o.csv"): Path("o.csv").read_bytes()}


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_mode_and_a_link_survive(tmp_path, link):
    real, alias = tmp_path / "real", tmp_path / "alias"
    real.write_text("old")
    real.chmod(0o640)
    link(real, alias)
    write_file(str(alias), b"new")
    assert real.read_text() == "new" and real.samefile(alias)
    assert stat.S_IMODE(real.stat().st_mode) == 0o640 and len(os.listdir(tmp_path)) == 2


def test_a_bundle_outlives_a_read_only_disk(tinyml):
    table(KINDS)
    tinyml(*TRAIN, "--model", "knn", "--resumable", "--set", "n_neighbors=1")
    tinyml("bundle", "m.tml", "-o", "out", "--learn", "--source")
    read_only = "import os, vfs; here = os.getcwd(); vfs.umount('/')\n"
    read_only += "vfs.mount(vfs.VfsPosix(), '/', readonly=True); os.chdir(here); import main"
    error, answer = on_board("9,999=new\nsave\n9,999\n", read_only)
    assert error.startswith("error: cannot save") and answer == "new"


# Each is exactly a 32-bit float, and needs more than seven digits.
EXACT = [1700000128.0, 1700000256.0, 101300.0078125, -16777215.0, 1 + 2**-23, 3 * 2.0**-40, 0.0]


@pytest.fixture
def recall(tinyml):
    """A model that answers EXACT[i] for the row [i]."""
    save(KNeighborsRegressor(1).fit([[i] for i in range(len(EXACT))], EXACT), "m.tml")
    return "".join(f"{i}\n" for i in range(len(EXACT)))


def test_predict_prints_every_digit(tinyml, recall):
    Path("q.csv").write_text(recall)
    _, *lines = tinyml("predict", "m.tml", "q.csv").split()
    assert list(array("f", map(float, lines))) == EXACT and lines[0] == "1700000128"


def test_a_bundle_prints_every_digit(tinyml, recall):
    tinyml("bundle", "m.tml", "-o", "out", "--source")
    lines = on_board(recall)
    assert [float(line) for line in lines] == pytest.approx(EXACT, rel=1e-8, abs=0)
    assert lines[0] == "1700000128.0"


def test_rules_and_axes_have_their_digits(tinyml):
    Path("d.csv").write_text("a,y\n" + "0.001,p\n0.002,q\n" * 4)
    tinyml(*TRAIN, "--model", "tree")
    assert "a <= 0.0015" in tinyml("info", "m.tml", "--rules")
    table([1.7e9 + 128 * i + 0.5 for i in range(4)] * 10)
    tinyml(*TRAIN, "--model", "knn-regressor")
    tinyml("plot", "m.tml", "d.csv", "-o", "p.svg")
    assert ">1700000200<" in Path("p.svg").read_text(encoding="utf-8")


def test_a_target_far_from_0_keeps_its_digits(tinyml):
    table([1.7e9 + 10 * a for a, _ in X])
    tinyml(*TRAIN, "--model", "svr")
    assert load("m.tml").score(X, [1.7e9 + 10 * a for a, _ in X]) > 0.9
