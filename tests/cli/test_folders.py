"""Several files, or a folder, as people have them."""

import csv
import io
import os
import random

import numpy as np
import pytest

from tests.recordings import PERIODS, as_csv, as_wav, put, swing, swings, tone
from tinyml.host.data import ColumnChoices, DataFile, rows_for_training
from tinyml.host.data.formats.npy import parse_npy
from tinyml.host.data.formats.wav import parse_wav
from tinyml.host.training import folds_for
from tinyml.modelfile import load, save, to_dict

WINDOW = "--window", 24, "--model", "logistic", "-o", "m.tml"


def train(tinyml, *words):
    """The report, less the note that every score without groups has."""
    report = tinyml("train", *(words or ["data"]), *WINDOW, "--json")
    return report | {"notes": [note for note in report["notes"] if "for the people" not in note]}


def numbers():
    """The saved model, without its recipe."""
    return to_dict(load("m.tml"))["stages"]


def npy(values, **options):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, values, **options)
    return stream.getvalue()


def tones(folder="data"):
    for label, hertz in ((0, 300), (1, 1500)):
        for take in range(3):
            put(f"{folder}/{label}/{take}.wav", as_wav(tone(hertz, take, n=96)))


def test_a_folder_gives_the_model_of_one_file_with_the_same_recordings(tinyml):
    swings()
    rows = [
        (*sample, label, take)
        for label in sorted(PERIODS)
        for take in range(3)
        for sample in swing(label, take)
    ]
    put("all.csv", as_csv(rows, "x,y,label,take"))
    train(tinyml, "all.csv", "--target", "label", "--series", "take")
    expected = numbers()
    report = train(tinyml)
    assert numbers() == expected and report["notes"] == []
    assert (report["score"], report["validation"]) == (1, "3 folds, of whole files")
    assert tinyml("evaluate", "m.tml", "data", "--json")["confusion_matrix"] == [[9, 0], [0, 9]]


def stamped(rows):
    clock = random.Random(0)
    return [(10 * t + clock.randrange(4), *row) for t, row in enumerate(rows)]


FORMS = {  # of one file among the others: its name, and its content from its rows
    "upper case": ("1.CSV", as_csv),
    "other order": ("1.csv", lambda rows: as_csv([row[::-1] for row in rows], "Y, X")),
    "no header": ("1.csv", lambda rows: as_csv(rows, "")),
    "semicolons": ("1.csv", lambda rows: "x;y\n" + as_csv(rows, "").replace(",", ",0;")),
    "double spaced": ("1.csv", lambda rows: as_csv(rows).replace("\n", "\r\r\n")),
    "tabs": ("1.tsv", lambda rows: as_csv(rows).replace(",", "\t")),
    "array": ("1.npy", lambda rows: npy(np.array(rows, "int16"))),
}


@pytest.mark.parametrize("form", FORMS)
def test_one_file_in_another_form(tinyml, form):
    swings()
    train(tinyml)
    expected = numbers()
    os.remove("data/fast/1.csv")
    name, write = FORMS[form]
    put(f"data/fast/{name}", write(swing("fast", 1)))
    assert train(tinyml)["notes"] == [] and numbers() == expected


def test_clutter_and_clocks_change_nothing(tinyml):
    swings()
    train(tinyml)
    expected = numbers()
    for label in PERIODS:
        for take in range(3):
            put(f"data/{label}/{take}.csv", as_csv(stamped(swing(label, take)), "ms,x,y"))
    for name in ".DS_Store fast/._0.csv __MACOSX/fast/0.csv .git/a.csv README.txt old.tml".split():
        put(f"data/{name}", b"\0\1")
    put("data/photo.jpg", b"\xff")
    os.symlink("..", "data/fast/loop")
    passed_over, clock = train(tinyml)["notes"]
    assert "photo.jpg" in passed_over and "README" not in passed_over and "'ms'" in clock
    assert numbers() == expected


DAMAGE = {
    "empty.csv": ("", "empty"),
    "header.csv": ("x,y\n", "no rows"),
    "binary.csv": (b"\x80\0", "not utf-8"),
    "prose.csv": ("Dear reader\nnothing here\n", "no numbers"),
    "cut.npy": (npy(np.zeros((9, 2)))[:-8], "cut short"),
    "objects.npy": (npy(np.array([[1], None], object)), "pickled"),
    "cube.npy": (npy(np.zeros((2, 2, 2))), "3 dimensions"),
    "text.npy": ("1,2\n", "not a .npy"),
    "empty.wav": ("", "empty"),
    "silent.wav": (as_wav([]), "no samples"),
    "cut.wav": (as_wav([1] * 50)[:-20], "40 of its 50"),
    "stub.wav": (as_wav([1] * 50)[:30], "damaged"),
    "mp3.wav": (as_wav([1] * 6, tag=85), "compressed samples; convert"),
}


