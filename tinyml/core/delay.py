"""The one way in which an import may wait until it is needed, which saves a board its RAM.

Four things wait: a public name, a kind of model, a twin of an inner loop, and an optional part
such as calibration. Nothing is ever unloaded.
"""

import sys

from tinyml.core.platform import IN_MONTY, IN_WEBASSEMBLY, ON_BOARD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

try:
    from _thread import allocate_lock, get_ident

    _LOCK = allocate_lock() if ON_BOARD else None
except ImportError:
    _LOCK = None

_imported: "dict[str, object]" = {}  # unlike sys.modules, it holds only modules that are whole

SMALL_HEAP = 196608  # with fewer bytes free, it matters where a module's objects land

ABSENT = "no module named 'tinyml."  # how MicroPython's message starts
MISMATCH = (
    "the board's code does not match this model or program (%s): run `tinyml deploy` or "
    "`tinyml bundle` for this model, with --learn if it learns or saves"
)

# An import within an import takes 900 bytes of a board's stack, of some 8,000. So the modules that
# all models share, and all estimators, are imported one after another and from the bottom up.
FOR_MODELS = ("tinyml.core.checks", "tinyml.ops.twins", "tinyml.models.predictor")
FOR_ESTIMATORS = FOR_MODELS + ("tinyml.base.estimator", "tinyml.base.inputs")


class _Importing:
    """Surrounds an import. It matters only on a board.

    Threads take turns, since MicroPython would show the second a module half made. And garbage is
    collected often, so that the module fills holes and the free space stays in one piece.
    """

    thread: "int | None" = None  # the one that is importing

    def __enter__(self) -> None:
        self.lock = _LOCK if _LOCK and _Importing.thread != get_ident() else None
        if self.lock:
            self.lock.acquire()
            _Importing.thread = get_ident()
        self.gc = __import__("gc")
        self.threshold = None
        can_tidy = ON_BOARD and not IN_WEBASSEMBLY and hasattr(self.gc, "threshold")
        if can_tidy and self.gc.mem_free() < SMALL_HEAP:
            self.threshold = self.gc.threshold()
            self.gc.threshold(512)

    def __exit__(self, _: object, error: object, __: object) -> None:
        if self.threshold is not None:
            self.gc.threshold(self.threshold)
        if self.lock:
            _Importing.thread = None
            self.lock.release()
        if ON_BOARD and isinstance(error, ImportError) and str(error).startswith(ABSENT):
            raise ImportError(MISMATCH % error)


def import_module(name: str) -> "Any":
    """The module of this full name, imported now."""
    module = _imported.get(name)
    if module is not None:
        return module
    if IN_MONTY:  # which has no __import__
        found: dict[str, object] = {}
        exec("import %s as module" % name, found)
        module = _imported[name] = found["module"]
    else:
        with _Importing():  # without a global lock, a dict loses keys while another thread grows it
            __import__(name)
            module = _imported[name] = sys.modules[name]
    return module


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


def delay_names(
    package: "dict[str, Any]", first: "tuple[str, ...]" = FOR_ESTIMATORS, **files: str
) -> None:
    """Have a public package, given as its globals, import each name in `__all__` when asked.

    The modules `first` come before it. `files` says where a name is: in the last of the files that
    it lists, which are imported in turn. Any other is in the file named after it, as `OneClassSVM`
    is in `_one_class_svm.py`.
    """

    def find(name: str) -> object:
        if name not in package["__all__"]:
            raise AttributeError(name)
        with _Importing():
            for each in first:
                __import__(each)
            for each in (files.get(name) or _file_named_after(name)).split():
                each = package["__name__"] + "." + each
                __import__(each)
            return getattr(sys.modules[each], name)

    package["__getattr__"] = find


def _file_named_after(name: str) -> str:
    file = "_" + name[0]
    for at in range(1, len(name)):
        beside_lower_case = name[at - 1].islower() or name[at + 1 : at + 2].islower()
        if name[at].isupper() and beside_lower_case:
            file += "_"
        file += name[at]
    return file.lower()
