"""A bundle's code in flash: frozen into a firmware, or deployed as a ROM image.

MicroPython's own tools judge both: its freezer, and mpremote's maker of images.
"""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.estimators.catalog import fitted, problem
from tests.public import DEVICE_MODULES, import_lines, offered
from tests.runtimes import MOUNT_FLASH, ROOT, command, program, run
from tests.runtimes.tools import built
from tinyml.ensemble import GradientBoostingClassifier, GradientBoostingRegressor
from tinyml.modelfile import save
from tinyml.naive_bayes import GaussianNB
from tinyml.neighbors import KNeighborsClassifier
from tinyml.quantization import quantize
from tinyml.tree import DecisionTreeRegressor

FOLDER = Path("my board")  # with a space, which the printed lines must survive
# What a firmware's build would tell the freezer about its strings:
QSTR_SETTINGS = "QCFG(BYTES_IN_LEN, (1))\nQCFG(BYTES_IN_HASH, (2))\n"


@pytest.fixture
def bundle(tinyml, monkeypatch):
    """Bundle an 8-bit SVM into FOLDER. Returns what the command prints."""
    monkeypatch.setenv("PATH", os.path.dirname(program("mpy-cross")), prepend=os.pathsep)
    save(quantize(fitted("svc"), problem("svc")[0]), "m.tml")
    return lambda *words: tinyml("bundle", "m.tml", "-o", FOLDER, *words)


def micropython_source():
    return Path(built("micropython-source", "MicroPython's source"))


def advice(start, printed):
    """The one line to type that starts like this."""
    (line,) = [line.strip() for line in printed.splitlines() if line.startswith("  " + start)]
    return line


def modules(suffix):
    """The bundle's modules of one form, each named by its source's path."""
    paths = FOLDER.glob(f"tinyml/**/*{suffix}")
    return sorted(path.relative_to(FOLDER).with_suffix(".py").as_posix() for path in paths)


def frozen_modules(board_manifest):
    """Run the step of a firmware's build that freezes. Returns the names that `import` can find."""
    source = micropython_source()
    Path("build/genhdr").mkdir(parents=True)
    Path("build/genhdr/qstrdefs.preprocessed.h").write_text(QSTR_SETTINGS)
    Path("build/manifest.py").write_text(board_manifest)
    words = [sys.executable, source / "tools/makemanifest.py", "-o", "build/frozen.c"]
    words += ["-v", f"MPY_DIR={source}", "-v", f"PORT_DIR={source}/ports/rp2"]
    words += ["-v", "MPY_LIB_DIR=", "-b", "build", "-f-march=armv6m", "build/manifest.py"]
    subprocess.run(words, env={**os.environ, "MICROPY_MPYCROSS": program("mpy-cross")}, check=True)
    return sorted(re.findall(r'^ +"(.+)\\0"$', Path("build/frozen.c").read_text(), re.MULTILINE))


@pytest.mark.parametrize("words", [[], ["--march", "armv6m"], ["--source"]])
def test_the_manifest_freezes_each_module_under_its_path(bundle, words):
    frozen = frozen_modules(advice("include(", bundle(*words)))
    if "--source" in words:
        n_parts = len(modules(".py")) - 1
    else:
        n_parts = int.from_bytes((FOLDER / "tinyml/__init__.mpy").read_bytes()[-4:], "little")
    assert frozen == sorted(["tinyml/__init__.py", *(f"tinyml/_{n}.py" for n in range(n_parts))])


def test_the_romfs_line_gives_a_board_all_that_it_needs(bundle):
    line = advice("mpremote romfs", bundle("--march", "x86"))
    deployed, copied = re.fullmatch(
        r"mpremote romfs --no-mpy deploy (.+) \+ cp (.+) :", line
    ).groups()

    # There is no board, so build the image that "deploy" would send, and copy to a folder.
    board = Path("board")
    board.mkdir()
    romfs = runpy.run_path(str(micropython_source() / "tools/mpremote/mpremote/romfs.py"))
    (board / ".rom").write_bytes(romfs["make_romfs"](*shlex.split(deployed), mpy_cross=False))
    for file in shlex.split(copied):
        shutil.copy(file, board)

    interpreter, env = command("single", 512)
    script = MOUNT_FLASH + "import main, tinyml; print(tinyml.__file__)"
    options = {"cwd": board, "env": {**env, "MICROPYPATH": ":/rom"}, "input": "3,0,0\n0,0,3\n"}
    printed = subprocess.check_output([*interpreter, "-c", script], text=True, **options)
    assert printed.split() == ["0", "2", "/rom/tinyml/__init__.mpy"]


