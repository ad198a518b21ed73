"""A score on noise is chance, however its rows or files were copied."""

import random
from itertools import product
from pathlib import Path

import pytest
from sklearn import model_selection as their_selection

from tests.recordings import as_csv, put
from tinyml.host.data import ColumnChoices, DataFile, rows_for_training
from tinyml.host.training.copies import originals_of
from tinyml.host.training.fitting import notes_of
from tinyml.host.training.folds import folds_for
from tinyml.model_selection import GridSearchCV, GroupKFold, KFold, cross_val_score
from tinyml.neighbors import KNeighborsClassifier
from tinyml.pipeline import make_pipeline
from tinyml.sensors import WindowFeatures
from tinyml.svm import SVC


def write(head, rows):
    Path("data.csv").write_text("\n".join([head, *(",".join(map(str, row)) for row in rows)]))


def train(tinyml, *words):
    return tinyml("train", "data.csv", "--target", "y", "-o", "m.tml", "--json", *words)


def dataset(**choices):
    return rows_for_training(DataFile("data.csv"), ColumnChoices("y", **choices), None)


@pytest.mark.parametrize("n_columns", [1, 3])
def test_repeated_rows(tinyml, n_columns):
    noise = random.Random(0)
    rows = [[*(noise.random() for _ in range(n_columns)), noise.choice("ab")] for _ in range(80)]
    write("p,q,r,y"[6 - 2 * n_columns :], rows * 3)
    report = train(tinyml, "--model", "tree")
    assert "repeat" in report["notes"][0]
    assert abs(report["score"] - 0.5) < 3 * 0.5 / 80**0.5  # chance, give or take three deviations


def test_near_copies_of_rows(tinyml):
    noise = random.Random(0)
    rows = [[*(noise.gauss(0, 1) for _ in range(6)), noise.choice("ab")] for _ in range(80)]
    write("p,q,r,s,t,u,y", [[*(noise.gauss(x, 0.03) for x in row[:6]), row[6]] for row in rows * 3])
    assert abs(train(tinyml, "--model", "knn")["score"] - 0.5) < 3 * 0.5 / 80**0.5


@pytest.mark.parametrize("n_columns", [1, 2, 3, 8])
def test_neighbours_are_no_copies(tinyml, n_columns):
    noise = random.Random(n_columns)
    rows = [[*(noise.gauss(9 * (i % 6), 1) for _ in range(n_columns)), i % 2] for i in range(300)]
    write(",".join([*"abcdefgh"[:n_columns], "y"]), rows)
    assert originals_of(dataset()) == list(range(300))


