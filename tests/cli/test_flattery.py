"""A score on noise is chance, or else comes with a note that says why it is not."""

import random
from pathlib import Path

import pytest
from sklearn import model_selection as their_selection

from tinyml.host.data import ColumnChoices, DataFile, rows_for_training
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
    if n_columns > 1:  # chance, give or take three deviations
        assert abs(report["score"] - 0.5) < 3 * 0.5 / 80**0.5


def test_rows_that_are_equal_by_chance_are_still_learned(tinyml):
    write("p,q,y", [(p, q, "ab"[p ^ q]) for p in (0, 1) for q in (0, 1)] * 10)
    assert train(tinyml, "--model", "knn")["score"] == 1


def test_a_class_with_one_recording(tinyml):
    noise = random.Random(0)
    write("take,x,y", [(r, noise.gauss(r, 1), "aabbc"[r]) for r in range(5) for _ in range(50)])
    [note] = train(tinyml, "--window", 10, "--series", "take", "--model", "tree")["notes"]
    assert "optimistic" in note and "'c'" in note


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


def test_shuffled_windows_warn():
    model = make_pipeline(WindowFeatures(1, 4, 1), KNeighborsClassifier(1))
    with pytest.warns(RuntimeWarning, match="optimistic"):
        cross_val_score(model, LEVELS[:20], [0] * 10 + [1] * 10, cv=KFold(2, shuffle=True))


def test_a_warning_of_every_fold_is_one_note_that_names_its_column(tinyml):
    noise = random.Random(0)
    write(
        "x,big,y", [(noise.random(), 1.7e9 + noise.random() * 600, "ab"[i % 2]) for i in range(40)]
    )
    [note] = [note for note in train(tinyml)["notes"] if "digits" in note]
    assert "'big'" in note
    messages = [f"column {j} is 0.{n} off" for j, n in ((0, 1), (0, 25), (1, 1))]
    assert notes_of(messages, dataset()) == ["column 'x' is 0.1 off", "column 'big' is 0.1 off"]
    messages = ["column 0 of y is far", "it differs on 9%: column 1", "it differs on 8%: column 0"]
    expected = ["the target 'y' is far", "it differs on 9%: column 'big'"]
    assert notes_of(messages, dataset()) == expected