def test_damaged_files_are_named_and_skipped(tinyml):
    swings()
    train(tinyml)
    expected = numbers()
    for name, (content, _) in DAMAGE.items():
        put(f"data/slow/{name}", content)
    notes = train(tinyml)["notes"]
    assert numbers() == expected and len(notes) == len(DAMAGE)
    for name, (_, cause) in DAMAGE.items():
        [note] = [note for note in notes if f"data/slow/{name}" in note]
        assert cause in note
    message = tinyml("train", "data/slow/mp3.wav", "data/slow/cut.npy", *WINDOW, status=2)
    assert "mp3.wav" in message and "cut.npy" in message


@pytest.mark.parametrize("kind", ["<i2", ">i4", "u1", "<i8", ">f8", "<f4", "<f2", "bool"])
def test_arrays_are_read_as_numpy_reads_them(kind):
    values = (np.arange(12).reshape(4, 3) * 2.5).astype(kind)
    for saved, version in (
        (values, (1, 0)),
        (np.asfortranarray(values), (2, 0)),
        (values[0], (3, 0)),
    ):
        rows = parse_npy("a", npy(saved, version=version)).rows
        assert np.array(rows, float).tolist() == saved.reshape(len(saved), -1).tolist()


def test_sound_is_read_as_16_bit_integers():
    values = [0, -32768, 32767, 5]
    for extensible in (False, True):
        sound = parse_wav("a", as_wav(values, 16000, channels=2, extensible=extensible))
        assert sound.values.typecode == "h" and sound.values.tolist() == values
        assert (sound.n_channels, sound.rate) == (2, 16000)
    piped = as_wav(values).replace(b"data\x08\0\0\0", b"data\xff\xff\xff\xff")
    assert parse_wav("a", piped).values.tolist() == values


@pytest.mark.parametrize(
    "parse, content", [(parse_wav, as_wav([7] * 9, extensible=True)), (parse_npy, npy(np.eye(2)))]
)
def test_any_damage_to_a_binary_file_is_read_or_refused_by_name(parse, content):
    chance, n_refused = random.Random(0), 0
    for _ in range(1000):
        damaged = bytearray(content[: chance.randrange(2 * len(content)) + 1])
        damaged[chance.randrange(len(damaged))] = chance.choice(b"\0\1\xff(9-'")
        try:
            parse("name", bytes(damaged))
        except ValueError as error:
            assert str(error).startswith("name ")
            n_refused += 1
    assert 0 < n_refused < 1000


def test_mixed_channels_among_sounds_are_an_error_that_names_the_files(tinyml):
    tones()
    put("data/1/odd.csv", as_csv([(1, 2, 3)] * 9, ""))
    message = tinyml("train", "data", *WINDOW, status=2)
    assert all(word in message for word in ["odd.csv", "mixed channels", "3 channels"])


@pytest.mark.parametrize("header, width", [("x,y,z", 3), ("a,b", 2), ("", 3)])
def test_mixed_columns_are_an_error_that_names_the_files(tinyml, header, width):
    swings()
    put("data/slow/odd.csv", as_csv([range(width)[::-1]] * 9, header))
    message = tinyml("train", "data", *WINDOW, status=2)
    assert "mixed channels" in message and "odd.csv" in message and "fast/0.csv" in message
    if header == "x,y,z":
        assert train(tinyml, "data", "--ignore", "z")["features"] == ["x", "y"]


def test_the_files_of_one_class_can_be_evaluated(tinyml):
    tones()
    train(tinyml)
    assert tinyml("evaluate", "m.tml", "data/1", "--json")["confusion_matrix"] == [[21]]
    assert tinyml("evaluate", "m.tml", "data/1/0.wav", "--json")["labels"] == [1]
    os.rename("data/1", "high")
    os.rename("high/0.wav", "high/a.wav")
    assert "the model's are 0, 1" in tinyml("evaluate", "m.tml", "high/a.wav", status=2)


def test_a_stored_pattern_that_could_take_for_ever_is_not_tried(tinyml):
    swings()
    train(tinyml)
    model = load("m.tml")
    model.recipe_json = model.recipe_json[:-1] + b',"pattern":"(a+)+$"}'
    save(model, "m.tml")
    os.rename("data/fast/0.csv", f"data/fast/{'a' * 60}.csv")
    assert tinyml("evaluate", "m.tml", "data", "--json")["score"] == 1


def test_a_number_in_the_name_can_be_a_quantity(tinyml):
    for grams in range(1, 7):
        put(f"data/{grams}.5g.csv", as_csv([(grams * 10 + t % 3, t % 2) for t in range(12)]))
    words = "--label-pattern", r"([\d.]+)g", "--model", "knn-regressor", "--folds", 0
    tinyml("train", "data", *words, "-o", "m.tml")
    assert tinyml("predict", "m.tml", "data/4.5g.csv").split()[1] == "4.5"


