"""The README and the manual: their commands and snippets run, and their links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
import venv

import pytest

from tests.boards.heaps import SCENARIOS
from tests.public import DEVICE_MODULES, HOST_MODULES, import_lines, offered
from tests.runtimes import ROOT, absent, command, program, run

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
ELSEWHERE = ("pip install", "tests/run.sh", "tests.benchmark")  # tested below, or this very run


def blocks(language):
    for page in (page for page in PAGES if page.stem != "tutorial"):  # it has its own test
        found = re.findall(
            rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL
        )
        yield from (pytest.param(text, id=f"{page.stem}-{n}") for n, text in enumerate(found))


@pytest.fixture
def clone(tmp_path):
    """A copy of the project to run things in."""
    for name in ("tinyml", "examples", "tests/conformance"):
        shutil.copytree(ROOT / name, tmp_path / "clone" / name)
    for name in ("README.md", "pyproject.toml", ".gitignore"):
        shutil.copy(ROOT / name, tmp_path / "clone")
    return tmp_path / "clone"


@pytest.mark.parametrize("source", [*blocks("python")])
def test_a_snippet(source, clone):
    if "pydantic_monty" in source and sys.version_info < (3, 11):
        absent("Monty", "pip install pydantic-monty, on Python 3.11 or newer")
    subprocess.run([sys.executable, "-c", source], cwd=clone, check=True)


@pytest.mark.parametrize("runtime", ["cpython", "single", "chip"])
def test_the_readme_program_learns_on_a_chip(runtime, tmp_path):
    source = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    promised = source.rsplit("# ", 1)[1]  # the comment on its last line
    assert run(runtime, source, tmp_path).strip() == promised.strip()


@pytest.mark.parametrize("script", [*blocks("sh")])
def test_commands(script, clone):
    if "gcc" in script:
        program("gcc", "apt-get install gcc")
    lines = [line for line in script.splitlines() if not any(part in line for part in ELSEWHERE)]
    start = f'python3() {{ "{sys.executable}" "$@"; }}; tinyml() {{ python3 -m tinyml "$@"; }}\n'
    subprocess.run(["bash", "-ec", start + "\n".join(lines)], cwd=clone, check=True)


@pytest.mark.parametrize("page", [*blocks("html")])
def test_the_web_page(page, tinyml, tmp_path, monkeypatch):
    """Under Node, for 3 of its epochs. Then every public name must load from the same one file."""
    node = command("wasm")[0][0]
    monkeypatch.setenv("PATH", os.path.dirname(program("mpy-cross")), prepend=os.pathsep)
    tinyml("bundle", "--all", "-o", ".")
    (tmp_path / "node_modules").symlink_to(ROOT / ".tools/wasm/node_modules")
    script = re.search(r'<script type="module">(.*)</script>', page, re.DOTALL)[1]
    script = script.replace("epoch <= 200", "epoch <= 3")
    script += f"python.runPython(`{import_lines(DEVICE_MODULES)}`);"
    (tmp_path / "script.mjs").write_text(script)
    shown = subprocess.check_output([node, ROOT / "tests/runtimes/page.mjs", "script.mjs"])
    *losses, accuracy = [float(line.split()[-1]) for line in shown.splitlines()]
    assert losses[0] > losses[1] > losses[2] and 0 < accuracy <= 1


def test_the_code_in_the_prompt_runs_in_monty(tmp_path):
    prompt = re.search(r"```text\n(.*?)```", (ROOT / "docs/sandboxes.md").read_text(), re.DOTALL)[1]
    importing, comparing = re.findall(r"^    (.*)", prompt, re.MULTILINE)
    script = "y, predicted = [0, 0], SVC().fit([[0], [9]], [0, 1]).predict([[2], [7]])"
    assert run("monty", f"{importing}\n{script}\nprint({comparing})", tmp_path) == "[True, False]\n"


def anchor_of(heading):
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def test_links():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
            path = page.parent / target if target else page
            assert path.exists(), f"{page.name}: {target}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
                assert anchor in [anchor_of(heading) for heading in headings]


def test_every_public_name_is_in_the_manual():
    manual = (ROOT / "docs/api.md").read_text()
    assert not [name for name in offered(DEVICE_MODULES + HOST_MODULES) if f"`{name}" not in manual]


def test_the_boards_page_has_the_heaps_that_are_tested():
    page = (ROOT / "docs/boards.md").read_text()
    for task, heap in SCENARIOS.items():
        assert f"| {task} | {heap.flash_kb} | {heap.ram_kb or 'not tested'} |" in page


def test_the_installed_command(clone, tmp_path):
    """From a wheel, built through a git URL, in an environment that has nothing else."""
    git = [program("git", "apt-get install git"), "-c", "user.name=t", "-c", "user.email=t@invalid"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Add all"]):
        subprocess.run(git + words, cwd=clone, check=True)
    pip, home = [sys.executable, "-m", "pip", "-q"], tmp_path / "env"
    subprocess.run(
        [*pip, "wheel", "--no-build-isolation", "-w", tmp_path, f"git+file://{clone}"], check=True
    )
    venv.create(home)
    install = ["--python", home / "bin/python", "install", "--no-index", *tmp_path.glob("*.whl")]
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    subprocess.run(pip + install, env=env, check=True)
    data = shutil.copy(ROOT / "examples/data/penguins.csv", tmp_path)
    for words in (f"train {data} --target species -o m.tml", "bundle m.tml --c -o c"):
        report = subprocess.check_output(
            [home / "bin/tinyml", *words.split()], cwd=tmp_path, env=env
        )
        assert "train" not in words or float(re.search(rb"accuracy: (\S+)", report)[1]) >= 0.97
    assert (tmp_path / "c/tinyml.h").exists() and list(home.rglob("tinyml/py.typed"))
