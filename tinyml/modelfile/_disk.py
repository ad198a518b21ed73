"""Replacing a file so that no failure or power cut loses the one before it."""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tinyml.modelfile._format import Writable

REGULAR_FILE = 0x8000  # in a file's mode


def _mode(path: str) -> int:
    """0 if there is no such file."""
    try:
        return os.stat(path)[0]
    except OSError:
        return 0


def replace_file(path: str, fill: "Callable[[Writable], object]") -> None:
    """Have `fill` write a file, and only then give it the name `path`.

    Renaming onto a file on FAT first deletes it. So the new file is renamed twice: to a name
    that says it is complete, under which `load` also looks, and then to its own.
    """
    rename = getattr(os, "replace", os.rename)
    partial, complete = path + ".tmp", path + ".new"
    mode = _mode(path)
    if mode and not mode & REGULAR_FILE:  # a device or a pipe must not be replaced
        with open(path, "wb") as stream:
            fill(stream)
        return
    if not mode and _mode(complete):  # finish what the last power cut interrupted
        rename(complete, path)
    try:
        with open(partial, "wb") as stream:
            fill(stream)
            stream.flush()
            if hasattr(os, "fsync"):
                os.fsync(stream.fileno())
    except BaseException:
        if _mode(partial):
            os.remove(partial)
        raise
    rename(partial, complete)
    rename(complete, path)
