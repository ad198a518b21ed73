"""Saving loses nothing: on a board's real file systems, and among a desktop's other files."""

import builtins
import errno
import os
import stat

import pytest

from tests import runtimes
from tests.estimators.catalog import fitted
from tests.sweep import FULL
from tinyml.modelfile import load, save
from tinyml.modelfile.disk import replace_file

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


def test_a_save_keeps_a_hard_link_as_the_model_grows_and_shrinks(tmp_path):
    real, link = tmp_path / "m.tml", tmp_path / "link.tml"
    save(fitted("svc", 2), real)
    os.link(real, link)
    for n_classes in (3, 2):
        save(fitted("svc", n_classes), link)
        assert real.samefile(link) and load(real).classes_ == list(range(n_classes))
    assert len(os.listdir(tmp_path)) == 2


def test_a_full_disk_leaves_a_linked_file_as_it_was(tmp_path, monkeypatch):
    def with_room_for_one_byte(path, mode):
        if path == str(real):
            real.write_bytes(b"old+")
            raise OSError(errno.ENOSPC, "No space left on device")
        return builtins.open(path, mode)

    real, link = tmp_path.resolve() / "out", tmp_path / "link"
    real.write_bytes(b"old")
    os.link(real, link)
    monkeypatch.setattr("tinyml.modelfile.disk.open", with_room_for_one_byte, raising=False)
    with pytest.raises(OSError, match="No space"):
        replace_file(str(real), lambda stream: stream.write(b"much longer"))
    assert link.read_bytes() == b"old" and len(os.listdir(tmp_path)) == 2


def test_a_long_name_is_saved_and_an_error_names_the_path(tmp_path):
    longest = tmp_path / ("m" * 255)
    save(fitted("svc", 2), longest)
    assert load(longest).classes_ == [0, 1]
    with pytest.raises(FileNotFoundError) as caught:
        save(fitted("svc", 2), tmp_path / "absent/m.tml")
    assert caught.value.filename == str(tmp_path / "absent/m.tml")


def test_a_failed_write_leaves_only_the_old_file(tmp_path):
    def fill(stream):
        stream.write(b"half")
        raise KeyboardInterrupt

    (tmp_path / "out").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        replace_file(str(tmp_path / "out"), fill)
    assert os.listdir(tmp_path) == ["out"] and (tmp_path / "out").read_text() == "old"
