"""Linking a package named tinyml, from which a program imports as it would from the real one.

What the program's imports need at once is the package's own code, its *core*. What the source
delays is delayed here too, so it takes a board no RAM until it is used: each module's remainder is
a *part*. So is each file of machine code, which is thus compiled as it is tested. loader.py loads
the parts.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TypeAlias

from tinyml.host.linker.modules import Piece, Symbol
from tinyml.host.linker.reach import ABSENT, NAMESPACE, Reach, Reference
from tinyml.host.linker.target import Target, is_machine_code
from tinyml.host.linker.writing import Writer, compacted

LOADER = "tinyml.host.linker.loader"
PART, OFFER, OFFERED = (Symbol(LOADER, name) for name in ("part", "offer", "Offered"))
# The interpreter itself calls these methods of the loader's file system.
CALLED_BY_IMPORT = ("mount", "umount", "stat", "open")

Unit: TypeAlias = Piece | str  # a piece, or the name of a module that is used as an object
Place: TypeAlias = int | None  # a part's number, or None for the core


def link_package(
    offered: Iterable[Symbol],
    attributes: Iterable[str],
    target: Target,
    at_once: Iterable[Symbol] = (),
) -> dict[str, str]:
    """The source of each file by its path: first the core, and then the parts in order.

    `offered` are the names that a program may import, and `attributes` the methods it may call.
    The core has `at_once`, and all that those need.
    """
    return _Package(sorted(offered), attributes, target, at_once).files()


class _Package:
    def __init__(
        self,
        offered: list[Symbol],
        attributes: Iterable[str],
        target: Target,
        at_once: Iterable[Symbol],
    ) -> None:
        self.reach = reach = Reach(target, inlines=True)
        self.offered = {symbol: reach.resolved(symbol)[0] for symbol in offered}
        own = [PART, OFFER, OFFERED, NAMESPACE, ABSENT]
        reach.named.update(self.offered.values())
        reach.follow([*self.offered.values(), *own], [*attributes, *CALLED_BY_IMPORT])
        self.writer = Writer(reach, self.offered.values())
        self.core = self._needed_by([*own, *(reach.resolved(symbol)[0] for symbol in at_once)])
        units: list[Unit] = [*self.writer.pieces, *reach.namespaces]
        waiting = {_module_of(unit) for unit in units if unit not in self.core}
        self.parts = [module.name for module in self.writer.modules if module.name in waiting]
        self.units: dict[Place, list[Unit]] = {}
        for unit in units:
            self.units.setdefault(self._place(unit), []).append(unit)

    def files(self) -> dict[str, str]:
        files = {"tinyml/__init__.py": self._source(None) + "".join(self._offers())}
        for number in range(len(self.parts)):
            files[f"tinyml/_{number}.py"] = "".join(self._imports(number)) + self._source(number)
        return {path: compacted(source) for path, source in files.items()}

    def _units_of(self, symbol: Symbol) -> list[Unit]:
        if symbol.module in self.reach.target.without:
            symbol = ABSENT
        if not symbol.name:
            return [symbol.module] if symbol.module in self.reach.namespaces else []
        if self.reach.literal(symbol):
            return []
        return [piece for piece in self.reach.pieces_of(symbol) if piece in self.reach.references]

    def _needs(self, unit: Unit) -> list[Symbol]:
        """What must be loaded with it."""
        if isinstance(unit, str):
            return [NAMESPACE, *self.reach.namespaces[unit].values()]
        return [it.symbol for it in self.reach.references_in(unit) if not it.is_delayed]

    def _needed_by(self, symbols: list[Symbol]) -> set[Unit]:
        """But for machine code, which stays in its parts."""
        found: set[Unit] = set()
        while symbols:
            for unit in self._units_of(symbols.pop()):
                if unit not in found and not is_machine_code(_module_of(unit)):
                    found.add(unit)
                    symbols += self._needs(unit)
        return found

    def _place(self, unit: Unit) -> Place:
        return None if unit in self.core else self.parts.index(_module_of(unit))

    def _place_of(self, symbol: Symbol) -> Place:
        units = self._units_of(symbol)
        return self._place(units[0]) if units else None

    @cached_property
    def _imported(self) -> dict[Place, dict[Place, set[str]]]:
        """For each place, the names that it needs from each other one."""
        imported: dict[Place, dict[Place, set[str]]] = {}
        for place, units in self.units.items():
            symbols = [symbol for unit in units for symbol in self._needs(unit)]
            for piece in (unit for unit in units if isinstance(unit, Piece)):
                for it in self.reach.references_in(piece):
                    if it.is_delayed:
                        symbols.append(self._means_of(it, place))
            names = imported[place] = {}
            for symbol in symbols:
                if self._units_of(symbol) and self._place_of(symbol) != place:
                    is_absent = symbol.module in self.reach.target.without
                    name = self.writer.name(ABSENT if is_absent else symbol)
                    names.setdefault(self._place_of(symbol), set()).add(name)
        return imported

    def _means_of(self, reference: Reference, here: Place) -> Symbol:
        """What a delayed reference is written with: the symbol itself, if that is loaded by now."""
        if self._place_of(reference.symbol) in (None, here):
            return reference.symbol
        return PART if reference.use.in_function or reference.symbol.name else OFFERED

    def _imports(self, place: Place) -> Iterator[str]:
        """An import within an import fills a board's stack, so the deepest parts come first."""
        beneath, waiting = set(), [place]
        while waiting:
            for other in self._imported[waiting.pop()]:
                if other is not None and other not in beneath:
                    beneath.add(other)
                    waiting.append(other)
        names = self._imported[place]
        if place is not None:
            from_core = names.get(None, set()) | ({self.writer.name(PART)} if beneath else set())
            yield f"from tinyml import {', '.join(sorted(from_core))}\n" if from_core else ""
        for other in sorted(beneath):
            yield f"{self.writer.name(PART)}({other})\n"
            if other in names:
                yield f"from tinyml._{other} import {', '.join(sorted(names[other]))}\n"

    def _source(self, place: Place) -> str:
        units = self.units[place]
        if place is not None:
            return self._written(units, place)
        own = [unit for unit in units if _module_of(unit) in (LOADER, NAMESPACE.module)]
        rest = [unit for unit in units if unit not in own]
        return self._written(own, None) + "".join(self._imports(None)) + self._written(rest, None)

    def _written(self, units: list[Unit], place: Place) -> str:
        def spell(reference: Reference) -> str:
            symbol, name = reference.symbol, self.writer.name(reference.symbol)
            means = self._means_of(reference, place) if reference.is_delayed else symbol
            if means == symbol:
                return name
            if means == PART:
                return f"{self.writer.name(PART)}({self._place_of(symbol)}).{name}"
            return (
                f"{self.writer.name(OFFERED)}({self._places(self.reach.namespaces[symbol.module])})"
            )

        pieces = [unit for unit in units if isinstance(unit, Piece)]
        return self.writer.source(pieces, [u for u in units if isinstance(u, str)], spell)

    def _places(self, symbols: dict[str, Symbol]) -> dict[str, tuple[Place, str]]:
        return {name: (self._place_of(it), self.writer.name(it)) for name, it in symbols.items()}

    def _offers(self) -> Iterator[str]:
        modules: dict[str, dict[str, Symbol]] = {}
        for (module, name), symbol in self.offered.items():
            modules.setdefault(module, {})[name] = symbol
            while "." in module:
                module = module.rpartition(".")[0]
                modules.setdefault(module, {})
        for module in sorted(modules.keys() - {"tinyml"}):
            yield f"{self.writer.name(OFFER)}({module!r}, {self._places(modules[module])})\n"


def _module_of(unit: Unit) -> str:
    return unit if isinstance(unit, str) else unit.module.name