def test_a_log_is_tested_on_stretches_and_a_grid_is_not(tinyml):
    noise, row, rows = random.Random(0), [0] * 6, []
    for t in range(400):  # it forgets in ten rows, and the label has nothing to do with it
        row = [0.9 * x + noise.gauss(0, 1) for x in row]
        rows.append([*row, "ab"[t // 10 % 2]])
    write("p,q,r,s,t,u,y", rows)
    report = train(tinyml, "--model", "knn", "--set", "n_neighbors=1")
    assert abs(report["score"] - 0.5) < 3 * 0.5 / 40**0.5
    write("p,q,r,y", [(*cell, sum(cell) + 0.5) for cell in product(range(5), repeat=3)])
    assert folds_for(dataset(), None, 0).method == "shuffled"


COPIES = {
    "exact": lambda rows, noise: rows,
    "trimmed": lambda rows, noise: rows[7:],
    "louder and noisy": lambda rows, noise: [[noise.gauss(2 * x, 0.1) for x in r] for r in rows],
}


def noise_twice(copy, takes):
    noise = random.Random(0)
    for label in "ab":
        for take in range(takes):
            rows = [[noise.gauss(0, 1), noise.gauss(0, 1)] for _ in range(120)]
            put(f"data/{label}/{take}.csv", as_csv(rows))
            put(f"data/{label}/{take} (1).csv", as_csv(COPIES[copy](rows, noise)))


@pytest.mark.parametrize("copy", COPIES)
@pytest.mark.parametrize("choices", [{"events": True}, {"window": 40}])
def test_a_file_stays_with_its_copy(tinyml, copy, choices):
    noise_twice(copy, takes=6)
    data = rows_for_training(DataFile("data"), ColumnChoices(**choices), None)
    takes = [path.replace(" (1)", "") for path in data.files]
    for train_rows, test_rows in folds_for(data, None, 0).splits:
        assert not {takes[i] for i in train_rows} & {takes[i] for i in test_rows}
        assert len(train_rows) + len(test_rows) == len(takes)
    copies, scope = data.notes
    assert "12 recordings repeat" in copies and "only for the people" in scope


def test_noise_saved_twice_scores_chance(tinyml):
    noise_twice("exact", takes=15)
    words = "data --events --features stats --model knn --set n_neighbors=1 -o m.tml --json"
    assert abs(tinyml("train", *words.split())["score"] - 0.5) < 3 * 0.5 / 30**0.5


def test_no_copy_is_learned_from_another_group_or_stretch(tinyml):
    noise_twice("exact", takes=1)
    file = DataFile("data")
    data = rows_for_training(file, ColumnChoices(window=10), None)
    for train_rows, test_rows in folds_for(data, None, 0).splits:
        assert not {tuple(data.X[i]) for i in train_rows} & {tuple(data.X[i]) for i in test_rows}
    data = rows_for_training(file._replace(group_pattern="(.*)"), ColumnChoices(window=10), None)
    assert folds_for(data, None, 0) is None


def test_tune_is_not_tested_on_copies_of_its_training_rows(tinyml):
    noise = random.Random(0)
    rows = [[noise.random(), noise.random(), "ab"[i % 2]] for i in range(50)]
    write("p,q,y", rows[:40])
    put("test.csv", as_csv(rows[25:], "p,q,y"))
    words = "tune data.csv --target y --seconds 0 -o m.tml --test".split()
    assert "test.csv: left out 15 rows" in tinyml(*words, "test.csv")
    assert "tests nothing" in tinyml(*words, "data.csv", status=2)


def test_rows_that_are_equal_by_chance_are_still_learned(tinyml):
    write("p,q,y", [(p, q, "ab"[p ^ q]) for p in (0, 1) for q in (0, 1)] * 10)
    assert train(tinyml, "--model", "knn")["score"] == 1


def test_a_class_with_one_recording(tinyml):
    noise = random.Random(0)
    write("take,x,y", [(r, noise.gauss(r, 1), "aabbc"[r]) for r in range(5) for _ in range(50)])
    report = train(tinyml, "--window", 10, "--series", "take", "--model", "tree")
    assert "whole recordings" in report["validation"] and "'c' has only one" in report["notes"][0]


def test_a_regression_is_tested_on_whole_recordings(tinyml):
    noise = random.Random(0)
    write("take,x,y", [(r, noise.random(), r + 0.5) for r in range(3) for _ in range(40)])
    data = dataset(window=10, series="take")
    for split in folds_for(data, None, 0).splits:
        assert not {data.y[i] for i in split.train} & {data.y[i] for i in split.test}


GROUPS = [g for g in range(15) for _ in range(4)]
FAULTS = ["ok" if g % 5 else "fault" for g in GROUPS]
LEVELS = [[(label == "fault") * 5 + i * 7 % 11 / 11] for i, label in enumerate(FAULTS)]


def test_groups_are_dealt_so_that_every_fold_can_train(tinyml):
    write("unit,x,y", [(g, x, y) for g, [x], y in zip(GROUPS, LEVELS, FAULTS)])
    assert train(tinyml, "--group", "unit")["fold_scores"] == [1] * 5
    for split in folds_for(dataset(group="unit"), None, 0).splits:
        assert not {GROUPS[i] for i in split.train} & {GROUPS[i] for i in split.test}
    assert cross_val_score(SVC(), LEVELS, FAULTS, groups=GROUPS) == [1] * 5
    assert GridSearchCV(SVC(), {"C": [1]}, cv=5).fit(LEVELS, FAULTS, groups=GROUPS).best_score_ == 1


def test_group_k_fold_itself_ignores_the_labels():
    ours, theirs = (
        sorted(list(test) for _, test in splitter(5).split(LEVELS, FAULTS, GROUPS))
        for splitter in (GroupKFold, their_selection.GroupKFold)
    )
    assert ours == theirs


def test_gaps_are_filled_from_the_training_rows(tinyml):
    rows = [
        (1, "u", "a"),
        (3, "u", "b"),
        ("", "", "a"),
        (50, "v", "b"),
        (7, "v", "a"),
        (9, "v", "b"),
    ]
    write("x,kind,y,z", [(*row, 0) for row in rows])
    data = dataset()
    assert list(data.X[2]) == [14, 0, 1, 0]
    assert list(data.filled_from([0, 1, 2])[2]) == [2, 1, 0, 0]


def test_cross_validation_fills_inside_each_fold(tinyml):
    # Without group 2 the mean is 5, which is class "b". With its 1000 it would be class "c".
    rows = [(g, x + g / 8, y) for g in (0, 1) for x, y in ((0, "a"), (5, "b"), (10, "c"))]
    write("g,x,z,y", [(g, x, 0, y) for g, x, y in [*rows, (2, "", "b"), (2, 1000, "c")]])
    assert train(tinyml, "--group", "g", "--model", "tree")["fold_scores"][2] == 1


def test_an_accuracy_that_the_commonest_class_explains(tinyml):
    noise = random.Random(0)
    write("x,y", [(noise.random(), "ok" if i % 10 else "fault") for i in range(60)])
    assert "always answering 'ok' would score 0.9000" in train(tinyml)["notes"]


@pytest.mark.parametrize("cv", [None, KFold(5, shuffle=True, random_state=0)])
def test_overlapping_windows_of_noise_score_chance(cv):
    noise = random.Random(0)
    X = [[noise.gauss(0, 1) for _ in range(3)] for _ in range(800)]
    y = [t // 40 % 2 for t in range(800)]  # 20 stretches
    model = make_pipeline(WindowFeatures(3, 30, 1), KNeighborsClassifier(1))
    assert abs(sum(cross_val_score(model, X, y, cv=cv)) / 5 - 0.5) < 3 * 0.5 / 20**0.5


def test_a_warning_of_every_fold_is_one_note_that_names_its_column(tinyml):
    noise = random.Random(0)
    write(
        "x,big,y", [(noise.random(), 1.7e9 + noise.random() * 600, "ab"[i % 2]) for i in range(40)]
    )
    assert not [note for note in train(tinyml)["notes"] if "digits" in note]  # it gets an origin
    messages = [f"column {j} is 0.{n} off" for j, n in ((0, 1), (0, 25), (1, 1))]
    assert notes_of(messages, dataset()) == ["column 'x' is 0.1 off", "column 'big' is 0.1 off"]
    messages = ["column 0 of y is far", "it differs on 9%: column 1", "it differs on 8%: column 0"]
    expected = ["the target 'y' is far", "it differs on 9%: column 'big'"]
    assert notes_of(messages, dataset()) == expected
