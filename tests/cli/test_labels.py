"""The labels and groups that files get from their paths. No class may vanish."""

import os
from pathlib import Path

import pytest

from tests.recordings import PERIODS, as_csv, put, swing, swings
from tinyml.host.data import ColumnChoices, DataFile, read_for_training
from tinyml.modelfile import load

WINDOW = "--window", 24, "--model", "tree", "-o", "m.tml"
PEOPLE = "ann", "bob"
PACES = ["fast", "slow"]


def lay_out(layout):
    """Four takes of each pace, two by each person. Returns each file's pace."""
    paces = {}
    for label, period in PERIODS.items():
        for take in range(4):
            path = "data/" + layout.format(
                label=label, take=take, period=period, who=PEOPLE[take % 2]
            )
            put(path, as_csv(swing(label, take)))
            paces[path] = label
    return paces


def read(**patterns):
    return read_for_training(DataFile("data", **patterns), ColumnChoices(window=24), None)


@pytest.mark.parametrize(
    "layout, labels",
    [
        ("{label}/{take}.csv", PACES),
        ("{label}_{take}.csv", PACES),
        ("{label}{take}.csv", PACES),
        ("{label} ({take}).csv", PACES),
        ("{label}-take{take} - Copy.csv", PACES),
        ("0{take}_{label}.csv", PACES),
        ("{label}_2026-01-0{take}_10-00-00.csv", PACES),
        ("{label}.3f{take}a.csv", PACES),
        ("{label}/2026-01-01_10-00-0{take}/Accelerometer.csv", PACES),
        ("{label}-2026-01-01_10-00-0{take}/Accelerometer.csv", PACES),
        ("{label}/{who}/{take}.csv", PACES),
        ("set{take}/{label}/a.csv", PACES),
        ("2026-01-0{take}/{label}.csv", PACES),
        ("{period}/{take}.txt", [6, 24]),
        ("{period}/{period}_{who}_{take}.csv", [6, 24]),
        ("{period}_{take}.csv", [6, 24]),
        ("0{period}/{take}.csv", ["06", "024"]),
        ("speed{period}.csv", ["speed6", "speed24"]),
    ],
)
def test_labels(tinyml, layout, labels):
    paces, data = lay_out(layout), read()
    assert data.y == [labels[PACES.index(paces[path])] for path in data.files]
    tinyml("train", *paces, *WINDOW, "--folds", 0)
    assert load("m.tml").classes_ == sorted(labels)
    assert tinyml("evaluate", "m.tml", "data", "--json")["score"] == 1
    fast = [path for path in paces if paces[path] == "fast"]
    assert tinyml("evaluate", "m.tml", *fast, "--json")["labels"] == labels[:1]


def test_a_date_is_no_label(tinyml):
    lay_out("2026-01-0{take}/{period}.csv")
    assert "only by dates" in tinyml("train", "data", *WINDOW, status=2)


def test_the_next_level_is_the_group_and_a_note_says_how_to_swap_them(tinyml):
    lay_out("{label}/{who}/{take}.csv")
    data = read()
    assert data.groups == [(Path(path).parent.name,) for path in data.files]
    words = [word.strip("'") for word in data.notes[0].split()[-4:]]
    report = tinyml("train", "data", *WINDOW, *words, "--json")
    assert report["labels"] == list(PEOPLE)
    assert report["validation"] == "2 folds, one group left out at a time"
    assert tinyml("evaluate", "m.tml", "data", "--json")["labels"] == list(PEOPLE)


