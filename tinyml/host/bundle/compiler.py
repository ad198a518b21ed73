"""Compiling modules with mpy-cross, or refusing one that cannot serve the board."""

import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

# A release that writes each version of the .mpy format. Those from 1.23 on all write 6.3.
RELEASE_FOR = {(6, 0): "1.19.1", (6, 1): "1.21.0", (6, 2): "1.22.2", (6, 3): "1.29.0"}

USUAL_CHIPS = "A Pico is armv6m, a Pico 2 armv7emsp, an ESP32 xtensawin, and an ESP32-C3 rv32imc"

# The loops in ops/viper avoid the compilers' bugs, but for one that no function can avoid. PyPI's
# builds of 1.24 and 1.25 start each RISC-V function by taking 400 MB of stack. Other builds of the
# same releases are sound, so it is the code that tells.
SMALL_FUNCTION = b"@micropython.viper\ndef add(a: int, b: int) -> int:\n    return a + b\n"
HUGE_FRAME = bytes.fromhex("37f3e7e7")  # lui t1, 0xe7e7f


@dataclass(frozen=True)
class Compiler:
    """An mpy-cross: where it is, its release, such as "1.25.0", and the .mpy version it writes."""

    path: str
    release: str
    mpy_version: tuple[int, int]

    def compile(
        self,
        sources: dict[str, bytes],
        march: str | None,
        mpy_version: tuple[int, int] | None = None,
    ) -> dict[str, bytes]:
        """The .mpy files of these .py files. Both are named by their paths on the board.

        `march` is the board's chip, or None for bytecode alone. `mpy_version` is what its firmware
        loads, if that is known. If this compiler cannot serve them, ValueError names one that can.
        """
        wanted = mpy_version or self.mpy_version
        if march in ("xtensa", "xtensawin") and wanted < (6, 1):
            raise ValueError(
                "before 1.20, MicroPython gets machine code for Xtensa wrong; "
                "use 1.20 or newer on the board and for mpy-cross, or bundle without --march"
            )
        fault = self._fault(march, wanted)
        if fault:
            raise ValueError(f"mpy-cross {self.release} {fault}; {_remedy(wanted)}")
        return {
            name.removesuffix(".py") + ".mpy": self._run(name, source, march)
            for name, source in sources.items()
        }

    def _fault(self, march: str | None, wanted: tuple[int, int]) -> str | None:
        """Why it cannot serve a board. A version's second number matters only to machine code."""
        own = self.mpy_version
        if own[0] != wanted[0] or (march and own != wanted):
            return "writes .mpy version {}.{}, but the board loads {}.{}".format(*own, *wanted)
        if march == "rv32imc" and HUGE_FRAME in self._run("add.py", SMALL_FUNCTION, march):
            return "writes corrupt machine code for RISC-V"
        return None

    def _run(self, name: str, source: bytes, march: str | None) -> bytes:
        """Once frozen, a module is found by the `name` inside it."""
        options = ["-O3"]  # no line numbers, which would be those of linked source that nobody sees
        options += [f"-march={march}"] if march else []
        with tempfile.TemporaryDirectory() as folder:
            given, made = Path(folder, "in.py"), Path(folder, "out.mpy")
            given.write_bytes(source)
            command = [self.path, *options, "-s", name, "-o", str(made), str(given)]
            done = subprocess.run(command, capture_output=True, text=True)
            if not done.returncode:
                return made.read_bytes()
        failure = f"mpy-cross {self.release} failed on {name}"
        if march and "Traceback" not in done.stderr:
            raise ValueError(f"{failure}; is --march {march} one that it knows? {USUAL_CHIPS}")
        raise ValueError(f"{failure}: {' '.join(done.stderr.split())}")


def find_compiler(command: str = "mpy-cross") -> Compiler | None:
    """The compiler of this name on the PATH, or at this path. None if there is none."""
    path = shutil.which(command)
    if path is None:
        return None
    said = subprocess.run([path, "--version"], capture_output=True, text=True).stdout
    found = re.search(r"Python v?(\S+) .* mpy v(\d+)(?:\.(\d+))?", said)
    if not found:
        raise ValueError(f"{path} does not tell its version, as an mpy-cross does; reinstall it")
    return Compiler(path, found[1], (int(found[2]), int(found[3] or 0)))


def _remedy(mpy_version: tuple[int, int]) -> str:
    if mpy_version in RELEASE_FOR:
        return f'get one that works with: pip install "mpy-cross=={RELEASE_FOR[mpy_version]}.*"'
    return "install the one that has the version of the board's MicroPython"
