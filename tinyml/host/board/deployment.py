"""Putting a model or program on a board: what may be replaced, what fits, and in what order."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from tinyml.models.predictor import Predictor
from tinyml.host.board.disk import RECORD, STAGE, Disk, Files, Record, digest_of, entries_of
from tinyml.host.board.firmware import Firmware, firmware_of
from tinyml.host.board.link import BoardError, Link
from tinyml.host.board.payload import Payload, build_for, bundled_payload, exported_payload
from tinyml.host.board.probes import Probe
from tinyml.host.board.trial import Answer, Trial, run_trial, sensor_trouble
from tinyml.host.bundle import program_bundle
from tinyml.host.bundle.folder import MODEL

MAIN, SENSOR = "main.py", "sensor.py"
UNCHANGED = "the board is as it was"
SMALLER = "train a smaller model, as with --int8 or `tinyml tune --max-bytes`"


@dataclass(frozen=True)
class Request:
    """What to deploy: a model with its file's content, and perhaps the source of a sensor.py."""

    fitted: Predictor
    content: bytes
    sensor: bytes | None
    learn: bool
    force: bool
    probes: list[Probe]
    expected: list[Answer]  # for the probes


@dataclass(frozen=True)
class Outcome:
    """What came of it."""

    firmware: Firmware
    trial: Trial
    installed: bool
    program: str  # what its main.py does, in a few words
    disk_used: int
    disk_left: int
    notes: list[str]


def deploy(link: Link, request: Request, show: Callable[[str], None]) -> Outcome:
    """Stage the files, try them, and install them if they pass. `show` is told what goes on."""
    link.start_afresh()
    firmware = firmware_of(link)
    disk = Disk(link)
    disk.clear_stage()
    show("compiling")
    recorded = disk.recorded()
    reads_sensor = request.sensor is not None or (SENSOR in recorded and disk.has(SENSOR))
    if request.learn or (not request.force and _own_main_uses_package(link, disk, recorded)):
        payload = bundled_payload(
            request.fitted,
            request.content,
            firmware,
            learn=request.learn,
            reads_sensor=reads_sensor,
        )
    elif disk.has("model.py"):
        raise ValueError("the board's model.py would hide the deployed model.mpy; rename it")
    else:
        payload = exported_payload(request.fitted, firmware, reads_sensor=reads_sensor)
    files = payload.files | ({} if request.sensor is None else {SENSOR: request.sensor})
    notes = list(payload.notes)
    if MODEL not in files and disk.has(MODEL):
        notes.append(f"the board's {MODEL} stays, but the new model is in model.mpy")
    if MODEL in files and disk.has("lib/tinyml"):
        notes.append("the board's /lib/tinyml is hidden by this model's own tinyml folder")
    keeps_main = not request.force and _is_work(disk, MAIN, {MAIN: files[MAIN]}, recorded)
    if keeps_main:
        del files[MAIN]
    if not request.force:
        _refuse_to_lose_work(disk, files, recorded)
    staged = _changes(disk, files, recorded)
    _check_heap(payload, firmware)

    with _staging(link, disk, staged, show):
        show("trying the model on the board")
        opening = _from_stage(payload.opening, staged)
        trial = run_trial(link, opening, request.fitted, request.probes, request.expected)
    if reads_sensor and (trouble := sensor_trouble(link, request.fitted)):
        notes.append(f"{MAIN} cannot use {SENSOR}: {trouble}")

    link.start_afresh()
    disk = Disk(link)
    installed = trial.passed or request.force
    if installed:
        disk.install(entries_of(staged))
    else:
        disk.clear_stage()
    notes += [f"the board printed: {line}" for line in dict.fromkeys(link.printed)]
    used, left = disk.bytes_for(files), disk.free_bytes()
    program = f"answers the samples of {SENSOR}" if reads_sensor else "answers typed lines"
    if keeps_main:
        program = "is your own, and stays; --force would replace it"
    return Outcome(firmware, trial, installed, f"{MAIN} {program}", used, left, notes)


