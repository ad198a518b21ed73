"""No one example, channel or sample decides what moves, and what is like no example is unknown."""

import io
import runpy
from array import array

import numpy as np
import pytest

from tinyml.solvers.sensors.outlines import fit_outlines
from tests.runtimes import ROOT
from tests.sensors.streams import gestures, judged, sampled, set_into_rest, words
from tinyml.linear_model import LogisticRegression, RidgeClassifier
from tinyml.modelfile import load, save
from tinyml.neighbors import KNeighborsClassifier
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import StandardScaler
from tinyml.quantization import quantize
from tinyml.sensors import EventFeatures

NAMES = ("circle", "knock", "shake")
UP = np.array([0, 0, 1.0])


def movement(name, rng):
    """In g, at 50 Hz. A jolt and a tilt are no gestures."""
    n, strength = rng.integers(35, 60), rng.uniform(0.7, 1.3)
    t, moves = np.linspace(0, 1, n), np.zeros((n, 3))
    if name == "circle":
        moves[:, 0], moves[:, 1] = np.sin(2 * np.pi * t), -np.sin(np.pi * t) * np.cos(2 * np.pi * t)
    elif name == "knock":
        moves[:, 2] = 2 * np.exp(-4 * t) * np.sin(8 * np.pi * t)
    elif name == "shake":
        moves[:, 0] = 2 * np.sin(np.pi * t) * np.sin(10 * np.pi * t)
    elif name == "jolt":
        pulse = [[1, 1], [0.5, 1, 0.5], [1, 0.6, -0.5], [0.6, 1, 1, 0.6]][rng.integers(4)]
        moves[10 : 10 + len(pulse), rng.integers(3)] = rng.choice([-2, 2]) * np.array(pulse)
    elif name == "tilt":
        angle = rng.uniform(0.5, 1) * np.pi * t
        return np.column_stack([0 * t, np.sin(angle), np.cos(angle) - 1])
    return strength * moves


def hiss(rng, n, smoothing):
    """Noise of deviation 1, through a sensor's filter that averages so many samples."""
    white = rng.normal(0, 1, (n + smoothing, 3))
    return sum(white[k : k + n] for k in range(smoothing)) / smoothing**0.5


def take(name, rng, smoothing=1, noise=0.012):
    moves = np.pad(movement(name, rng), (rng.integers(5, 20, 2), (0, 0)), "edge")
    return moves + UP + noise * hiss(rng, len(moves), smoothing)


def model_of(X, y, learner=None):
    steps = EventFeatures(X[0].shape[1], "stats,shape"), StandardScaler()
    return make_pipeline(*steps, learner or RidgeClassifier(3)).fit(X, y)


def stream_of(names, rng):
    """The movements amid rest, and their bounds. A tilt lasts, so it comes at the end."""
    parts, bounds = [np.zeros((200, 3))], []
    for name in names:
        moves, at = movement(name, rng), sum(map(len, parts))
        parts.append(np.pad(moves, ((0, rng.integers(120, 200)), (0, 0)), "edge"))
        bounds.append((at, at + len(moves)))
    return np.concatenate(parts) + UP, bounds


@pytest.mark.parametrize("seed", range(10))
def test_events_are_found_once_whatever_is_amiss_and_strangers_get_no_name(seed):
    rng = np.random.default_rng(seed)
    units, smoothing = 10 ** rng.uniform(-2, 3, 3), rng.choice([1, 4])
    y = [*NAMES * 8, *["idle"] * rng.choice([0, 4, 30])]
    X = [take(name, rng, smoothing) for name in y]
    for name in rng.choice(NAMES, 2):  # failed takes
        X.append(take("idle", rng, smoothing))
        y.append(str(name))
    for i in rng.choice(len(X), 6, replace=False):  # clicks, dropped samples and garbled ones
        X[i][rng.choice([0, rng.integers(len(X[i]))])] = rng.choice([3, 0, 1000])
    features = EventFeatures(3, "stats,kernels", n_kernels=84, random_state=0)
    model = make_pipeline(features, StandardScaler(), KNeighborsClassifier(1, metric="cosine"))
    model.fit([x * units for x in X], y)

    truth = [*rng.choice(NAMES, 20), "jolt", "jolt", "jolt", "tilt"]
    stream, bounds = stream_of(truth, rng)
    swell = np.sin(np.linspace(0, 2 * np.pi, len(stream)))[:, None] ** 2
    stream += hiss(rng, len(stream), smoothing) * (0.012 + 0.06 * swell)
    for _, stop in bounds[::3]:
        stream[stop + 90] = 0
    flat = array("f", (stream * units).ravel())
    found, strays = judged(model, flat, bounds, 3, late=85)
    assert sum(labels == [name] for labels, name in zip(found[:20], truth[:20], strict=True)) >= 19
    assert set(strays).union(*found[20:]) <= {"unknown"}


