"""What a board says of itself, and which compiled code it can load."""

from dataclasses import dataclass

from tinyml.host.board.link import Link

# mpy-cross's names for the chips, by their numbers in a .mpy file:
ARCHITECTURES = dict(
    enumerate(
        "x86 x64 armv6 armv6m armv7m armv7em armv7emsp armv7emdp xtensa xtensawin rv32imc".split(),
        start=1,
    )
)
FACTS = """[
    sys.implementation.name,
    sys.implementation.version[:3],
    getattr(sys.implementation, "_machine", sys.platform),
    getattr(sys.implementation, "_mpy", 0),
    gc.mem_free(),
]"""


@dataclass(frozen=True)
class Firmware:
    """From its low end, `mpy` has 8 and 2 bits for the .mpy version, and 4 for the chip."""

    version: str
    machine: str
    mpy: int
    free_heap: int

    @property
    def march(self) -> str | None:
        """None if it runs no machine code that we can make."""
        return ARCHITECTURES.get(self.mpy >> 10 & 15)

    @property
    def mpy_version(self) -> tuple[int, int]:
        """That of the .mpy files that it loads."""
        return self.mpy & 255, self.mpy >> 8 & 3


def firmware_of(link: Link) -> Firmware:
    """Ask a board that has just started afresh."""
    link.run("import gc, sys; gc.collect()")
    name, version, machine, mpy, free_heap = link.ask(FACTS)
    if name != "micropython":
        raise ValueError(
            f"the board runs {name}, not MicroPython; copy the folder that "
            "`tinyml bundle --source` writes to its drive"
        )
    release = ".".join(map(str, version))
    if not mpy:
        raise ValueError(f"the board's MicroPython {release} names no .mpy version; upgrade it")
    return Firmware(release, machine, mpy, free_heap)