def test_bundling_again_leaves_each_module_in_one_form(bundle):
    bundle("--source")
    sources = modules(".py")
    bundle("--march", "armv6m")
    assert modules(".mpy") == ["tinyml/__init__.py"] and not modules(".py")
    bundle("--source")
    assert modules(".py") == sources and not modules(".mpy")
    assert not list(FOLDER.glob("*.new"))


def test_an_edited_manifest_is_kept(bundle):
    bundle()
    manifest = FOLDER / "manifest.py"
    original = manifest.read_text()
    manifest.write_text(original + 'module("sensor.py")\n')
    bundle()
    assert "sensor.py" in manifest.read_text()
    assert (FOLDER / "manifest.py.new").read_text() == original


def test_a_c_bundle_has_no_manifest(bundle):
    assert "romfs" not in bundle("--c") and not (FOLDER / "manifest.py").exists()


@pytest.mark.parametrize(
    "learner",
    [GaussianNB, GradientBoostingClassifier, GradientBoostingRegressor, DecisionTreeRegressor],
)
def test_a_model_from_python_is_retrained_by_its_own_kind_of_learner(tinyml, learner):
    save(learner().fit([[0], [1], [2], [3]], [0, 0, 1, 1]), "m.tml")
    tinyml("bundle", "m.tml", "--learn", "--source", "-o", "out")
    assert f"{learner.__name__}(" in Path("out/main.py").read_text()


def test_the_whole_package_offers_every_name(tinyml, tmp_path):
    tinyml("bundle", "--all", "--source", "-o", "all")
    names = list(offered(DEVICE_MODULES))
    script = import_lines(DEVICE_MODULES) + "".join(f"print({name}.__name__)\n" for name in names)
    script += "import tinyml.svm\nprint(tinyml.svm.SVC().fit([[0], [1]], [5, 7]).predict_one([1]))"
    assert run("single", script, tmp_path, path="all").split() == [*names, "7"]


@pytest.mark.parametrize("name", ["v1/kernel", "v2/events", "v2/feature-window-8"])
def test_a_model_runs_in_the_heap_that_info_gives(bundle, tinyml, name, tmp_path):
    shutil.copy(ROOT / f"tests/samples/{name}.tml", "m.tml")
    heap = tinyml("info", "m.tml", "--json")["board_heap_bytes"]
    bundle("--march", "x86")
    use = "m.push([i % 9] * m.stream.n_inputs) if m.stream else m.predict_one([i] * 3)"
    script = f"from tinyml.modelfile import load\nm = load('m.tml')\nfor i in range(99): {use}"
    run("single", script, tmp_path, heap // 1024, FOLDER)


def test_a_model_that_is_too_big_for_a_pico_is_said_to_be(bundle, tinyml):
    assert "too big" not in bundle() + tinyml("info", "m.tml")
    rows = [[i + 0.5] * 52 for i in range(1000)]  # 208,000 bytes
    save(KNeighborsClassifier(algorithm="brute").fit(rows, [0, 1] * 500), "m.tml")
    assert "too big for a Pico" in bundle() and "too big for a Pico" in tinyml("info", "m.tml")


@pytest.mark.parametrize(
    "text, cause",
    [
        ("from tinyml.svm import SVM", "tinyml.svm has no SVM"),
        ("from tinyml.host.plot import plot", "needs CPython"),
        ("print(1", "line 1"),
        ("print(1)", "imports nothing"),
    ],
)
def test_a_program_that_cannot_be_bundled_is_refused(tinyml, text, cause):
    Path("mine.py").write_text(text)
    assert cause in tinyml("bundle", "mine.py", "-o", "out", status=2)