def test_a_jolt_of_one_sample_is_unknown_and_not_rest():
    rng = np.random.default_rng(0)
    model = model_of([take(name, rng) for name in NAMES * 4], list(NAMES * 4))
    rest = rng.normal([0, 0, 1], 0.005, (60, 3))
    jolt = rest + 2 * (np.arange(60) == 30)[:, None]
    assert model.predict_one(jolt) == "unknown" != model.predict_one(rest)


@pytest.mark.parametrize("accident", ["jolt", "tilt"])
def test_an_accident_is_known_only_as_a_class_and_not_from_a_few_odd_takes(accident):
    rng, y = np.random.default_rng(0), [*NAMES * 12]
    X = [take(name, rng) for name in [*y, *[accident] * 4]]
    asked = [take(accident, rng) for _ in range(5)]
    assert model_of(X, [*y, *NAMES, "shake"]).predict(asked) == ["unknown"] * 5
    assert "unknown" not in model_of(X, y + [accident] * 4).predict(asked)


@pytest.fixture(scope="module")
def practice(tmp_path_factory):
    folder = tmp_path_factory.mktemp("practice")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setattr("sys.argv", ["practice.py"])
        script = runpy.run_path(str(ROOT / "examples/practice.py"))
    rest = script["rest"]
    turned = rest(100).replace(",4", ",-4")
    (folder / "upset.csv").write_text(rest(100) + "0,0,0\n" + rest(100) + turned)
    (folder / "gestures/idle").mkdir()
    for i in range(4):
        (folder / f"gestures/idle/{i}.csv").write_text("x,y,z\n" + rest(70))
    return folder


@pytest.mark.parametrize("options", [(), ("--int8",)])
def test_the_command_hears_past_idle_takes_and_names_no_accident(tinyml, practice, options):
    def heard(name):
        lines = tinyml("predict", "m.tml", practice / name, "--stream").splitlines()
        return [line.rpartition(",")[2] for line in lines[1:]]

    tinyml(
        "train", practice / "gestures", "--events", "--set", "n_kernels=84", *options, "-o", "m.tml"
    )
    assert heard("stream.csv") == ["shake", "circle", "knock"]
    assert heard("upset.csv") == ["unknown"]


def test_each_channel_has_a_level_in_its_own_unit():
    rng = np.random.default_rng(0)

    def recorded(name):
        moves = np.zeros((120, 2))
        c, size = {"push": (0, 8), "twist": (1, 300)}[name]
        moves[40:80, c] = size * np.sin(np.linspace(0, np.pi, 40))
        return moves + rng.normal(0, [0.05, 5], moves.shape)

    y = ["push", "twist"] * 3
    model = model_of([recorded(name)[25:95] for name in y], y)
    assert list(model.push_block(np.concatenate([recorded(name) for name in y]))) == y


def clips(seed, count):
    """Words amid one second of quiet."""
    X, y = words(seed, count)
    rng = np.random.default_rng(seed)
    padded = [np.pad(x, (2000, 6000 - len(x))) + rng.normal(0, 10, 8000) for x in X]
    return [sampled(x) for x in padded], y


@pytest.fixture(scope="module")
def listener():
    steps = EventFeatures(1, "spectrum", rate=8000), StandardScaler(), LogisticRegression()
    return make_pipeline(*steps).fit(*clips(0, 12))


def test_a_click_at_the_start_of_a_clip_changes_no_word(listener):
    X, y = clips(1, 6)
    for clip in X:
        clip[0] += 2500
    assert listener.score(X, y) == 1 and all(clip[0] > 2400 for clip in X)


