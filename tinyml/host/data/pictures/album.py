"""Telling pictures from recordings and tables, and reading many of them."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from tinyml.core.hints import T
from tinyml.host.data.formats.npy import shape_in
from tinyml.host.data.formats.reading import DataFile
from tinyml.host.data.inputs import MAX_FAULTS_TOLD
from tinyml.host.data.pictures.decoding import MissingDecoderError, is_picture_shape
from tinyml.host.data.recordings.folders import PICTURE_SUFFIXES, find_files, suffix_of
from tinyml.host.text import listed

UNREAD_SUFFIXES = (".heic", ".heif", ".avif", ".dng", ".cr2", ".nef", ".svg")
# An array of two dimensions is a table or a recording, unless it has a picture's proportions:
SHORTEST_SIDE, MOST_OBLONG = 8, 4


@dataclass
class Album:
    """The files of some pictures. Those that cannot be read move to `lost`, with their faults."""

    files: list[str]
    lost: dict[str, str]
    notes: list[str] = field(default_factory=list)

    def paths(self) -> list[str]:
        """As a table or sounds give theirs."""
        return self.files

    def read_each(self, read: Callable[[str], T]) -> list[T]:
        """What `read` gives for each file that it can read."""
        found, faults = {}, []
        for path in self.files:
            try:
                found[path] = read(path)
            except MissingDecoderError:
                raise
            except (OSError, ValueError) as error:
                is_absent = not os.path.lexists(path)  # a slip of the user's
                if is_absent or len(self.files) == 1:
                    raise
                faults.append(f"{path}: {error.strerror}" if isinstance(error, OSError) else error)
                self.lost[path] = str(faults[-1])
        if not found:
            told = list(self.lost.values())[:MAX_FAULTS_TOLD]
            raise ValueError("no picture can be read: " + "; ".join(told))
        self.notes += [f"skipped a file: {fault}" for fault in faults]
        self.files = list(found)
        return list(found.values())


def album_of(file: DataFile, is_expected: bool) -> Album | None:
    """The pictures that were named, if they outnumber the other data.

    If pictures are expected, one is enough, and any .npy file counts as one.
    """
    found = find_files(file.named())
    every = [*found.paths, *found.pictures]
    arrays = [path for path in every if suffix_of(path) == ".npy"]
    suffixes = PICTURE_SUFFIXES + ((".npy",) if is_expected or _are_pictures(arrays) else ())
    pictures = [path for path in every if suffix_of(path) in suffixes]
    others = [path for path in every if suffix_of(path) not in suffixes]
    tables = [path for path in others if suffix_of(path) not in (".txt", ".json")]  # nor captions
    if len(pictures) <= (0 if is_expected else len(tables)):
        return None
    album = Album(pictures, dict(found.lost))
    for path in found.others:
        if (suffix := suffix_of(path)) in UNREAD_SUFFIXES:
            album.lost[path] = f"{path}: {suffix} files are not read; save it as JPEG or PNG"
        else:
            others.append(path)
    if others:
        album.notes.append(f"passed over what is no picture: {listed(others, 5)}")
    album.notes += [f"skipped a file: {fault}" for fault in album.lost.values()]
    return album


def _are_pictures(arrays: Sequence[str]) -> bool:
    """Whether most of these .npy files look like pictures. One for each class would be tables."""
    shapes = [shape for shape in map(shape_in, arrays) if is_picture_shape(shape)]
    if len(arrays) <= len(set(map(os.path.dirname, arrays))) or len(arrays) < SHORTEST_SIDE:
        shapes = [shape for shape in shapes if len(shape) == 3]
    sides = [sorted(shape[:2]) for shape in shapes]
    count = sum(short >= SHORTEST_SIDE and long <= MOST_OBLONG * short for short, long in sides)
    return 2 * count > len(arrays)
