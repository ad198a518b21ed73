"""Events: recordings of any length, the trigger that finds them, and teaching one on a board."""

import io
import random
from array import array

import numpy as np
import pytest

from tests.benchmark import chip_stream
from tests.runtimes import run
from tests.sensors.streams import GESTURES, gestures, judged, set_into_rest, words
from tinyml.linear_model import LogisticRegression
from tinyml.model_selection import GridSearchCV, train_test_split
from tinyml.modelfile import from_dict, load, save, to_dict
from tinyml.neighbors import KNeighborsClassifier
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import StandardScaler
from tinyml.quantization import quantize
from tinyml.sensors import EventFeatures


def nearest(events):
    return make_pipeline(events, StandardScaler(), KNeighborsClassifier(1, metric="cosine"))


def written(length, hop, lead, tail, pause, level):
    """A model that gives the statistics of one channel's events, from its stored form."""
    sizes = [1, 6, length, hop, lead, tail, pause, 0, 48, 2, 1, 6]
    stage = {"kind": 6, "sizes": sizes, "arrays": [[level]]}
    return from_dict({"version": 2, "stages": [stage], "labels": []}).stream


def events_by_the_specification(stream, length, hop, lead, tail, pause, level):
    """docs/spec/signals.md, step by step: each event's samples, and the sample that reports it."""
    span, held, is_open, rest = 4 * hop, [], False, 2**24
    for t, sample in enumerate(stream):
        held.append(sample)
        if (t + 1) % hop:
            continue
        moves = max(held[-span:]) - min(held[-span:]) > level
        starts, full = moves and rest >= pause, len(held) + hop > length
        rest = min(rest + hop, 2**24)
        wanted = max(len(held) - rest - span + tail, hop)
        if starts:
            end = min(wanted, len(held) - hop)
        elif moves:
            end = len(held) if full else 0
        else:
            end = min(wanted, len(held)) if full or (rest >= pause and wanted <= len(held)) else 0
        if is_open and end:
            is_open = False
            yield t, held[:end]
        if starts:
            is_open, held = True, held[-min(lead, rest) :]
        elif full:
            held = held[-max(lead, span) :]
        rest = 0 if moves else rest


def test_the_specification_s_example():
    stream, events = [0] * 10 + [9, 9] + [0] * 10, written(20, 1, 2, 5, 3, 5)
    found = [(t, row[0]) for t, x in enumerate(stream) if (row := events.push([x]))]
    assert found == [(17, pytest.approx(18 / 7))]
    assert list(events_by_the_specification(stream, 20, 1, 2, 5, 3, 5)) == [(17, stream[9:16])]


@pytest.mark.parametrize("seed", range(30))
def test_any_trigger_cuts_the_events_that_the_specification_does(seed):
    chance = random.Random(seed)
    hop, lead, tail, pause = (chance.randint(1, most) for most in (3, 20, 30, 15))
    numbers = max(lead, 4 * hop) + 2 * hop + chance.randint(0, 40), hop, lead, tail, pause, 10
    stream = []
    for size in [4, 50] * 12:
        stream += [chance.randint(-size, size) for _ in range(chance.randint(1, 60))]
    expected = list(events_by_the_specification(stream, *numbers))
    assert expected
    events = written(*numbers)
    found = [(t, row[0]) for t, x in enumerate(stream) if (row := events.push([x]))]
    assert found == [(t, pytest.approx(np.mean(event))) for t, event in expected]
    means = [row[0] for row in written(*numbers).push_block(array("h", stream))]
    assert means == pytest.approx([mean for _, mean in found])


@pytest.mark.parametrize("noise", [5, 30])
@pytest.mark.parametrize("rest", [0, 20])
@pytest.mark.parametrize("names", [GESTURES, *[(name,) for name in GESTURES]], ids="-".join)
def test_the_trigger_finds_each_gesture_once_and_nothing_in_the_rest(names, rest, noise):
    events = EventFeatures(3, "shape", n_points=1).fit(gestures(0, 20, noise, rest, names)[0])
    stream, bounds = set_into_rest(gestures(1, 20, noise, rest, names)[0], 3, noise, 100, 2)
    found, strays = judged(events, stream, bounds, 3, late=80, block=20)
    assert sum(len(rows) == 1 for rows in found) >= 19 and not strays


@pytest.mark.parametrize("kind", ["hum", "drift", "heavy tails", "one step of the converter"])
def test_other_kinds_of_noise_start_no_event(kind):
    rng, t = np.random.default_rng(0), np.arange(3000)[:, None]
    noise = {
        "hum": 40 * np.sin(t * [2.1, 1.3, 0.7]),
        "drift": np.cumsum(rng.normal(0, 8, (3000, 3)), axis=0),
        "heavy tails": rng.laplace(0, 8, (3000, 3)),
        "one step of the converter": 64 * rng.integers(0, 2, (3000, 3)),
    }[kind]
    events = EventFeatures(3).fit(gestures(0, 20)[0])
    assert not events.push_block(noise + np.array([700, 0, -700]))


@pytest.mark.parametrize("unit, offset", [(1, 0), (1 / 1000, 0), (50, 20000)])
def test_found_gestures_get_their_labels_whatever_the_unit(unit, offset):
    def converted(samples):
        return np.array(samples, float).reshape(-1, 3) * unit + offset

    (X, y), (fresh, truth) = gestures(0, 18), gestures(1, 12)
    model = nearest(EventFeatures(3, "stats,shape")).fit([converted(x) for x in X], y)
    assert list(model.push_block(converted(set_into_rest(fresh, 3, 10, 100, 2)[0]))) == truth


