"""A bundle's `tinyml` folder: the linked package, as source or compiled into one file."""

from dataclasses import dataclass
from itertools import accumulate

from tinyml.host.bundle.compiler import Compiler, find_compiler
from tinyml.host.bundle.folder import Bundle
from tinyml.host.bundle.roots import Roots
from tinyml.host.linker import Target, link_package

PACKED = "tinyml/__init__.mpy"
# Unlike package(), freeze() takes both .py and .mpy files.
MANIFEST = """\
# Freezes tinyml into a firmware. Add include("PATH/TO/THIS/FOLDER") to your board's manifest,
# and build. Files that are already .mpy must come from an mpy-cross that suits the firmware.
"""
FREEZE_SOURCE = 'freeze(".", "tinyml")\n'
FREEZE_PACKED = f"""\
# A firmware needs the file's parts one by one. It ends with their count, and their offsets.
import os, struct, tempfile

with open("{PACKED}", "rb") as file:
    packed = file.read()
(count,) = struct.unpack("<I", packed[-4:])
table = len(packed) - 4 * count - 4
starts = [0, *struct.unpack("<%dI" % count, packed[table:-4])[::-1], table]
folder = tempfile.mkdtemp()
os.mkdir(folder + "/tinyml")
for at in range(count + 1):
    with open(folder + "/tinyml/%s.mpy" % ("_%d" % (at - 1) if at else "__init__"), "wb") as file:
        file.write(packed[starts[at] : starts[at + 1]])
freeze(folder, "tinyml")
"""


@dataclass(frozen=True)
class Build:
    """How the code is to be made.

    It is compiled if mpy-cross is there, unless `source` is true. `march` names the chip, and
    `mpy_version` is what its firmware loads, if that is known.
    """

    source: bool = False
    march: str | None = None
    mpy_version: tuple[int, int] | None = None

    def compiler(self) -> Compiler | None:
        """None if the code is to stay source."""
        compiler = None if self.source else find_compiler()
        if self.march and not (compiler or self.source):
            raise ValueError("--march needs mpy-cross on the PATH, or --source")
        return compiler


def library_for(roots: Roots, build: Build, kinds: frozenset[int] | None = None) -> Bundle:
    """The package's files and a manifest. `kinds` are those that it must read, if not all."""
    compiler = build.compiler()
    target = Target(on_board=bool(compiler or build.march), march=build.march, kinds=kinds)
    # A board compiles a file whole, in its heap, so source stays in small parts.
    at_once = roots.at_once if compiler else ()
    sources = link_package(roots.offered, roots.attributes, target, at_once)
    files = {path: source.encode() for path, source in sources.items()}
    if compiler:
        core, *parts = compiler.compile(files, build.march, build.mpy_version).values()
        files = {PACKED: _packed(core, parts)}
    files["manifest.py"] = (MANIFEST + (FREEZE_PACKED if compiler else FREEZE_SOURCE)).encode()
    bundle = Bundle(files, editable=("main.py", "manifest.py"))
    if not compiler and not build.source:
        bundle.notes.append(
            "mpy-cross is not on the PATH, so these are sources, which need more RAM to load"
        )
    return bundle


def _packed(core: bytes, parts: list[bytes]) -> bytes:
    """As linker/loader.py reads it."""
    starts = list(accumulate(map(len, [core, *parts])))[:-1]
    ending = (number.to_bytes(4, "little") for number in [*reversed(starts), len(parts)])
    return b"".join([core, *parts, *ending])
