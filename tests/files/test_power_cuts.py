"""Saving loses nothing: on a board's real file systems, and among a desktop's other files."""

import os
import stat

import pytest

from tests import runtimes
from tests.estimators.catalog import fitted
from tests.sweep import FULL
from tinyml.modelfile import load, save
from tinyml.modelfile._disk import replace_file

SWEEP = (runtimes.ROOT / "tests/device/power_cuts.py").read_text()


# A FAT sector has 16 entries. Beside 13 other files, a rename spans two sectors.
@pytest.mark.parametrize("system", ["VfsLfs2", "VfsFat"])
def test_two_power_cuts_running_leave_the_old_model_or_the_new(system, tmp_path):
    crowds = list(range(17)) if FULL else [13]
    calls = f"print(sum(sweep(vfs.{system}, n, first) for n in {crowds} for first in (0, 1)))"
    n_cuts = int(runtimes.run("single", SWEEP + calls, tmp_path, heap_kb=1024))
    print(n_cuts, "pairs of cuts")
    assert n_cuts > 100 * len(crowds)


def test_a_save_keeps_the_mode_the_link_and_the_neighbours(tmp_path):
    real, link = tmp_path / "m.tml", tmp_path / "link.tml"
    others = [tmp_path / f"{name}.tml.{end}" for name in ("m", "link") for end in ("tmp", "new")]
    for other in others:
        other.write_text("mine")
    link.symlink_to(real.name)
    save(fitted("svc", 2), link)
    real.chmod(0o640)
    save(fitted("svc", 3), link)
    assert link.is_symlink() and load(real).classes_ == [0, 1, 2]
    assert stat.S_IMODE(real.stat().st_mode) == 0o640
    assert [other.read_text() for other in others] == ["mine"] * 4
    assert len(os.listdir(tmp_path)) == 6


def test_a_failed_write_leaves_only_the_old_file(tmp_path):
    def fill(stream):
        stream.write(b"half")
        raise KeyboardInterrupt

    (tmp_path / "out").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        replace_file(str(tmp_path / "out"), fill)
    assert os.listdir(tmp_path) == ["out"] and (tmp_path / "out").read_text() == "old"