def test_plain_tables_in_several_files(tinyml):
    for day in range(3):
        rows = [(label, *sample) for label in PERIODS for sample in swing(label, day, 10)]
        put(f"day{day}.csv", as_csv(rows, "pace,x,y"))
    files = ["day0.csv", "day1.csv", "day2.csv"]
    report = tinyml("train", *files, "--target", "pace", "-o", "m.tml", "--json")
    assert (report["rows"], report["validation"]) == (60, "3 folds, of whole files")
    lines = list(csv.reader(tinyml("predict", "m.tml", *files).splitlines()))
    alone = [(file, tinyml("predict", "m.tml", file).split()[1:]) for file in files]
    assert lines == [["file", "prediction"]] + [[f, a] for f, answers in alone for a in answers]


def test_a_column_that_repeats_the_label_is_left_out(tinyml):
    for label, period in PERIODS.items():
        put(f"data/{label}.csv", as_csv([(*row, period) for row in swing(label, 0)], "x,y,class"))
    report = tinyml("train", "data", "-o", "m.tml", "--json")
    assert report["features"] == ["x", "y"] and "of the same files" in report["notes"][-1]


def test_no_fold_splits_a_file(tinyml):
    swings(takes=7)
    put("data/rare/0.csv", as_csv(swing("slow", 9)))
    for choices in (ColumnChoices(window=12), ColumnChoices()):
        data = rows_for_training(DataFile("data"), choices, None)
        splits = folds_for(data, None, 0).splits
        assert sorted(i for split in splits for i in split.test) == list(range(len(data.X)))
        for train_rows, test_rows in splits:
            assert not {data.files[i] for i in train_rows} & {data.files[i] for i in test_rows}
        assert any("'rare' has only one file" in note for note in data.notes)


def test_predict_places_each_window_of_a_sound(tinyml):
    tones()
    train(tinyml)
    lines = tinyml("predict", "m.tml", "data").splitlines()
    assert lines[:3] == ["file,start,end,prediction", "data/0/0.wav,0,24,0", "data/0/0.wav,12,36,0"]
    assert lines[-1] == "data/1/2.wav,72,96,1"


def test_no_window_runs_across_a_blank_line_between_recordings(tinyml):
    blocks = [[(*row, label) for row in swing(label, take)] for label in PERIODS for take in (0, 1)]
    put("log.csv", "x,y,pace\n" + "\n".join(as_csv(block, "") for block in blocks))
    n_windows = 4 * 3  # each block of 48 samples has windows at 0, 12 and 24
    assert train(tinyml, "log.csv", "--target", "pace")["rows"] == n_windows
    assert tinyml("evaluate", "m.tml", "log.csv", "--json")["rows"] == n_windows


def test_false_alarms_are_counted_on_rows_that_were_held_out(tinyml):
    svm = pytest.importorskip("sklearn.svm")
    X = np.random.default_rng(0).normal(size=(4, 25, 6))
    for k, rows in enumerate(X):
        put(f"normal/{k}.npy", npy(rows))
    words = "--model one-class --scale none --set nu=0.05 gamma=0.3 -o m.tml --json".split()
    report = tinyml("train", "normal", *words)
    theirs = [
        svm.OneClassSVM(nu=0.05, gamma=0.3).fit(np.vstack(np.delete(X, k, 0))).predict(X[k])
        for k in range(4)
    ]
    assert report["false_alarm_rate"] == pytest.approx(np.mean(np.less(theirs, 0)), abs=0.011)


@pytest.mark.parametrize(
    "words, hint",
    [
        (["data", "absent.csv"], "absent.csv: No such file"),
        (["nothing"], "holds no CSV, WAV or .npy"),
        (["data/fast/0.csv"], "--target"),
        (["data", "--label-pattern", "("], "not a regular expression"),
        (["data", "--label-pattern", "csv"], "brackets"),
        (["data", "--label-pattern", "([01])"], "no label in 'data/fast/2.csv'"),
        (["data", "--label-pattern", "(csv)"], "every file has the label 'csv'"),
        (["data", "--label-pattern", "(.)", "--target", "x"], "not both"),
        (["data", "--model", "svr"], "needs numbers"),
        (["data", "--window", "99"], "99 samples"),
        (["data", "-o", "data/slow/2.csv"], "overwrite"),
        (["sounds"], "--events"),
        (["sounds", "--window", "9", "--group", "who"], "no column 'who'"),
    ],
)
def test_a_mistake_names_its_cause(tinyml, words, hint):
    swings()
    tones("sounds")
    os.mkdir("nothing")
    assert hint in tinyml("train", "-o", "m.tml", *words, status=2)
