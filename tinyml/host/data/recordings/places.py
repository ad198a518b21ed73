"""What a file's path says of it: its label, and the group, such as the person, that it is from.

Each folder below the one that was named is a *level*. The outermost level that names things is the
label, and the next one is the group. Dates and words such as "take2" only count things. If no level
is left, the label is the file's own name, less whatever counts its takes.
"""

import os
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import NamedTuple

from tinyml.host.text import as_typed, listed

GAP = r"[-_. ]"
DATE = r"(?:19|20)\d\d[-_.]?[01]\d[-_.]?[0-3]\d(?:[-_. T]?\d\d(?:[-_.:]?\d\d){1,2}Z?)?"
COUNTED = "take|trial|rep|sample|rec|recording|session|day|set|fold|subject|user|person|speaker"
SPLIT = "train|training|test|testing|val|valid|validation"
COUNTING = re.compile(rf"{DATE}|(?:{COUNTED}){GAP}?\d+|{SPLIT}", re.IGNORECASE)
DATED = re.compile(rf"{GAP}*{DATE}{GAP}*")
# What systems and loggers add to a name: " (1)", " - Copy", the date, or ".1a2b" after a word.
ADDED = re.compile(rf" ?\(\d+\)|{GAP}+copy(?: \d+)?$|{GAP}*{DATE}|(?<=[^\W\d])\..*", re.IGNORECASE)
LAST_NUMBER = re.compile(rf"(?:{GAP}+(?:{COUNTED}))?{GAP}*(?<!\d)\d+$", re.IGNORECASE)
FIRST_NUMBER = re.compile(rf"^\d+{GAP}+")
NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")


class Place(NamedTuple):
    """A file's path below the folder that holds all the files."""

    folders: tuple[str, ...]
    name: str

    def stem(self) -> str:
        """Its name without the extension."""
        return PurePath(self.name.removesuffix(".gz")).stem


def top_of(named: Sequence[str]) -> Path:
    """The deepest folder that holds all these files and folders, or is one of them."""
    folders = [name if os.path.isdir(name) else os.path.dirname(name) for name in named]
    return Path(os.path.commonpath([os.path.abspath(folder) for folder in folders]))


def places_of(paths: Sequence[str], top: Path) -> list[Place]:
    """Names are spelled alike, whichever system saved them."""
    places = []
    for path in paths:
        folder, name = os.path.split(path)
        parts = [*Path(os.path.abspath(folder)).relative_to(top).parts, name]
        *folders, name = [unicodedata.normalize("NFC", as_typed(part)) for part in parts]
        places.append(Place(tuple(folders), name))
    return places


def depth_of(places: Sequence[Place]) -> int:
    """How many levels all the files in subfolders have."""
    return min((len(place.folders) for place in places if place.folders), default=0)


def levels_of(places: Sequence[Place]) -> list[int]:
    """Those at which the folders differ, outermost first, but those that only count last."""
    levels = range(depth_of(places))
    differing = [at for at in levels if len({place.folders[at : at + 1] for place in places}) > 1]
    return sorted(differing, key=lambda level: only_counts(places, level))


def only_counts(places: Sequence[Place], level: int) -> bool:
    """Whether this level's folders are dates, takes or the like, which are no labels."""
    return all(COUNTING.fullmatch(place.folders[level]) for place in places if place.folders)


def label_level(places: Sequence[Place]) -> int | None:
    """None if the files' own names are the labels."""
    levels = levels_of(places)
    if not levels:
        return None
    names = set(own_names(places))
    are_words = len(names) > 1 and not any(
        NUMBER.fullmatch(name) or COUNTING.fullmatch(name) for name in names
    )
    return None if only_counts(places, levels[0]) and are_words else levels[0]


def names_at(places: Sequence[Place], level: int | None) -> list[str]:
    """Each file's folder at this level, less any date. One beside the folders has its own name."""
    if level is None:
        return own_names(places)
    loose = iter(own_names([place for place in places if not place.folders], fewest=1))
    names = [place.folders[level] if place.folders else next(loose) for place in places]
    return [DATED.sub("", name) or name for name in names]


def own_names(places: Sequence[Place], fewest: int = 2) -> list[str]:
    """The files' names, less a number that counts the takes.

    It does so if all the names have one, or if some then become the same, so long as `fewest`
    different names are left.
    """
    names, *shortened = name_readings(places)
    for bare in shortened:
        are_all_numbered = not set(bare) & set(names)
        if len(set(bare)) >= fewest and (are_all_numbered or len(set(bare)) < len(set(names))):
            return bare
    return names


def name_readings(places: Sequence[Place]) -> list[list[str]]:
    """The files' names: with their numbers, without a last one, and without a first one."""
    names = [ADDED.sub("", place.stem()) or place.stem() for place in places]
    return [names] + [
        [name if NUMBER.fullmatch(name) else number.sub("", name) or name for name in names]
        for number in (LAST_NUMBER, FIRST_NUMBER)
    ]


def compile_pattern(option: str, pattern: str) -> re.Pattern[str]:
    """The value of --label-pattern or --group-pattern. ValueError if it picks nothing out."""
    try:
        compiled = re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"{option} {pattern!r} is not a regular expression: {error}")
    if not compiled.groups:
        raise ValueError(f"{option} needs brackets around the part to take, as in '^([a-z]+)_'")
    return compiled


def found_by(pattern: re.Pattern[str], places: Sequence[Place]) -> list[str]:
    """What its first brackets find in each name, or if it has a "/", in each path; or else ""."""
    in_path = "/" in pattern.pattern
    texts = ["/".join([*folders, name]) if in_path else name for folders, name in places]
    return [match[1] or "" if match else "" for match in map(pattern.search, texts)]


def require_found(option: str, pattern: str, paths: Sequence[str], found: Sequence[str]) -> None:
    """Raise ValueError unless the pattern found something for each of these files."""
    if lacking := [path for path, name in zip(paths, found) if not name]:
        thing = option.removeprefix("--").removesuffix("-pattern")
        where = "the path below the folder" if "/" in pattern else "the file's name, as it has no /"
        raise ValueError(
            f"{option} {pattern!r} finds no {thing} in {listed(lacking, 5)}; it is searched for "
            f"in {where}"
        )


def pattern_for(level: int) -> str:
    """The pattern that picks out this level's folder."""
    return "^" + "[^/]+/" * level + "([^/]+)/"
