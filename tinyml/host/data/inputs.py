"""Reading what a command was given: one file, several, or folders."""

import os
from array import array
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from tinyml.core.spelling import name_key
from tinyml.host.data.columns.decorations import split_cell
from tinyml.host.data.columns.notation import is_number
from tinyml.host.data.columns.values import is_numeric, read_numbers
from tinyml.host.data.formats.reading import DataFile, read_file
from tinyml.host.data.formats.wav import Sound
from tinyml.host.data.limits import MAX_BYTES, check_size
from tinyml.host.data.merging import merge, require_alike, without_prose
from tinyml.host.data.recordings.folders import LOG_SUFFIXES, find_files, suffix_of
from tinyml.host.data.recordings.mending import skip_garbled
from tinyml.host.data.recordings.resampling import joined, mixed_down
from tinyml.host.data.recordings.samples import Recording, Samples, count_channels
from tinyml.host.data.recordings.sorting import descriptions_among, require_one_sensor
from tinyml.host.data.table import TextTable
from tinyml.host.text import listed

MAX_FAULTS_TOLD = 3  # in an error; a note tells them all


class Sounds(NamedTuple):
    """WAV files, end to end."""

    source: str
    samples: Samples
    recordings: list[Recording]
    notes: list[str]
    several: bool = False  # as in a TextTable
    lost: Mapping[str, str] = {}  # likewise

    def paths(self) -> list[str]:
        """The files, in the order of the recordings."""
        return [recording.path for recording in self.recordings]


class Expected(NamedTuple):
    """What a command knows of the columns before it reads any."""

    known: Sequence[str]  # names that mark a row as the header
    is_spare: Callable[[str], bool]  # whether a column is unused, so that a file may lack it
    may_be_text: Sequence[str] = ()  # columns in which a word among numbers is no damage
    missing: Sequence[str] = ()  # as --missing gives them
    usual_mark: str = ""
    rate: float | None = None  # to bring sound to, if not that of the slowest file
    is_mono: bool = False  # whether sound is mixed down, even if no file is mono


def read_input(file: DataFile, expected: Expected) -> TextTable | Sounds:
    """One table, or one run of sounds. Among several files, a damaged one is only noted."""
    if not file.is_several():
        content = read_file(file, expected.known, expected.usual_mark)
        if isinstance(content, Sound):
            return _joined(content.source, [content], [], expected)
        return _sifted(content, expected) if file.is_recording else content

    paths, unread, pictures, others = find_files(file.named())
    others += pictures
    if not paths:
        raise ValueError(
            f"{file.path} holds no CSV, WAV or .npy files, only {listed(others, 3)}; pictures need "
            "a model that was trained on them, with no --events, --window or --target"
        )
    require_one_sensor(paths)
    source = file.path if not file.more else f"{file.path} (with the others)"
    faults: list[str] = []
    contents = _read_each(source, paths, file, expected, faults)
    sounds = [content for content in contents if isinstance(content, Sound)]
    tables = [content for content in contents if isinstance(content, TextTable)]
    parsed = {table.source for table in tables}
    tables = without_prose(tables, faults)
    spare = descriptions_among(tables)
    if sounds:
        logs = [table.source for table in tables if suffix_of(table.source) in LOG_SUFFIXES]
        spare |= {path: f"{path} is text, among WAV files" for path in logs}
    tables = [table for table in tables if table.source not in spare]
    faults += spare.values()
    no_data = parsed - {table.source for table in tables}
    result: TextTable | Sounds
    if sounds:
        result = _joined(source, sounds, _as_sounds(tables, faults), expected)
        result = result._replace(several=True)
    elif tables:
        remarks = _remarks(tables, expected) if file.is_recording else set()
        whole = merge(source, tables, lambda name: name in remarks or expected.is_spare(name))
        result = _sifted(whole, expected) if file.is_recording else whole
    else:
        raise ValueError(
            "no file can be read: " + "; ".join(list(dict.fromkeys(faults))[:MAX_FAULTS_TOLD])
        )
    faults += unread.values()
    notes = [f"passed over what is not CSV, WAV or .npy: {listed(others, 5)}"] if others else []
    result.notes[:0] = notes + [f"skipped a file: {fault}" for fault in faults]
    lost = _lost([*paths, *unread], result.paths(), no_data, faults)
    return result._replace(lost=lost) if isinstance(result, Sounds) else replace(result, lost=lost)


