"""Writing what was reached as source, in which each global name means one thing."""

import ast
import builtins
import re
from collections.abc import Callable, Iterable, Iterator
from graphlib import TopologicalSorter

from tinyml.host.linker.folding import folded
from tinyml.host.linker.modules import Module, Piece, Symbol
from tinyml.host.linker.reach import ABSENT, NAMESPACE, Reach, Reference
from tinyml.host.linker.target import Target
from tinyml.host.linker.text import Edit

WIRING = "wiring"


def link(
    wiring: str,
    target: Target | None = None,
    attributes: Iterable[str] = (),
    compact: bool = False,
    ready_made: Iterable[Symbol] = (),
) -> str:
    """One module that does what `wiring` does, and imports nothing of the package.

    The wiring takes names with `from tinyml... import`, at its top. It stays whole, keeps its own
    names and its docstring, and comes last. `attributes` names any methods that it never mentions,
    but that its users may call. The result has the package's comments and docstrings. If `compact`,
    it is for a compiler instead: it has none, and constants are written out. The classes in
    `ready_made` lose their constructors, unless some code calls one of them.
    """
    target = target or Target()
    own = Module(WIRING, folded(wiring, WIRING, target))
    reach = Reach(target, compact, own)
    reach.named.update(Symbol(WIRING, name) for name in own.defined)
    reach.ready_made.update(ready_made)
    reach.follow((), attributes, own.pieces)
    writer = Writer(reach, [Symbol(WIRING, name) for name in own.defined])
    docstring = own.pieces[:1] if ast.get_docstring(own.text.tree) else []
    pieces = [piece for piece in writer.pieces if piece not in docstring]
    source = "".join(own.text.at(own.text.lines(piece.node)) + "\n" for piece in docstring)
    source += writer.source(pieces, reach.namespaces, lambda it: writer.name(it.symbol))
    return compacted(source) if compact else source


