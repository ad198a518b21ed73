"""A folded module, cut into the pieces that can be kept or left out, with the names they use."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tinyml.host.linker.folding import folded
from tinyml.host.linker.target import Target, is_machine_code
from tinyml.host.linker.text import Span, Text

ROOT = Path(__file__).resolve().parents[3]  # the folder that holds the package
FUNCTIONS = (ast.FunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
# What a constant may be made of. Floats are left to the target, which rounds them in its own way.
INTEGER_ARITHMETIC = (ast.BinOp, ast.UnaryOp, ast.LShift, ast.Add, ast.Sub, ast.Mult, ast.USub)


class Symbol(NamedTuple):
    """A module's global name; or with no name, the module itself."""

    module: str
    name: str = ""


class Use(NamedTuple):
    """A place where source names a symbol."""

    span: Span
    symbol: Symbol
    attribute: tuple[str, Span] | None  # what follows it after a dot, and the span of both
    is_delayed: bool
    in_function: bool
    local_names: frozenset[str]


@dataclass(eq=False)
class Piece:
    """A statement at the top of a module, or in a class."""

    module: "Module"
    node: ast.stmt
    names: list[str]  # those that it defines
    uses: list[Use] = field(default_factory=list)
    attributes: set[str] = field(default_factory=set)  # those that it may ask any object for
    members: list["Piece"] = field(default_factory=list)

    def is_import(self) -> bool:
        """Whether it imports from outside the package, perhaps on a condition."""
        is_definition = isinstance(self.node, (ast.FunctionDef, ast.ClassDef))
        return not is_definition and any(isinstance(n, ast.alias) for n in ast.walk(self.node))


class Module:
    """Each global name is in `defined`, or else in `imported` with whether that may wait."""

    def __init__(self, name: str, text: Text) -> None:
        self.name = name
        self.text = text
        self.pieces: list[Piece] = []
        self.defined: dict[str, list[Piece]] = {}
        self.imported: dict[str, tuple[Symbol, bool]] = {}
        self.constants: dict[str, str] = {}  # the literals of those that are a number or text
        for node in text.tree.body:
            self._add(node)
        for piece in self.pieces:
            self._read(piece)

    def _add(self, node: ast.stmt) -> None:
        match node:
            case ast.ImportFrom(str(module), aliases) if module.split(".")[0] == "tinyml":
                for alias in aliases:
                    self.imported[alias.asname or alias.name] = Symbol(module, alias.name), False
                return
            case ast.Assign([ast.Name(name)], value) if other := _module_named_by(value):
                self.imported[name] = Symbol(other), ast.unparse(value).startswith("delayed")
                return
        piece = Piece(self, node, list(dict.fromkeys(_bound_by(node))))
        self.pieces.append(piece)
        for name in piece.names or _classes_changed_by(node):
            self.defined.setdefault(name, []).append(piece)
            self.constants.pop(name, None)
        if isinstance(node, ast.Assign) and not is_machine_code(self.name):
            for name, literal in _constants_in(node):
                if len(self.defined[name]) == 1:
                    self.constants[name] = literal

    def _read(self, piece: Piece) -> None:
        node = piece.node
        if not isinstance(node, ast.ClassDef):
            _Scope(piece).read(node)
            return
        for part in (*node.bases, *node.decorator_list):
            _Scope(piece).read(part)
        _Scope(piece).read_own_name(node)
        in_class: frozenset[str] = frozenset()
        for statement in node.body:
            member = Piece(self, statement, list(_bound_by(statement)))
            _Scope(member, in_class=in_class, is_member=True).read(statement)
            piece.members.append(member)
            in_class |= set(member.names)