def deploy_program(link: Link, path: Path, force: bool, show: Callable[[str], None]) -> Firmware:
    """Install a user's program as main.py, with the code that it needs, if that loads there."""
    link.start_afresh()
    firmware = firmware_of(link)
    disk = Disk(link)
    disk.clear_stage()
    show("compiling")
    files = program_bundle(path, build_for(firmware)).on_board()
    recorded = disk.recorded()
    if not force:
        _refuse_to_lose_work(disk, files, recorded)
    staged = _changes(disk, files, recorded)
    with _staging(link, disk, staged, show):
        link.start_afresh()
        link.run("import sys\n" + _from_stage("import tinyml", staged))
    link.start_afresh()
    Disk(link).install(entries_of(staged))
    return firmware


@contextmanager
def _staging(link: Link, disk: Disk, staged: Files, show: Callable[[str], None]) -> Iterator[None]:
    """Copy files beside the board's own, to be tried. They are removed if the board fails."""
    _check_disk(disk, staged)
    total = sum(map(len, staged.values()))
    try:
        disk.stage(staged, lambda sent: show(f"copied {sent:,} of {total:,} bytes"))
        yield
    except BoardError as error:
        with suppress(OSError):
            link.start_afresh()
            Disk(link).clear_stage()
        advice = f"; {SMALLER}" if "MemoryError" in str(error) else ""
        raise ValueError(f"{error}, so {UNCHANGED}{advice}")


def _own_main_uses_package(link: Link, disk: Disk, recorded: Record) -> bool:
    """Whether the user has a main.py there that needs a bundle, and could not use an export."""
    mentions_it = f"any(b'import' in it and b'tinyml' in it for it in open({MAIN!r}, 'rb'))"
    return _is_work(disk, MAIN, {}, recorded) and bool(link.ask(mentions_it))


def _is_work(disk: Disk, path: str, entry: Files, recorded: Record) -> bool:
    """Whether to replace what is at this path with this entry would lose something."""
    known = (None, digest_of(entry), *recorded.get(path, ()))
    return disk.digest(path) not in known and not disk.is_compiled(path)


def _refuse_to_lose_work(disk: Disk, files: Files, recorded: Record) -> None:
    for name, entry in entries_of(files).items():
        # A save that was cut short leaves a model under another name.
        path = f"{name}.new" if name == MODEL and not disk.has(name) else name
        if _is_work(disk, path, entry, recorded):
            what = "may have learned there" if name == MODEL else "may be your work"
            raise ValueError(
                f"the board's {path} was not deployed as it is now, and {what}; keep a copy with "
                f"`mpremote cp -r :{path} .`, and then replace it with --force"
            )


def _changes(disk: Disk, files: Files, recorded: Record) -> Files:
    """The files of the entries that differ from the board's, after their new record.

    That keeps the digests of what they replace too, in case the power fails between two renames.
    """
    changes: Files = {}
    record = dict(recorded)
    for name, entry in entries_of(files).items():
        new, present = digest_of(entry), disk.digest(name)
        record[name] = [new, *(old for old in recorded.get(name, ()) if old == present != new)]
        if present != new:
            changes |= entry
    return {RECORD: json.dumps(record).encode(), **changes}


def _check_heap(payload: Payload, firmware: Firmware) -> None:
    if payload.least_heap > firmware.free_heap:
        raise ValueError(
            f"the model and its code need at least {payload.least_heap:,} bytes of heap, and the "
            f"board has {firmware.free_heap:,}; {SMALLER}"
        )


def _check_disk(disk: Disk, staged: Files) -> None:
    needed, free = disk.bytes_for(staged), disk.free_bytes()
    if needed > free:
        raise ValueError(
            f"the new files need {needed:,} bytes of the board's disk, beside any that they "
            f"replace, and {free:,} are free; remove files, such as an earlier model's code with "
            f"`mpremote rm -r :tinyml`, or {SMALLER}"
        )


def _from_stage(opening: str, staged: Files) -> str:
    """Code that opens the model from the staged entries, and from the disk's for the others."""
    beside_model = f"{STAGE}/{MAIN}" if MODEL in staged else MAIN
    return f"sys.path.insert(0, {STAGE!r})\n__file__ = {beside_model!r}\n{opening}"