@pytest.mark.parametrize(
    "layout, label, group",
    [
        ("{label}/{who}_nohash_{take}.csv", None, "^(.+)_nohash"),
        ("{who}/{label}/{take}.csv", r"/(\w+)/", r"^(\w+)/"),
        ("{who}/x_{label}_{take}.csv", r"_([a-z]+)_", r"^(\w+)/"),
    ],
)
def test_patterns_in_every_command(tinyml, layout, label, group):
    paces, data = lay_out(layout), read(label_pattern=label, group_pattern=group)
    assert data.y == [paces[path] for path in data.files]
    assert all(who in path for (who,), path in zip(data.groups, data.files, strict=True))
    grouped = "data", "--group-pattern", group
    words = *grouped, *(["--label-pattern", label] if label else []), "--json"
    for command in (["tune", *WINDOW[:2], *WINDOW[4:], "--seconds", 0], ["train", *WINDOW]):
        assert "2 folds, one group left out" in tinyml(*command, *words)["validation"]
    assert tinyml("evaluate", "m.tml", *grouped, "--json")["group_scores"] == {"ann": 1, "bob": 1}
    header, *lines = tinyml("predict", "m.tml", *grouped).splitlines()
    assert header == "file,prediction,group"
    assert all(line[-3:] in PEOPLE and line[-3:] in line[:-3] for line in lines)


@pytest.mark.parametrize(
    "words, hint",
    [
        (["--group-pattern", "(fast)"], "no group in 'data/fast/0.csv'"),
        (["--group-pattern", "."], "--group-pattern needs brackets"),
        (["--group-pattern", "(.)", "--group", "x"], "not both"),
    ],
)
def test_a_mistaken_group_names_its_cause(tinyml, words, hint):
    swings()
    assert hint in tinyml("train", "data", *WINDOW, *words, status=2)


def test_what_is_no_recording_is_passed_over(tinyml):
    paces = lay_out("{label}/2026-01-01_10-00-0{take}/Accelerometer.csv")
    expected = read().cuts.samples
    for path in paces:
        put(Path(path).with_name("Metadata.csv"), "version,device,rate\n3,phone,10\n")
        put(Path(path).with_name("Annotation.csv"), "")
    put("data/index.csv", as_csv([(path, 48) for path in paces], "file,length"))
    put("data/notes.txt", "1 2 3\n4 5 6\n")
    put("data/docs/setup.txt", b"\x80\0")
    put("data/plots/1.png", b"\x89PNG")
    data = read()
    assert data.cuts.samples == expected and sorted(set(data.y)) == PACES
    put(Path(path).with_name("Gyroscope.csv"), as_csv(swing("slow", 9)))
    assert "different sensors" in tinyml("train", "data", *WINDOW, status=2)


def test_a_class_of_logs_is_read_beside_the_others(tinyml):
    swings()
    put("data/idle/0.txt", as_csv(swing("slow", 9)))
    assert set(read().y) == {"idle", *PACES}


@pytest.mark.parametrize(
    "layout, name, content, cause",
    [
        ("{label}/{take}.csv", "idle/0.csv", b"\x80\0", "idle/0.csv"),
        ("{label}/{take}.csv", "idle/0.csv", "Dear reader\nnothing here\n", "idle/0.csv"),
        ("{label}/{take}.csv", "idle/a.mp3", b"ID3", ".mp3 files are not read"),
        ("{label}/{take}.csv", "idle/.DS_Store", b"", "empty folder"),
        ("{label}_{take}.csv", "idle.csv", "", "idle.csv"),
    ],
)
def test_a_class_with_no_readable_file_stops_the_command(tinyml, layout, name, content, cause):
    lay_out(layout)
    tinyml("train", "data", *WINDOW[:-1], "old.tml", "--folds", 0)
    put(f"data/{name}", content)
    for words in (["train", "data", *WINDOW], ["evaluate", "old.tml", "data"]):
        message = tinyml(*words, status=2)
        assert "the class 'idle'" in message and cause in message
    assert not os.path.exists("m.tml")


def test_a_class_that_is_too_short_for_a_window_stops_the_command(tinyml):
    swings()
    put("data/idle/0.csv", as_csv(swing("slow", 9, n=20)))
    assert "no recording of 'idle' has the 24" in tinyml("train", "data", *WINDOW, status=2)
