"""Writing a model file, so that no failure or power cut loses the one before it."""

import os

from tinyml.core import packed, view

try:
    from binascii import crc32
except ImportError:
    from tinyml.modelfile import _crc

    crc32 = _crc.crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data


def write(parts: "Data", target: "Data") -> None:
    if hasattr(target, "write"):
        _emit(target, parts)
    elif isinstance(target, str) or hasattr(target, "__fspath__"):
        replace_file(str(target), lambda stream: _emit(stream, parts))
    else:
        raise ValueError("save needs a path or a binary stream")


def _emit(stream: "Data", parts: "Data") -> None:
    for pieces in parts:
        crc = 0
        for piece in pieces:
            if isinstance(piece, bytes):
                crc = _put(stream, piece, crc)
                continue
            typecode, length, array = piece
            for at in range(0, length, 32):
                chunk: Data = packed(typecode, view(array, at, min(at + 32, length)))
                crc = _put(stream, bytes(chunk), crc)
        _put(stream, crc.to_bytes(4, "little"), 0)


def _put(stream: "Data", data: bytes, crc: int) -> int:
    crc = crc32(data, crc)
    while data:  # an unbuffered stream may take only a part
        count = stream.write(data)
        if count == 0:
            raise OSError("the stream takes no more bytes")
        data = b"" if count is None else data[count:]
    return crc


def _mode(path: str) -> int:
    try:
        return os.stat(path)[0]
    except OSError:
        return 0


def replace_file(path: str, fill: "Data") -> None:
    """Have `fill` write a file, and only then give it the name `path`.

    Renaming onto a file on FAT first deletes it. So the new file is renamed twice: to a name
    that says it is complete, under which `load` also looks, and then to its own.
    """
    rename = getattr(os, "replace", os.rename)
    partial, complete = path + ".tmp", path + ".new"
    mode = _mode(path)
    if mode and not mode & 0x8000:  # a device or a pipe must not be replaced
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
