"""The one way in which an import may wait until it is needed, which saves a board its RAM.

Four things wait: a public name, a kind of model, a twin of an inner loop, and an optional part
such as calibration. Nothing is ever unloaded.
"""

import sys

from tinyml.core.platform import IN_MONTY, ON_BOARD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

if ON_BOARD:
    import gc

try:
    from _thread import allocate_lock, get_ident

    _LOCK = allocate_lock()
except ImportError:
    get_ident = int  # one thread, number 0

_importers: "list[int]" = []  # the thread that is importing, if one is
SMALL_HEAP = 196608  # with fewer bytes free, it matters where a module's objects land


def import_module(name: str) -> "Any":
    """The module of this full name, imported now."""
    if IN_MONTY:  # which has no __import__
        found: dict[str, object] = {}
        exec("import %s as module" % name, found)
        return found["module"]
    if ON_BOARD and get_ident() not in _importers:
        return _import_on_board(name)
    __import__(name)
    return sys.modules[name]


def _import_on_board(name: str) -> object:
    """MicroPython would let a second thread see a module half made, so threads take turns."""
    if get_ident is int:
        return _import_compactly(name)
    with _LOCK:
        return _import_compactly(name)


def _import_compactly(name: str) -> object:
    """Collect garbage often, so that the module fills holes and the free space stays whole."""
    collector: Any = gc  # MicroPython's has functions that CPython's lacks
    threshold = None
    _importers.append(get_ident())
    try:
        if name not in sys.modules and hasattr(gc, "threshold"):
            gc.collect()
            if collector.mem_free() < SMALL_HEAP:
                threshold = collector.threshold()
                collector.threshold(512)
        return import_module(name)
    finally:
        _importers.pop()
        if threshold is not None:
            gc.collect()
            collector.threshold(threshold)


class _Delayed:
    """Stands for a module, and imports it when one of its names is first asked for."""

    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> object:
        value = getattr(import_module(self._module), name)
        setattr(self, name, value)
        return value


def delayed(module: str) -> "Any":
    """A module that is imported at its first use. Monty cannot wait, and imports it at once."""
    return import_module(module) if IN_MONTY else _Delayed(module)


def delay_names(package: "dict[str, Any]", **files: str) -> None:
    """Have a public package, given as its globals, import each name in `__all__` when asked.

    `files` says where a name is. Any other is in the file named after it, as `OneClassSVM` is in
    `_one_class_svm.py`.
    """

    def find(name: str) -> object:
        if name not in package["__all__"]:
            raise AttributeError(name)
        file = files.get(name) or _file_named_after(name)
        return getattr(import_module(package["__name__"] + "." + file), name)

    package["__getattr__"] = find


def _file_named_after(name: str) -> str:
    file = "_" + name[0]
    for at in range(1, len(name)):
        beside_lower_case = name[at - 1].islower() or name[at + 1 : at + 2].islower()
        if name[at].isupper() and beside_lower_case:
            file += "_"
        file += name[at]
    return file.lower()
