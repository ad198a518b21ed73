"""PyPI's releases of mpy-cross, which are kept in .tools/mpy-cross/. Running this installs them."""

import re
import subprocess
import sys
import tempfile

from tests.runtimes.tools import TOOLS
from tinyml.host.bundle.compiler import find_compiler

FOLDER = TOOLS / "mpy-cross"
OLDEST = (1, 24)


def numbers_of(release):
    return tuple(map(int, release.split(".")))


def installed():
    """Each release's compiler, from the oldest. It is the program itself, without pip's wrapper."""
    releases = sorted((path.name for path in FOLDER.glob("[0-9]*")), key=numbers_of)
    return {
        release: find_compiler(str(FOLDER / release / "mpy_cross/mpy-cross"))
        for release in releases
        if numbers_of(release) >= OLDEST
    }


def pip(*words):
    command = [sys.executable, "-m", "pip", "--disable-pip-version-check", *words]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install():
    """The latest build of each release from OLDEST on, so a new one joins the matrix by itself."""
    listed = pip("index", "versions", "mpy-cross").partition("Available versions:")[2]
    releases = {r for r in re.findall(r"\d+\.\d+\.\d+", listed) if numbers_of(r) >= OLDEST}
    assert releases, "pip lists no release of mpy-cross"
    FOLDER.mkdir(parents=True, exist_ok=True)
    for release in releases:
        if not (FOLDER / release).exists():
            draft = tempfile.mkdtemp(dir=FOLDER, prefix="draft-")
            pip("install", "--no-deps", "--target", draft, f"mpy-cross=={release}.*")
            (FOLDER / draft).rename(FOLDER / release)


if __name__ == "__main__":
    install()
