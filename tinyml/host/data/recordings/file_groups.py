"""Groups, such as the people who were recorded, that come from the files' paths."""

from collections import Counter

from tinyml.host.data.dataset import Dataset
from tinyml.host.data.formats.reading import DataFile
from tinyml.host.data.recordings.places import (
    compile_pattern,
    found_by,
    label_level,
    levels_of,
    places_of,
    require_found,
    top_of,
)
from tinyml.host.text import listed

OPTION = "--group-pattern"


def groups_by_pattern(file: DataFile, paths: list[str]) -> dict[str, str]:
    """The group of each of these files, if there is a --group-pattern."""
    if file.group_pattern is None:
        return {}
    paths, pattern = list(dict.fromkeys(paths)), compile_pattern(OPTION, file.group_pattern)
    groups = found_by(pattern, places_of(paths, top_of(file.named())))
    require_found(OPTION, file.group_pattern, paths, groups)
    return dict(zip(paths, groups))


def add_groups(data: Dataset, file: DataFile, by_folders: bool) -> None:
    """Give each row its file's group: by the pattern, or else, if allowed, by its folder."""
    files = data.files or [file.path] * (len(data.cuts.spans) if data.cuts else len(data.X))
    group_of = groups_by_pattern(file, files)
    if by_folders and not (group_of or data.groups):
        group_of = _groups_by_folder(data, file)
    if group_of:
        data.groups = [(group_of[path],) for path in files]


def _groups_by_folder(data: Dataset, file: DataFile) -> dict[str, str]:
    """The level next to the label's, if it gathers files, and each class has several there."""
    paths = list(dict.fromkeys(data.files))
    places = places_of(paths, top_of(file.named()))
    of_labels = label_level(places)
    levels = [level for level in levels_of(places) if level != of_labels]
    if not levels or not all(place.folders for place in places):
        return {}
    group_of = {path: place.folders[levels[0]] for path, place in zip(paths, places)}
    groups = list(dict.fromkeys(group_of.values()))
    pairs = {(label, group_of[path]) for label, path in zip(data.y, data.files)}
    if len(groups) == len(paths) or min(Counter(label for label, _ in pairs).values()) < 2:
        return {}
    data.notes.append(f"the folders {listed(groups, 3)} are the groups, which no fold parts")
    return group_of