def test_words_are_found_in_a_stream_and_named():
    (X, y), (fresh, truth) = words(0, 15), words(1, 9)
    steps = EventFeatures(1, "spectrum", rate=8000), StandardScaler(), LogisticRegression()
    small = quantize(make_pipeline(*steps).fit(X, y), X)
    stream, _ = set_into_rest(fresh, 1, 10, 4000, 2, drifts=False)
    assert list(small.push_block(stream)) == small.predict(fresh) == truth


def test_a_sound_model_runs_on_the_chip_in_128_kb():
    """It checks its labels. The counts are of instructions, and so the same in every run."""
    at_rest, with_word = chip_stream.sound_second(heap_kb=128)
    assert at_rest < with_word <= 40_000


TEACHING = """
from array import array
from tinyml.modelfile import load, save
from tinyml.neighbors import KNeighborsClassifier
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import StandardScaler
from tinyml.sensors import EventFeatures

def resumed():
    steps = EventFeatures(3), StandardScaler(), KNeighborsClassifier()
    return load("model.tml", into=make_pipeline(*steps))

def labels(model, name):
    sample = array("h", [0, 0, 0])
    with open(name, "rb") as file:
        while file.readinto(sample):
            label = model.push(sample)
            if label:
                yield label

model = resumed()
for _ in labels(model, "lesson"):
    model.learn_latest("new")
save(model, "model.tml", resumable=True)
print(*labels(resumed(), "exam"))
"""


@pytest.mark.parametrize("new", GESTURES)
def test_a_board_learns_a_new_gesture_from_three_examples(new, tmp_path):
    known = [name for name in GESTURES if name != new]
    pause = 40 if new == "double" else None  # no other gesture halts, let alone for so long
    events = EventFeatures(3, "stats,kernels", n_kernels=84, pause=pause)
    model = nearest(events).fit(*gestures(0, 15, names=known))
    save(model.set_params(kneighborsclassifier__capacity=30), tmp_path / "model.tml", True)
    exam, truth = gestures(2, 20)
    for name, X in (("lesson", gestures(1, 3, names=[new])[0]), ("exam", exam)):
        (tmp_path / name).write_bytes(set_into_rest(X, 3, 10, 100, 3)[0].tobytes())
    expected = ["new" if name == new else name for name in truth]
    assert run("single", TEACHING, tmp_path).split() == expected


def test_a_recording_may_come_in_any_form():
    X, y = gestures(0, 8)
    model = make_pipeline(EventFeatures(3, "stats,shape"), KNeighborsClassifier(1)).fit(X, y)
    table = np.array(X[1]).reshape(-1, 3)
    forms = [table, table.tolist(), [array("h", row) for row in table], array("f", X[1])]
    for row in model.transform(forms):
        assert row == pytest.approx(model.transform(X[1:2])[0], rel=1e-5)
    assert model.predict_one(table) == quantize(model, X).predict_one(table) == y[1]


def test_a_recording_of_one_sample_has_every_feature():
    events = EventFeatures(1, "stats,spectrum,shape,kernels", "add", n_kernels=12)
    rows = events.fit_transform([[3], [1, 5, 2], array("h", [4])])
    assert rows[0][:6] == [3, 0, 3, 3, 0, 0] and np.isfinite(rows).all()


@pytest.mark.parametrize(
    "X, message",
    [
        ([], "no recordings"),
        ([[[1, 2]], []], "recording 1: it has no samples"),
        ([[[1, 2]], [[1, 2], [3]]], "recording 1: row 1 has 1 columns"),
        ([[1, 2], [3, 4]], "recording 0: it is a flat list"),
        ([1, 2], "X must be a list of recordings"),
    ],
)
def test_bad_recordings_are_named_and_change_nothing(X, message):
    model = nearest(EventFeatures(2)).fit([[[0, 0], [5, 5]], [[0, 0], [9, 1]]], [0, 1])
    before = to_dict(model)
    with pytest.raises(ValueError, match=message):
        model.fit(X, range(len(X)))
    assert to_dict(model) == before


def test_a_level_that_is_set_takes_effect_at_once_and_is_saved():
    X, y = gestures(0, 8)
    model, (stream, _) = nearest(EventFeatures(3)).fit(X, y), set_into_rest(X, 3, 10, 100, 1)
    assert len(model.push_block(stream)) == 8
    file = io.BytesIO()
    save(model.set_params(eventfeatures__level=5000), file)
    assert model[0].level_ == 5000
    assert model.push_block(stream) == load(io.BytesIO(file.getvalue())).push_block(stream) == ()


def test_endless_movement_is_reported_once():
    events = EventFeatures(1, max_length=50).fit([[0, 9, -9, 0] * 6])
    assert len(events.push_block([0, 9, -9] * 500)) == 1 and events.max_length_ == 50
    with pytest.raises(ValueError, match="max_length is 3"):
        EventFeatures(1, max_length=3).fit([[0, 9, -9, 0] * 6])


def test_recordings_are_split_and_searched_over():
    X, fresh, y, truth = train_test_split(*gestures(0, 32), test_size=0.25)
    grid = {"eventfeatures__features": ["shape", "stats,kernels"], "eventfeatures__n_kernels": [12]}
    search = GridSearchCV(nearest(EventFeatures(3)), grid, cv=2).fit(X, y)
    assert search.best_score_ > 0.9 and search.predict(fresh) == truth