def compacted(source: str) -> str:
    """Without comments and docstrings."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, (ast.Module, ast.ClassDef, ast.FunctionDef)):
            if ast.get_docstring(node, clean=False) is not None:
                node.body = node.body[1:] or [ast.Pass()]
        match node:  # for `a, b = (c, d)`, MicroPython would allocate a tuple
            case ast.Assign([ast.Tuple()], ast.Tuple([_, _, *_] as values)):
                node.value = ast.Name(", ".join(map(ast.unparse, values)))
    return ast.unparse(tree) + "\n"


class Writer:
    """`pieces` are those at the top of a module, in an order in which they can run.

    A symbol keeps its name unless that is taken, or a local name would hide it where it is used.
    Those in `first` choose first, and then classes, since messages and files hold their names.
    """

    def __init__(self, reach: Reach, first: Iterable[Symbol]) -> None:
        self.reach = reach
        self.modules = self._modules_in_order()
        self.pieces = [p for m in self.modules for p in m.pieces if p in reach.references]
        self._names: dict[Symbol, str] = {}
        self._choose_names(list(first))

    def name(self, symbol: Symbol) -> str:
        """The expression that stands for it."""
        if symbol.module in self.reach.target.without:
            return f'{self._names[ABSENT]}("{symbol.module}")'
        return self.reach.literal(symbol) or self._names[symbol]

    def source(
        self, pieces: list[Piece], namespaces: Iterable[str], spell: Callable[[Reference], str]
    ) -> str:
        """These pieces and modules' namespaces. `spell` gives the expression for each reference."""
        plain_imports = [p for p in pieces if isinstance(p.node, (ast.Import, ast.ImportFrom))]
        sections = ["\n".join(_merged(plain_imports))]
        for module in self.modules:
            own = [p for p in pieces if p.module is module and p not in plain_imports]
            text = "".join(self._spaced(piece, spell) for piece in own)
            if module.name in namespaces:
                text += self._namespace(module.name)
            if text:
                sections.append(_heading(module) + text)
        return re.sub(r"\n{4,}", "\n\n\n", "\n\n\n".join(sections)).strip() + "\n"

    def _spaced(self, piece: Piece, spell: Callable[[Reference], str]) -> str:
        text = piece.module.text
        own = {Symbol(piece.module.name, name) for name in piece.names}
        edits = [
            Edit(it.span, self._names[it.symbol] if it.symbol in own else spell(it))
            for it in self.reach.references_in(piece)
        ]
        kept = self.reach.kept_members(piece)
        for member in piece.members:
            if member not in kept:
                start, end = text.lines(member.node)
                start -= text.data.endswith(b"\n\n", 0, start)
                edits.append(Edit((start, end), ""))
        source = text.edited(edits, text.lines(piece.node))
        if piece.members and not kept:
            source += "    pass\n"
        is_definition = isinstance(piece.node, (ast.FunctionDef, ast.ClassDef))
        return f"\n\n{source}\n\n" if is_definition else source

    def _namespace(self, module: str) -> str:
        members = self.reach.namespaces[module].items()
        entries = "".join(f'    "{name}": {self.name(symbol)},\n' for name, symbol in members)
        return f"{self.name(Symbol(module))} = {self.name(NAMESPACE)}({{\n{entries}}})\n"

    def _modules_in_order(self) -> list[Module]:
        reach = self.reach
        needs: dict[str, set[str]] = {}
        for piece, references in reach.references.items():
            needs.setdefault(piece.module.name, set()).update(
                it.symbol.module for it in references if not (it.is_delayed and it.use.in_function)
            )
        for name, members in reach.namespaces.items():
            needed = (symbol.module for symbol in (NAMESPACE, *members.values()))
            needs.setdefault(name, set()).update(needed)
        last = [WIRING] if needs.pop(WIRING, None) is not None else []
        graph = {name: sorted((needs[name] - {name}) & set(needs)) for name in sorted(needs)}
        return [reach.module(name) for name in [*TopologicalSorter(graph).static_order(), *last]]

    def _choose_names(self, first: list[Symbol]) -> None:
        references = [it for each in self.reach.references.values() for it in each]
        hidden = {it.symbol for it in references if it.symbol.name in it.use.local_names}
        local_names = {name for it in references for name in it.use.local_names}
        taken = set(dir(builtins))
        for piece in self.pieces:
            if piece.is_import():  # what comes from outside has the same name in every module
                self._names |= {Symbol(piece.module.name, name): name for name in piece.names}
                taken.update(piece.names)
        classes = [piece for piece in self.pieces if isinstance(piece.node, ast.ClassDef)]
        defined = [Symbol(p.module.name, name) for p in classes + self.pieces for name in p.names]
        for symbol in [*first, *defined, *map(Symbol, self.reach.namespaces)]:
            if symbol in self._names:
                continue
            name = symbol.name
            if symbol.module != WIRING and (not name or name in taken or symbol in hidden):
                free = (n for n in _longer_names(symbol) if n not in taken and n not in local_names)
                name = next(free)
            self._names[symbol] = name
            taken.add(name)


def _longer_names(symbol: Symbol) -> Iterator[str]:
    """With more and more of its module's path before it."""
    name = symbol.name.lstrip("_") or "module"
    for folder in reversed(symbol.module.split(".")):
        name = f"{folder.lstrip('_')}_{name}"
        yield name.upper() if symbol.name.isupper() else name


def _heading(module: Module) -> str:
    if module.name == WIRING:
        return ""
    docstring = ast.get_docstring(module.text.tree) or ""
    lines = [f"---- {module.name} ----", *docstring.splitlines()]
    return "".join(f"# {line}".rstrip() + "\n" for line in lines) + "\n"


def _merged(imports: list[Piece]) -> Iterator[str]:
    names: dict[str, set[str]] = {}
    for piece in imports:
        start, _, rest = ast.unparse(piece.node).partition("import ")
        names.setdefault(start, set()).update(rest.split(", "))
    for start in sorted(names):
        yield f"{start}import {', '.join(sorted(names[start]))}"
