"""Heads a linked package, and loads each of its parts when that is first used.

The parts are the modules `tinyml._0`, `tinyml._1` and so on. Once compiled, they lie one after
another behind the package's own code, in its file. That ends with the offset of each, last first,
and their count, in 4 bytes each. `import` reads them through a file system mounted meanwhile.
"""

import gc
import os
import sys

from tinyml.host.linker.runtime import absent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

try:
    from _thread import allocate_lock, get_ident

    _LOCK: "Any" = allocate_lock()
except ImportError:
    _LOCK = None

_parts: "dict[int, object]" = {}  # unlike sys.modules, it holds only those that are whole


class _Archive:
    """The parts in the package's file, as a file system. Threads take turns to import."""

    def __init__(self) -> None:
        self.file = __file__ if __file__[0] == "/" else os.getcwd().rstrip("/") + "/" + __file__
        self.thread: "int | None" = None  # the one that is importing

    def load(self, number: int) -> None:
        thread = get_ident() if _LOCK else 0
        if self.thread == thread:  # for a part that needs this one
            _import(number)
            return
        if _LOCK:
            _LOCK.acquire()
        try:
            self.thread = thread
            gc.collect()  # so that the code fills holes, and the free space stays in one piece
            if self.file.endswith(".mpy"):
                self._import_mounted(number)
            else:  # source, or frozen into a firmware
                _import(number)
        finally:
            self.thread = None
            if _LOCK:
                _LOCK.release()

    def _import_mounted(self, number: int) -> None:
        vfs = __import__("os" if hasattr(os, "mount") else "vfs")
        globals()["__path__"] = "/.t"
        vfs.mount(self, "/.t")
        try:
            _import(number)
        finally:
            vfs.umount(self)

    def mount(self, *_: object) -> None:
        pass

    umount = mount

    def stat(self, path: str) -> "tuple[int, ...]":
        if not path.endswith(".mpy"):
            raise OSError(2)
        return (0x8000, 0, 0, 0, 0, 0, 0, 0, 0, 0)

    def open(self, path: str, _: str) -> object:
        file: Any = open(self.file, "rb")
        file.seek(-8 - 4 * int(path[2:-4]), 2)
        start = int.from_bytes(file.read(4), "little")
        try:
            return memoryview(file)[start:]  # it is in ROMFS, where code runs in place
        except TypeError:
            file.seek(start)
            return file


_archive = _Archive()


def _import(number: int) -> None:
    name = "%s._%d" % (__name__, number)
    __import__(name)
    _parts[number] = sys.modules[name]


def part(number: int) -> object:
    """The module of this number."""
    if number not in _parts:
        _archive.load(number)
    return _parts[number]


class Offered:
    """Stands for a module. `places` has, for each of its names, a part's number and its name there.

    The number is None for the package's own code.
    """

    def __init__(self, places: "dict[str, tuple[int | None, str]]") -> None:
        self._places = places

    def __getattr__(self, name: str) -> object:
        if name not in self._places:
            if name[0] == "_":
                raise AttributeError(name)
            absent(name)
        number, own = self._places[name]
        return globals()[own] if number is None else getattr(part(number), own)


def offer(module: str, places: "dict[str, tuple[int | None, str]]") -> None:
    """Let a program import these names from this module. Its package must be offered first."""
    package, _, name = module.rpartition(".")
    offered: Any = Offered(places)
    sys.modules[module] = offered
    if name not in globals() or package != __name__:
        setattr(sys.modules[package], name, offered)
