"""`Bundle`: some files, and writing them to a folder that may hold somebody's work."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

from tinyml.host.files import check_distinct, check_not_input, write_file
from tinyml.host.text import listed

OTHER_FORM = {".py": ".mpy", ".mpy": ".py"}
# The digest and name of each file as it was written. One that still matches holds nobody's work.
RECORD = ".tinyml-bundle"
MODEL = "model.tml"


@dataclass
class Bundle:
    """Each file's content, by its path in the folder."""

    files: dict[str, bytes]
    editable: tuple[str, ...] = ()  # those that the user may have changed since the last bundle
    notes: list[str] = field(default_factory=list)

    def write(self, folder: Path, source: str | None, force: bool = False) -> None:
        """Write every file, or none if that would lose work and `force` is false.

        Where an earlier bundle's editable file was edited, the new one goes beside it. The model's
        or program's file, `source`, is never changed.
        """
        record = _read_record(folder)

        def holds_work(name: str, content: bytes | None) -> bool:
            path = folder / name
            if not path.is_file() or path.suffix == ".mpy":  # nobody edits compiled code
                return False
            present = path.read_bytes()
            return present != content and _digest(present) != record.get(name)

        files = dict(self.files)
        had_bundle = bool(record) or ((folder / MODEL).exists() and (folder / "tinyml").exists())
        if had_bundle and not force:
            for name in self.editable:
                if name in files and holds_work(name, files[name]):
                    files[f"{name}.new"] = files.pop(name)
                    self.notes.append(
                        f"{name} was there and is left as it was; the new one is {name}.new"
                    )
        stale = self._other_forms() + self._earlier_code(record)
        changes: dict[str, bytes | None] = {**files, **dict.fromkeys(stale)}
        check_distinct([str(folder / name) for name in [*changes, RECORD]])
        for name, content in changes.items():
            path = folder / name
            if path.is_dir():
                raise ValueError(f"cannot write {path}: it is a folder")
            if source and path.is_file() and path.read_bytes() != content:
                check_not_input(str(path), source)
        at_risk = [name for name, content in changes.items() if holds_work(name, content)]
        if at_risk and not force:
            raise ValueError(
                f"{folder} holds {listed(at_risk, 4)}, which may be your work or what a model has "
                "since learned; choose another folder, or overwrite with --force"
            )

        for name in stale:
            (folder / name).unlink(missing_ok=True)
            record.pop(name, None)
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            write_file(str(folder / name), content)
            record[name] = _digest(content)
        if source and (folder / MODEL).exists() and (folder / MODEL).samefile(source):
            record.pop(MODEL, None)  # it may be the only copy
        lines = [f"{digest}  {name}\n" for name, digest in sorted(record.items())]
        write_file(str(folder / RECORD), "".join(lines).encode())

    def on_board(self) -> dict[str, bytes]:
        """The files that are copied to a board."""
        return {name: content for name, content in self.files.items() if name != "manifest.py"}

    def nbytes(self) -> int:
        """The size of all the files."""
        return sum(len(content) for content in self.files.values())

    def _earlier_code(self, record: dict[str, str]) -> list[str]:
        """What an earlier bundle had of the package, if this one replaces that."""
        package = [name for name in record if name.startswith("tinyml/") and ".." not in name]
        has_package = any(name.startswith("tinyml/") for name in self.files)
        stale = set(package) - {*self.files, *self._other_forms()}
        return sorted(stale) if has_package else []

    def _other_forms(self) -> list[str]:
        """Each module's .py for its .mpy, or the reverse. A board might import it instead."""
        paths = [Path(name) for name in self.files if name not in self.editable]
        return [
            path.with_suffix(OTHER_FORM[path.suffix]).as_posix()
            for path in paths
            if path.suffix in OTHER_FORM
        ]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _read_record(folder: Path) -> dict[str, str]:
    path = folder / RECORD
    lines = path.read_text("utf-8").splitlines() if path.exists() else []
    return {name: digest for digest, _, name in (line.partition("  ") for line in lines)}