def test_words_are_found_in_rain_that_is_above_the_level(listener):
    X, _ = words(1, 4)
    loud = [np.array(x) * (12000 / max(x)) for x in X]
    stream, bounds = set_into_rest(loud, 1, 0, 16000, 2, drifts=False)
    rain = np.random.default_rng(0).normal(0, listener[0].level_ / 3, len(stream))
    found, strays = judged(listener, sampled(stream + rain), bounds, 1, late=6000, block=400)
    assert [len(labels) for labels in found] == [1] * 4 and strays == ["unknown"]


@pytest.mark.parametrize("lesson", ["learn_latest", "learn_one", "partial_fit"])
def test_what_is_unknown_can_be_taught_and_is_saved(lesson):
    rng = np.random.default_rng(0)
    model = model_of([take(name, rng) for name in NAMES * 3], NAMES * 3, KNeighborsClassifier(1))
    tilt = take("tilt", rng)
    stream = np.pad(tilt, ((60, 100), (0, 0)), "edge")
    assert model.push_block(stream) == ("unknown",) and model.predict_one(tilt) == "unknown"
    given = {
        "learn_latest": ["tilt"],
        "learn_one": [tilt, "tilt"],
        "partial_fit": [[tilt], ["tilt"]],
    }
    getattr(model, lesson)(*given[lesson])
    file = io.BytesIO()
    save(model, file)
    assert load(io.BytesIO(file.getvalue())).push_block(stream) == ("tilt",)


class Unchanged:
    def fit(self, X, y=None):
        return self

    def transform(self, X):
        return X


@pytest.mark.parametrize("labels, unknown", [(NAMES, "unknown"), ((0, 1, 2), -1)])
def test_every_kind_of_pipeline_answers_unknown(labels, unknown):
    rng = np.random.default_rng(0)
    X, y, jolt = [take(name, rng) for name in NAMES * 3], labels * 3, take("jolt", rng)
    model = model_of(X, y)
    chain = make_pipeline(EventFeatures(3), Unchanged(), RidgeClassifier())
    for each in (model, quantize(model, X), chain.fit(X, y)):
        assert each.predict([X[0], jolt]) == [labels[0], unknown]
        answers = [each.push(sample) for sample in np.pad(jolt, ((60, 100), (0, 0)), "edge")]
        assert [answer for answer in answers if answer is not None] == [unknown]


def test_taps_of_one_sample_are_no_glitches_where_they_are_the_examples():
    rng = np.random.default_rng(0)
    X, y = list(rng.normal(0, 1, (6, 60, 2))), ["left", "right"] * 3
    for i, x in enumerate(X):
        x[20, i % 2] = 100
    assert list(model_of(X, y).push_block(np.concatenate(X))) == y


def test_an_excerpt_of_a_vibration_is_known_wherever_it_starts():
    rng, y = np.random.default_rng(0), ["slow", "fast"] * 15
    paces = {"slow": 0.4, "fast": 1.1}
    X = [np.sin(paces[name] * np.arange(34) + rng.uniform(0, 7))[:, None] for name in y]
    assert "unknown" not in model_of(X[:6], y[:6]).predict(X[6:])


def test_the_stored_sample_still_answers():
    """It never changes. It was taught a wave of one turn as "a", and one of three as "b"."""
    wave = [[100 * np.sin(3 * np.pi * t / 20)] for t in range(40)]
    rest, model = [[0]] * 60, load(ROOT / "tests/samples/v3/adaptive-events.tml")
    stream = [*rest, *wave, *rest, [900], *rest, [900], [900], *rest]
    assert model.stream.kind == 9 and model.push_block(stream) == ("b", "unknown")


def test_a_model_without_probabilities_says_what_it_has():
    X, y = gestures(0, 8)
    model = make_pipeline(EventFeatures(3), RidgeClassifier()).fit(X, y)
    model.push_block(set_into_rest(X[:1], 3, 10, 100, 1)[0])
    with pytest.raises(ValueError, match="latest_scores"):
        model.latest_proba()
    assert model.classes_[np.argmax(model.latest_scores())] == y[0]


def test_a_rare_example_is_no_accident_unless_it_is_a_jolt_or_a_tilt():
    one_sided, even, jolt, tilt = (5, 8), (0, 5), (5, 2), (35, 8)  # 6 shift + lean, and hops
    outlines = fit_outlines([one_sided] * 20 + [even, jolt, tilt], [24] * 23, [])
    assert [outlines.knows(each) for each in (even, jolt, tilt)] == [True, False, False]
