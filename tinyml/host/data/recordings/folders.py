"""Finding the data files among all that a folder holds."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tinyml.host.data.limits import MAX_FILES
from tinyml.host.text import listed

DATA_SUFFIXES = (".csv", ".tsv", ".wav", ".npy", ".arff")
LOG_SUFFIXES = (".txt", ".log", ".dat")  # data where there is nothing else, and otherwise notes
HIDDEN = re.compile(r"\.|~\$|(__MACOSX|__pycache__|Thumbs\.db|desktop\.ini)$", re.IGNORECASE)
EXPECTED = re.compile(r"(readme|licen[cs]e|copying)(\.(txt|md|rst))?$|.*\.tml$", re.IGNORECASE)


class FoundFiles(NamedTuple):
    """The files to read, and a note on those that were passed over."""

    paths: list[str]
    notes: list[str]


def find_files(named: Sequence[str]) -> FoundFiles:
    """Each file that is named, and the data files under each folder that is. None comes twice."""
    paths: list[str] = []
    others: list[str] = []
    for name in named:
        if not os.path.isdir(name):
            paths.append(name)
            continue
        held = [path for path in _walk(name) if not EXPECTED.match(os.path.basename(path))]
        chosen = _ending_in(held, DATA_SUFFIXES) or _ending_in(held, LOG_SUFFIXES)
        if not chosen:
            only = f", only {listed(held, 3)}" if held else ""
            raise ValueError(f"{name} holds no CSV, WAV or .npy files{only}")
        paths += chosen
        others += sorted(set(held) - set(chosen))
    distinct: dict[str, str] = {}
    for path in paths:
        distinct.setdefault(os.path.realpath(path), path)
    notes = [f"passed over what is not CSV, WAV or .npy: {listed(others, 5)}"] if others else []
    return FoundFiles(list(distinct.values()), notes)


def _ending_in(paths: list[str], suffixes: tuple[str, ...]) -> list[str]:
    return [path for path in paths if path.lower().endswith(suffixes)]


def _walk(top: str) -> Iterator[str]:
    """The files that are not hidden, in order. Links are followed, but to no folder twice."""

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
