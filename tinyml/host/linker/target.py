"""What is known, before it runs, of the place where linked code will run."""

from dataclasses import dataclass

from tinyml.ops.twins import IN_THUMB, IN_VIPER

VIPER, THUMB = "tinyml.ops.viper.", "tinyml.ops.thumb."


@dataclass(frozen=True)
class Target:
    """By default any interpreter, with the reference loops, and every kind of model.

    on_board  it is MicroPython, so the branches for other interpreters can go
    march     the chip, as mpy-cross names it, whose twins in machine code take the loops' place
    kinds     the numbers of the only kinds of stage and feature that it will read from a file
    without   optional modules, by their full names, whose use is to raise ImportError
    """

    on_board: bool = False
    march: str | None = None
    kinds: frozenset[int] | None = None
    without: frozenset[str] = frozenset()

    def facts(self) -> dict[str, bool]:
        """The values of those names in core/platform.py that need not wait until it runs."""
        facts = {"TYPE_CHECKING": False, "CPYTHON_TWINS": False, "MACHINE_CODE": bool(self.march)}
        if self.march:
            facts["IN_WEBASSEMBLY"] = False
        return facts | ({"ON_BOARD": True, "IN_MONTY": False} if self.on_board else {})

    def twin_of(self, name: str) -> str | None:
        """The module that ops/twins.py would choose there."""
        if self.has_thumb() and name in IN_THUMB:
            return THUMB + name
        return VIPER + name if self.march and name in IN_VIPER else None

    def has_thumb(self) -> bool:
        """Whether it runs ARM's assembler."""
        return self.march is not None and self.march.startswith(("armv6m", "armv7"))


def is_machine_code(module: str) -> bool:
    """A module's folder tells."""
    return module.startswith((VIPER, THUMB))