def _lost(
    paths: list[str], read: list[str], no_data: set[str], faults: list[str]
) -> dict[str, str]:
    """The files that were meant as recordings but gave none, each with its fault.

    A log was meant as one if other logs are. A table of `no_data` was, if it is numbered.
    """
    notes_suffixes = set(LOG_SUFFIXES) - set(map(suffix_of, read))
    lost = {}
    for path in sorted(set(paths) - set(read)):
        is_numbered = any(map(str.isdigit, os.path.basename(path)))
        if suffix_of(path) not in notes_suffixes and (path not in no_data or is_numbered):
            lost[path] = next((fault for fault in faults if path in fault), path)
    return lost


def _read_each(
    source: str, paths: list[str], file: DataFile, expected: Expected, faults: list[str]
) -> list[TextTable | Sound]:
    contents: list[TextTable | Sound] = []
    n_rows = n_bytes = 0
    for path in paths:
        try:
            content = read_file(file._replace(path=path), expected.known, expected.usual_mark)
        except OSError as error:
            if path in file.named() and not os.path.exists(path):  # a slip of the user's
                raise
            faults.append(f"{path}: {error.strerror}")
        except ValueError as error:
            faults.append(str(error))
        else:
            if isinstance(content, Sound):
                n_bytes += len(content.values) * content.values.itemsize
            elif content.rows:
                n_rows += len(content.rows)
                check_size(source, n_rows, len(content.names))
            else:
                faults.append(f"{path} has no rows")
                continue
            contents.append(content)
        if n_bytes > MAX_BYTES:
            raise ValueError(f"{source} is past the limit of {MAX_BYTES >> 20} MB of sound")
    return contents


def _remarks(tables: list[TextTable], expected: Expected) -> set[str]:
    """The columns that hold no readings and were not named. A recording may lack them."""
    readings = {
        name_key(name)
        for table in tables
        for name, cells in zip(table.names, zip(*table.rows[:50]))
        if any(is_number(cell) or split_cell(cell) for cell in cells)
    }
    needed = readings | set(map(name_key, expected.may_be_text))
    return {name for table in tables for name in table.names if name_key(name) not in needed}


def _sifted(table: TextTable, expected: Expected) -> TextTable:
    exempt = set(map(table.resolve, expected.may_be_text))
    used = [j for j, name in enumerate(table.names) if not (j in exempt or expected.is_spare(name))]
    skip_garbled(table, used, expected.missing)
    return table


def _as_sounds(tables: list[TextTable], faults: list[str]) -> list[tuple[str, Samples]]:
    """Beside WAV files, a table of numbers is one more recording. Any other describes them."""
    found = []
    for table in tables:
        places = range(len(table.names))
        try:
            if not all(is_numeric(table.column(j)) for j in places):
                raise ValueError(f"{table.source} is a table with text, among WAV files")
            rows = list(zip(*(read_numbers(table, j) for j in places)))
            values = array("f", [value for row in rows for value in row if value is not None])
            if len(values) < len(rows) * len(places):
                raise ValueError(f"{table.source} is a table with gaps, among WAV files")
            found.append((table.source, Samples(values, len(places))))
        except ValueError as error:
            faults.append(str(error))
    return found


def _joined(
    source: str, sounds: list[Sound], others: list[tuple[str, Samples]], expected: Expected
) -> Sounds:
    """At the lowest rate, no file has a band that another lacks, which would give it away."""
    rate = expected.rate or min(sound.rate for sound in sounds)
    parts = [(s.source, Samples(s.values, s.n_channels, s.rate)) for s in sounds]
    notes = []
    if expected.is_mono or any(part.n_channels == 1 for _, part in parts):
        if wide := [path for path, part in parts if part.n_channels > 1]:
            notes.append(f"mixed down to one channel: {listed(wide, 3)}")
        parts = [(path, mixed_down(part) if part.n_channels > 1 else part) for path, part in parts]
    parts += others
    require_alike("channels", [(path, count_channels(part.n_channels)) for path, part in parts])
    whole = [(Recording(0, len(part), path, range(len(part))), part) for path, part in parts]
    samples, recordings = joined(whole, parts[0][1].n_channels, rate, notes)
    return Sounds(source, replace(samples, rate=rate), recordings, notes)
