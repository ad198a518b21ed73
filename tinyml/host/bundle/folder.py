"""`Bundle`: some files, and writing them to a folder that may hold an earlier bundle."""

from dataclasses import dataclass, field
from pathlib import Path

from tinyml.host.files import write_file

OTHER_FORM = {".py": ".mpy", ".mpy": ".py"}


@dataclass
class Bundle:
    """Each file's content, by its path in the folder."""

    files: dict[str, bytes]
    editable: tuple[str, ...] = ()  # those that the user may have changed since the last bundle
    notes: list[str] = field(default_factory=list)

    def write(self, folder: Path) -> None:
        """Write every file. Where an editable one differs, the new one goes beside it."""
        for name, content in self.files.items():
            path = folder / name
            if name in self.editable:
                if path.exists() and path.read_bytes() != content:
                    path = folder / f"{name}.new"
                    self.notes.append(
                        f"{name} was there and is left as it was; the new one is {name}.new"
                    )
            elif path.suffix in OTHER_FORM:  # a stale one would be imported or frozen instead
                path.with_suffix(OTHER_FORM[path.suffix]).unlink(missing_ok=True)
            path.parent.mkdir(parents=True, exist_ok=True)
            write_file(str(path), content)

    def nbytes(self) -> int:
        """The size of all the files."""
        return sum(len(content) for content in self.files.values())
