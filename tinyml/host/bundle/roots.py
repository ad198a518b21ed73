"""What a program wants of the package, found by reading its source."""

import ast
import importlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from tinyml.host.linker.modules import ROOT, Symbol, path_of


@dataclass
class Roots:
    """The names that it may import, those that it needs at once, and methods it may call."""

    offered: set[Symbol] = field(default_factory=set)
    at_once: set[Symbol] = field(default_factory=set)
    attributes: set[str] = field(default_factory=set)

    def offer_methods_of(self, classes: Iterable[object]) -> None:
        """The public ones, for a program that is yet to be written."""
        for each in classes:
            self.attributes.update(name for name in dir(each) if not name.startswith("_"))


def roots_of(trees: Iterable[ast.Module]) -> Roots:
    """Of a program's modules. An import inside a function or a branch waits until it is run."""
    roots, whole_modules = Roots(), set()
    for tree in trees:
        for node in ast.walk(tree):
            match node:
                case ast.Attribute(_, name) | ast.Constant(str(name)):
                    roots.attributes.add(name)
                case ast.ImportFrom(str(module)) if _is_host(module) and node not in tree.body:
                    pass  # the program can do without it, or never gets there on a board
                case ast.Import(aliases):
                    whole_modules |= {_checked(a.name) for a in aliases if _is_ours(a.name)}
                case ast.ImportFrom(str(module), aliases, 0) if _is_ours(module):
                    for name in (alias.name for alias in aliases):
                        if name == "*":
                            raise ValueError(f"import names from {module} one by one, not with *")
                        if path_of(f"{module}.{name}"):
                            whole_modules.add(_checked(f"{module}.{name}"))
                        else:
                            roots.offered.add(symbol := Symbol(_checked(module), name))
                            roots.at_once.update([symbol] if node in tree.body else [])
    for module in whole_modules:
        roots.offered |= {it for it in _public_names(module) if it.name in roots.attributes}
    return roots


def whole_package() -> Roots:
    """Every public name and method. None is needed at once."""
    roots = Roots()
    for path in sorted(ROOT.glob("tinyml/**/*.py")):
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        if not module.startswith(("tinyml.host", "tinyml.ops")):
            source = path.read_text(encoding="utf-8")
            roots.attributes.update(re.findall(r"^    (?:def )?([a-zA-Z]\w*)", source, re.M))
            if "\n__all__ = " in source:
                roots.offered.update(_public_names(module))
    return roots


def _public_names(module: str) -> list[Symbol]:
    names = getattr(importlib.import_module(module), "__all__", ())
    return [Symbol(module, name) for name in names]


def _is_ours(module: str) -> bool:
    return module.partition(".")[0] == "tinyml"


def _is_host(module: str) -> bool:
    return module.startswith("tinyml.host")


def _checked(module: str) -> str:
    if not path_of(module):
        raise ValueError(f"there is no module {module}")
    if _is_host(module):
        raise ValueError(f"{module} needs CPython, and cannot go to a board")
    return module
