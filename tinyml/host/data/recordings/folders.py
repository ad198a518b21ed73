"""Finding the data files among all that a folder holds."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tinyml.host.data.limits import MAX_FILES
from tinyml.host.text import listed

DATA_SUFFIXES = (".csv", ".tsv", ".wav", ".npy", ".arff", ".xlsx")
LOG_SUFFIXES = (".txt", ".log", ".dat", ".json")  # data if they read like the rest, or else notes
PICTURE_SUFFIXES = (
    *(".jpg", ".jpeg", ".jfif", ".png", ".bmp", ".gif", ".tif", ".tiff", ".webp"),
    *(".pbm", ".pgm", ".ppm"),
)
UNREAD_SUFFIXES = (".mp3", ".m4a", ".ogg", ".opus", ".flac", ".aiff", ".xls", ".mat", ".npz", ".h5")
HIDDEN = re.compile(r"\.|~\$|(__MACOSX|__pycache__|Thumbs\.db|desktop\.ini)$", re.IGNORECASE)
EXPECTED = re.compile(r"(readme|licen[cs]e|copying)(\.(txt|md|rst))?$|.*\.tml$", re.IGNORECASE)


class FoundFiles(NamedTuple):
    """What the named files and folders hold."""

    paths: list[str]  # to read
    lost: dict[str, str]  # recordings in other formats, and empty folders, each with its fault
    pictures: list[str]  # in the folders. Beside recordings, they are no data.
    others: list[str]


def find_files(named: Sequence[str]) -> FoundFiles:
    """Each file that is named, and the data files under each folder that is. None comes twice."""
    found = FoundFiles([], {}, [], [])
    for name in named:
        if os.path.isdir(name):
            _search(name, found)
        else:
            found.paths.append(name)
    return found._replace(paths=_distinct(found.paths), pictures=_distinct(found.pictures))


def _distinct(paths: list[str]) -> list[str]:
    distinct: dict[str, str] = {}
    for path in paths:
        distinct.setdefault(os.path.realpath(path), path)
    return list(distinct.values())


def suffix_of(path: str) -> str:
    """That of its format, be it compressed or not."""
    return os.path.splitext(path.lower().removesuffix(".gz"))[1]


def _search(folder: str, found: FoundFiles) -> None:
    held = [path for path in _walk(folder) if not EXPECTED.match(os.path.basename(path))]
    n_before = len(found.paths) + len(found.pictures)
    for path in held:
        suffix = suffix_of(path)
        if suffix in DATA_SUFFIXES + LOG_SUFFIXES:
            found.paths.append(path)
        elif suffix in PICTURE_SUFFIXES:
            found.pictures.append(path)
        elif suffix in UNREAD_SUFFIXES:
            found.lost[path] = f"{path}: {suffix} files are not read; save it as WAV or CSV"
        elif path.endswith(os.sep):
            found.lost[path] = f"{path} is an empty folder"
        else:
            found.others.append(path)
    if len(found.paths) + len(found.pictures) == n_before:
        files = [path for path in held if not path.endswith(os.sep)]
        only = f", only {listed(files, 3)}" if files else ""
        raise ValueError(f"{folder} holds no CSV, WAV or .npy files, nor JPEG or PNG{only}")


def _walk(top: str) -> Iterator[str]:
    """The files that are not hidden, in order, and the empty subfolders of `top`, as "name/".

    Links are followed, but to no folder twice.
    """

    def refuse(error: OSError) -> None:
        raise error

    visited, count = set(), 0
    for folder, subfolders, names in os.walk(top, onerror=refuse, followlinks=True):
        place = os.path.realpath(folder)
        if place in visited:
            subfolders.clear()
            continue
        visited.add(place)
        subfolders[:] = _visible(subfolders)
        if not (subfolders or _visible(names)) and Path(folder).parent == Path(top):
            yield os.path.join(folder, "")
        count += len(names)
        if count > MAX_FILES:
            raise ValueError(f"{top} is past the limit of {MAX_FILES:,} files")
        for name in _visible(names):
            path = os.path.join(folder, name)
            if os.path.isfile(path) or not os.path.exists(path):  # a pipe would never end
                yield path


def _visible(names: list[str]) -> list[str]:
    """In the order in which people count, with "take2" before "take10"."""

    def key(name: str) -> tuple[str, str]:
        return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), name

    return sorted((name for name in names if not HIDDEN.match(name)), key=key)
