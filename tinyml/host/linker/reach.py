"""Finding all that some roots can reach.

A global name reaches the statements that define it. Types are not followed, so a class keeps each
member whose name any reached code uses, as an attribute or as a string. So does a module that is
passed around as an object.
"""

import ast
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tinyml.host.linker.modules import Module, Piece, Symbol, Use, module_for, path_of
from tinyml.host.linker.target import Target
from tinyml.host.linker.text import Span

RUNTIME = "tinyml.host.linker.runtime"
NAMESPACE, ABSENT = Symbol(RUNTIME, "Namespace"), Symbol(RUNTIME, "absent")


class Reference(NamedTuple):
    """A use, followed through imports to the module that defines the symbol."""

    span: Span
    symbol: Symbol
    is_delayed: bool
    use: Use


class Reach:
    """`references` has each piece that is reached, and `namespaces` each module used as an object.

    With `inlines`, a constant is to be written out wherever it is used, and so is not reached.
    """

    def __init__(self, target: Target, inlines: bool, wiring: Module | None = None) -> None:
        self.target = target
        self.inlines = inlines
        self.wiring = wiring
        self.references: dict[Piece, list[Reference]] = {}
        self.namespaces: dict[str, dict[str, Symbol]] = {}
        self.attributes: set[str] = set()
        self.named: set[Symbol] = set()  # constants that must keep a name even so
        self.ready_made: set[Symbol] = set()  # classes that need no constructor
        self._waiting: list[Piece] = []

    def module(self, name: str) -> Module:
        """One of the package's, or the wiring."""
        is_wiring = self.wiring is not None and name == self.wiring.name
        return self.wiring if self.wiring and is_wiring else module_for(name, self.target)

    def resolved(self, symbol: Symbol) -> tuple[Symbol, bool]:
        """Where it is defined, and whether any import on the way there may wait."""
        is_delayed = False
        while symbol.name and symbol.name not in self.module(symbol.module).defined:
            imported = self.module(symbol.module).imported
            if symbol.name in imported:
                symbol, waits = imported[symbol.name]
                is_delayed |= waits
            elif path_of(".".join(symbol)):
                symbol = Symbol(".".join(symbol))
            else:
                raise ValueError(f"{symbol.module} has no {symbol.name}")
        return symbol, is_delayed

    def literal(self, symbol: Symbol) -> str | None:
        """What is written in a constant's place."""
        is_inlined = self.inlines and symbol not in self.named
        return self.module(symbol.module).constants.get(symbol.name) if is_inlined else None

    def pieces_of(self, symbol: Symbol) -> list[Piece]:
        """Those that define it."""
        return self.module(symbol.module).defined[symbol.name]

    def kept_members(self, piece: Piece) -> list[Piece]:
        """Of a class."""
        return [member for member in piece.members if member in self.references]

    def references_in(self, piece: Piece) -> Iterator[Reference]:
        """Its own, and its members'."""
        for each in (piece, *self.kept_members(piece)):
            yield from self.references[each]

    def follow(
        self, symbols: Iterable[Symbol], attributes: Iterable[str], pieces: Iterable[Piece] = ()
    ) -> None:
        """Reach all that these roots can."""
        self.attributes.update(attributes)
        self._waiting += pieces
        for symbol in symbols:
            self._reach(symbol)
        self._reach_members()
        while self._waiting:
            while self._waiting:
                self._keep(self._waiting.pop())
            self._reach_members()

    def _reach(self, symbol: Symbol) -> None:
        if symbol.module in self.target.without:
            self._reach(ABSENT)
        elif not symbol.name:
            self.namespaces.setdefault(symbol.module, {})
            self._reach(NAMESPACE)
        elif not self.literal(symbol):
            self._waiting += self.pieces_of(symbol)

    def _keep(self, piece: Piece) -> None:
        if piece not in self.references:
            self.references[piece] = [self._reference(use) for use in piece.uses]
            self.attributes |= piece.attributes
            for reference in self.references[piece]:
                self._reach(reference.symbol)
                if reference.symbol in self.ready_made and _constructs(piece, reference):
                    self.ready_made.clear()

    def _reference(self, use: Use) -> Reference:
        span, (symbol, is_delayed) = use.span, self.resolved(use.symbol)
        if use.attribute and symbol.name:
            self.attributes.add(use.attribute[0])
        elif use.attribute and symbol.module not in self.target.without:
            name, span = use.attribute
            symbol, waits = self.resolved(Symbol(symbol.module, name))
            is_delayed |= waits
        return Reference(span, symbol, is_delayed or use.is_delayed, use)

    def _reach_members(self) -> None:
        for piece in self.references:
            for member in piece.members:
                if member not in self.references and self._is_wanted(piece, member):
                    self._waiting.append(member)
        for name, members in list(self.namespaces.items()):
            module = self.module(name)
            for each in sorted(self.attributes & {*module.defined, *module.imported}):
                symbol, _ = self.resolved(Symbol(name, each))
                if each not in members and symbol.name:
                    members[each] = symbol
                    self._reach(symbol)

    def _is_wanted(self, owner: Piece, member: Piece) -> bool:
        if not member.names or member.module is self.wiring:
            return True
        if Symbol(owner.module.name, owner.names[0]) in self.ready_made:
            if member.names == ["__init__"]:
                return False
        return any(name in self.attributes or name.startswith("__") for name in member.names)


def _constructs(piece: Piece, reference: Reference) -> bool:
    """Whether it calls the class, or its constructor."""
    is_called = piece.module.text.data.startswith((b"(", b".__init__"), reference.span[1])
    return is_called and not isinstance(piece.node, ast.ClassDef)
