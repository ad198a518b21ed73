"""Bundles for MicroPython: of a model, a program or the whole package; and how to install one."""

import ast
import importlib
import shlex
from pathlib import Path

from tinyml.matrix import Matrix
from tinyml.models.events import Events
from tinyml.models.feature_window import FeatureWindow
from tinyml.models.int8.predictor import QuantizedPredictor
from tinyml.models.kinds import ENCODING, ORIGIN
from tinyml.models.predictor import Predictor
from tinyml.host.bundle.folder import Bundle
from tinyml.host.bundle.library import Build, library_for
from tinyml.host.bundle.program import program_for
from tinyml.host.bundle.roots import roots_of, whole_package
from tinyml.host.linker.modules import Symbol
from tinyml.modelfile._resume import read_arrays, state_arrays
from tinyml.modelfile._teachable import TeachablePredictor, load_teachable

ADVICE = """\
Copy them to a board with:
  mpremote cp -r {everything} :
Or save RAM by keeping the code in flash, with no tinyml folder on the board. If it has ROMFS:
  mpremote romfs --no-mpy deploy {folder}{copying}
Or build a firmware whose manifest has this, and copy all but the tinyml folder:
  include({manifest!r})"""


def micropython_bundle(fitted: Predictor, content: bytes, build: Build, learn: bool) -> Bundle:
    """The model file's content, a program that uses it, and the code that the program needs.

    The program is there to be edited, so each class that it meets keeps all its public methods.
    """
    program = program_for(fitted, content, learn)
    roots = roots_of([ast.parse(program.text)])
    imported = [getattr(importlib.import_module(module), name) for module, name in roots.offered]
    roots.offer_methods_of([QuantizedPredictor, *(it for it in imported if isinstance(it, type))])
    roots.offered.add(Symbol(Predictor.__module__, "as_predictor"))
    only_takes_lessons = load_teachable in imported
    if only_takes_lessons:
        roots.offer_methods_of([TeachablePredictor])
    elif learn:
        roots.offered.add(Symbol(Matrix.__module__, Matrix.__name__))
        roots.offer_methods_of([Matrix])
    stream = fitted.stream
    features = stream.summary.features if isinstance(stream, (Events, FeatureWindow)) else ()
    parts = [*fitted.stages, *features]
    roots.at_once |= {Symbol(type(it).__module__, type(it).__name__) for it in [fitted, *parts]}
    if only_takes_lessons:  # all this is needed in any case, and as parts it would take more heap
        roots.at_once |= {Symbol(type(it).__module__, "") for it in parts}
        roots.at_once |= {Symbol(it.__module__, it.__name__) for it in (read_arrays, state_arrays)}
    kinds = frozenset([it.kind for it in parts] + [ENCODING, ORIGIN] * fitted.takes_cells)
    trains = learn and not only_takes_lessons  # and so may make other kinds
    bundle = library_for(roots, build, None if trains else kinds)
    bundle.files |= {"model.tml": content, "main.py": program.text.encode()}
    bundle.notes += program.notes
    if not build.march and (stream or (fitted.model and fitted.model.integer)):
        bundle.notes.append("without --march, integer work takes the slower portable loops")
    return bundle


def program_bundle(path: Path, build: Build) -> Bundle:
    """A user's program as main.py, the modules and models beside it that it names, and its code."""
    files: dict[str, bytes] = {}
    trees, waiting = [], [("main.py", path)]
    while waiting:
        name, file = waiting.pop()
        if name not in files:
            files[name] = file.read_bytes()
            if file.suffix == ".py":
                trees.append(_parsed(files[name], file))
                others = (path.parent / other for other in _files_named_in(trees[-1]))
                waiting += [(other.name, other) for other in others if other.is_file()]
    roots = roots_of(trees)
    if not roots.offered:
        raise ValueError(f"{path} imports nothing from tinyml")
    bundle = library_for(roots, build)
    bundle.files |= files
    return bundle


def package_bundle(build: Build) -> Bundle:
    """Every estimator. Each part of the code is loaded only once it is used."""
    return library_for(whole_package(), build)


def _parsed(source: bytes, path: Path) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError as error:
        raise ValueError(f"{path}, line {error.lineno}, is not Python: {error.msg}")


def _files_named_in(tree: ast.Module) -> list[str]:
    names = []
    for node in ast.walk(tree):
        match node:
            case ast.Import(aliases):
                names += [f"{alias.name}.py" for alias in aliases]
            case ast.ImportFrom(str(module)):
                names.append(f"{module}.py")
            case ast.Constant(str(name)) if name.endswith(".tml") and name == Path(name).name:
                names.append(name)
    return names


def installing_advice(bundle: Bundle, folder: Path) -> str:
    """What to type in order to copy a bundle to a board, deploy it as ROMFS, or freeze it."""
    own = [str(folder / name) for name in bundle.on_board() if "/" not in name]
    return ADVICE.format(
        folder=shlex.quote(str(folder)),
        everything=shlex.join([str(folder / "tinyml"), *own]),
        copying=f" + cp {shlex.join(own)} :" if own else "",
        manifest=(folder / "manifest.py").resolve().as_posix(),
    )
