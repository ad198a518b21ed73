"""Replacing a file so that no failure or power cut loses the one before it."""

import os

from tinyml.core.platform import IN_MONTY, ON_BOARD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tinyml.modelfile._format import Writable

REGULAR_FILE = 0x8000  # in a file's mode
PERMISSIONS = 0o777


def _mode(path: str) -> int:
    """0 if there is no such file."""
    try:
        return os.stat(path)[0]
    except OSError:
        return 0


def replace_file(path: str, fill: "Callable[[Writable], object]") -> None:
    """Have `fill` write a file, and only then give it the name `path`.

    On a desktop, the mode of a file that was there survives, and so do the links to it.
    """
    mode = _mode(path)
    if mode and not mode & REGULAR_FILE:  # a device or a pipe must not be replaced
        with open(path, "wb") as stream:
            fill(stream)
    elif ON_BOARD or IN_MONTY:
        _replace_on_board(path, fill)
    else:
        try:
            _replace_on_desktop(os.path.realpath(path), mode & PERMISSIONS, fill)
        except OSError as error:  # which may name the temporary file
            raise OSError(error.errno, error.strerror, path)


def _replace_on_desktop(path: str, mode: int, fill: "Callable[[Writable], object]") -> None:
    """One atomic rename, from a name that no other file has.

    A rename would part a file from its hard links, so such a file gets a copy of the new one.
    """
    partial = os.path.join(os.path.dirname(path), ".tinyml-%s.tmp" % os.urandom(8).hex())
    try:
        with open(partial, "x+b") as stream:
            if mode and mode != _mode(partial) & PERMISSIONS:
                os.chmod(partial, mode)
            fill(stream)
            stream.flush()
            os.fsync(stream.fileno())
            if os.path.exists(path) and os.stat(path).st_nlink > 1:
                stream.seek(0)
                _overwrite(path, stream.read())
                return
        os.replace(partial, path)
    finally:
        if _mode(partial):
            os.remove(partial)


def _overwrite(path: str, content: bytes) -> None:
    """The file grows first, so that a disk without room for it leaves it as it was."""
    size = os.path.getsize(path)
    try:
        with open(path, "ab") as end:
            end.write(content[size:])
    except BaseException:
        os.truncate(path, size)
        raise
    with open(path, "r+b") as stream:
        stream.write(content)
        stream.truncate()
        os.fsync(stream.fileno())


def _replace_on_board(path: str, fill: "Callable[[Writable], object]") -> None:
    """Renaming onto a file on FAT first deletes it. So the new file is renamed twice: to a name
    that says it is complete, under which `load` also looks, and then to its own.

    A power cut in a rename on FAT can also leave both names on the same clusters, and deleting
    either then frees those of both. So a leftover that may be such a twin of the model is set
    aside, and deleted only along with the model.
    """
    partial, complete = path + ".tmp", path + ".new"
    if not _mode(path) and _mode(complete):  # finish what the last power cut interrupted
        _put_in_place(complete, path)
    for leftover in (partial, complete):
        if _mode(leftover):
            if _checksum(leftover) == _checksum(path) != b"":
                os.rename(leftover, partial + str(_n_set_aside(path)))
            else:
                os.remove(leftover)
    try:
        with open(partial, "wb") as stream:
            fill(stream)
    except BaseException:
        if _mode(partial):
            os.remove(partial)
        raise
    os.rename(partial, complete)
    _put_in_place(complete, path)


def _put_in_place(complete: str, path: str) -> None:
    count = _n_set_aside(path)
    if count and _mode(path):
        os.remove(path)
    for number in range(count - 1, -1, -1):
        os.remove(path + ".tmp" + str(number))
    os.rename(complete, path)


def _n_set_aside(path: str) -> int:
    count = 0
    while _mode(path + ".tmp" + str(count)):
        count += 1
    return count


def _checksum(path: str) -> bytes:
    """The four bytes that end a model file, or none if they cannot be read."""
    try:
        with open(path, "rb") as stream:
            stream.seek(max(0, os.stat(path)[6] - 4))
            return stream.read()
    except OSError:
        return b""