@dataclass(frozen=True)
class _Scope:
    """Notes, in a piece, the global names and the attributes that some of its code uses."""

    piece: Piece
    local_names: frozenset[str] = frozenset()
    in_class: frozenset[str] = frozenset()  # the members so far, which a class's own code sees
    is_member: bool = False
    in_function: bool = False

    def read(self, node: ast.AST, outer: ast.Attribute | None = None) -> None:
        module = self.piece.module
        if isinstance(node, FUNCTIONS):
            self._read_function(node)
        elif isinstance(node, ast.Name):
            if node.id in self.in_class:
                self.piece.attributes.add(node.id)
            elif self._is_global(node):
                self._use(module.text.span(node), Symbol(module.name, node.id), outer, False)
                return
        elif isinstance(node, ast.expr) and (other := _module_named_by(node)):
            may_wait = self.in_function or ast.unparse(node).startswith("delayed")
            self._use(module.text.span(node), Symbol(other), outer, may_wait)
            return
        elif isinstance(node, ast.Attribute):
            self.read(node.value, node)
        elif isinstance(node, ast.Constant):
            if isinstance(node.value, str) and node.value.isidentifier():  # as for `getattr`
                self.piece.attributes.add(node.value)
        else:
            scope = self
            if isinstance(node, COMPREHENSIONS):
                targets = {name for each in node.generators for name in _bound_by(each.target)}
                scope = replace(self, local_names=self.local_names | targets)
            for child in ast.iter_child_nodes(node):
                if isinstance(node, COMPREHENSIONS) and child is node.generators[0]:
                    self.read(node.generators[0].iter)  # which lies outside its scope
                    for condition in node.generators[0].ifs:
                        scope.read(condition)
                else:
                    scope.read(child)
        if outer:
            self.piece.attributes.add(outer.attr)

    def read_own_name(self, node: ast.FunctionDef | ast.ClassDef) -> None:
        module = self.piece.module
        found = re.compile(rb"(?:def|class) +(\w+)").search(
            module.text.data, module.text.span(node)[0]
        )
        assert found
        self._use(found.span(1), Symbol(module.name, node.name), None, False)

    def _read_function(self, node: ast.FunctionDef | ast.Lambda) -> None:
        body: list[ast.AST] = [*node.body] if isinstance(node.body, list) else [node.body]
        for part in (*node.args.defaults, *filter(None, node.args.kw_defaults)):
            self.read(part)
        if isinstance(node, ast.FunctionDef):
            for part in node.decorator_list:
                self.read(part)
            if not (self.in_function or self.is_member):
                self.read_own_name(node)
        own = {each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)}
        own.update(name for statement in body for name in _bound_by(statement))
        inner = _Scope(self.piece, self.local_names | own, in_function=True)
        for statement in body:
            inner.read(statement)

    def _is_global(self, node: ast.Name) -> bool:
        module = self.piece.module
        if node.id in self.local_names or (self.is_member and isinstance(node.ctx, ast.Store)):
            return False
        return node.id in module.defined or node.id in module.imported

    def _use(self, span: Span, symbol: Symbol, outer: ast.Attribute | None, waits: bool) -> None:
        attribute = (outer.attr, self.piece.module.text.span(outer)) if outer else None
        hidden = self.local_names | self.in_class
        self.piece.uses.append(Use(span, symbol, attribute, waits, self.in_function, hidden))


def path_of(module: str) -> Path | None:
    """The source of one of the package's modules. None for any other name."""
    parts = module.split(".")
    if parts[0] == "tinyml":
        base = ROOT.joinpath(*parts)
        for path in (base.with_suffix(".py"), base / "__init__.py"):
            if path.is_file() and path.resolve().name == path.name:
                return path
    return None


def module_for(name: str, target: Target) -> Module:
    """One of the package's modules, folded for a target."""
    kinds = target.kinds if name.endswith(".kinds") else None  # so that others are read just once
    return _module_for(name, replace(target, kinds=kinds, without=frozenset()))


@cache
def _module_for(name: str, target: Target) -> Module:
    path = path_of(name)
    if path is None:
        raise ValueError(f"there is no module {name}")
    source = path.read_text(encoding="utf-8")
    return Module(name, folded(source, name, target, path.name == "__init__.py"))


def _module_named_by(node: ast.expr) -> str | None:
    match node:
        case ast.Call(ast.Name("delayed" | "import_module"), [ast.Constant(str(name))]):
            return name if name.startswith("tinyml.") else None
    return None


def _bound_by(node: ast.AST) -> Iterator[str]:
    """The names that it binds in its own scope."""
    match node:
        case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.ClassDef(name):
            yield name
        case ast.alias(name, asname):
            yield asname or name.partition(".")[0]
        case _ if not isinstance(node, (ast.Lambda, *COMPREHENSIONS)):
            if isinstance(node, ast.ExceptHandler) and node.name:
                yield node.name
            for child in ast.iter_child_nodes(node):
                yield from _bound_by(child)


def _classes_changed_by(node: ast.stmt) -> Iterator[str]:
    """A statement that sets a class's attribute belongs to that class."""
    for each in ast.walk(node):
        match each:
            case ast.Attribute(ast.Name(name), _, ast.Store()):
                yield name


def _constants_in(node: ast.Assign) -> Iterator[tuple[str, str]]:
    for target in node.targets:
        pairs = [(target, node.value)]
        if isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple):
            pairs = list(zip(target.elts, node.value.elts))
        for name, value in pairs:
            if isinstance(name, ast.Name) and _is_constant(value):
                yield name.id, f"({ast.unparse(value)})"


def _is_constant(value: ast.expr) -> bool:
    if isinstance(value, ast.Constant):
        return type(value.value) in (int, float, str)
    return all(
        type(each.value) is int
        if isinstance(each, ast.Constant)
        else isinstance(each, INTEGER_ARITHMETIC)
        for each in ast.walk(value)
    )
