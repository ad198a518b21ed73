"""Replacing what is on a board's disk, so that a failure half way loses nothing.

An *entry* is a file or a whole folder at the top of the disk. New entries are copied to a staging
folder, where they can be tried, and are then renamed into place. A record on the disk holds the
digest of each entry as it was deployed, so one that still matches is nobody's work.
"""

import hashlib
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath

from tinyml.host.board.link import CHUNK_BYTES, Link, literal

STAGE = ".tinyml-new"
RECORD = ".tinyml-deployed"
DIGEST_BYTES = 8

ON_BOARD = f"""
import hashlib, json, os
from binascii import a2b_base64, hexlify

def mode(path):
    try:
        return os.stat(path)[0]
    except OSError:
        return 0

def is_folder(path):
    return mode(path) & 0x4000

def files_in(path):
    if is_folder(path):
        return [file for name in os.listdir(path) for file in files_in(path + "/" + name)]
    return [path] if mode(path) else []

def digest(entry):
    total = hashlib.sha256()
    for path in sorted(files_in(entry)):
        total.update(path.encode())
        with open(path, "rb") as file:
            while chunk := file.read(512):
                total.update(chunk)
    return hexlify(total.digest()[:{DIGEST_BYTES}]).decode()

def recorded():
    if not mode("{RECORD}"):
        return dict()
    with open("{RECORD}") as file:
        return json.load(file)

def remove(path):
    if is_folder(path):
        for name in os.listdir(path):
            remove(path + "/" + name)
        os.rmdir(path)
    elif mode(path):
        os.remove(path)

def install(entries):
    for entry in entries:
        if is_folder(entry):
            os.rename(entry, "{STAGE}/old-" + entry)
        os.rename("{STAGE}/" + entry, entry)
"""

Files = dict[str, bytes]
Record = dict[str, list[str]]  # for each entry, its digests


def entries_of(files: Files) -> dict[str, Files]:
    """The files, grouped by their entry."""
    entries: dict[str, Files] = {}
    for path, content in files.items():
        entries.setdefault(path.partition("/")[0], {})[path] = content
    return entries


def digest_of(entry: Files) -> str:
    """What the board's `digest` gives for an entry with these files."""
    whole = b"".join(path.encode() + entry[path] for path in sorted(entry))
    return hashlib.sha256(whole).digest()[:DIGEST_BYTES].hex()


class Disk:
    """A board's disk. It serves until the board next starts afresh."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._digests: dict[str, str | None] = {}
        link.run(ON_BOARD)

    def clear_stage(self) -> None:
        """Remove the staging folder, with anything that an earlier attempt left there."""
        self._link.run(f"remove({STAGE!r})")

    def has(self, path: str) -> bool:
        """Whether there is such a file or folder."""
        return bool(self._link.ask(f"mode({path!r})"))

    def digest(self, entry: str) -> str | None:
        """That of an entry as it was when first asked for, or None if there was none."""
        if entry not in self._digests:
            self._digests[entry] = self._link.ask(f"digest({entry!r})") if self.has(entry) else None
        return self._digests[entry]

    def is_compiled(self, entry: str) -> bool:
        """Whether it holds only .mpy files, which nobody edits."""
        suffixes = self._link.ask(f"list(set(path[-4:] for path in files_in({entry!r})))")
        return bool(suffixes == [".mpy"])

    def recorded(self) -> Record:
        """What was deployed before."""
        return dict(self._link.ask("recorded()"))

    def free_bytes(self) -> int:
        """Those of its unused blocks."""
        block, _, _, _, n_free = self._link.ask("os.statvfs(os.getcwd())[:5]")
        return int(block * n_free)

    def bytes_for(self, files: Files) -> int:
        """What staging them takes: whole blocks for a file, and two for a folder on littlefs."""
        block: int = self._link.ask("os.statvfs(os.getcwd())[0]")
        n_blocks = sum(-(-len(content) // block) for content in files.values())
        return block * (n_blocks + 2 * len(_folders_for(files)))

    def stage(self, files: Files, progress: Callable[[int], None]) -> None:
        """Copy files to the staging folder. `progress` is told how many bytes have gone."""
        self._link.run(f"for folder in {_folders_for(files)!r}: os.mkdir(folder)")
        n_sent = 0
        for path, content in files.items():
            code = f"file = open({f'{STAGE}/{path}'!r}, 'wb')\n"
            while len(content) > CHUNK_BYTES:
                self._link.run(f"{code}file.write({literal(content[:CHUNK_BYTES])})")
                code, content = "", content[CHUNK_BYTES:]
            self._link.run(f"{code}file.write({literal(content)}); file.close()")
            n_sent += len(files[path])
            progress(n_sent)

    def install(self, entries: Iterable[str]) -> None:
        """Rename staged entries into place, in this order. The board does it all by itself."""
        self._link.run(f"install({list(entries)!r}); remove({STAGE!r})")


def _folders_for(files: Files) -> list[str]:
    """Those that hold the staged files, each after its parent."""
    parents = {parent for path in files for parent in PurePosixPath(STAGE, path).parents[:-1]}
    return sorted(map(str, parents))
