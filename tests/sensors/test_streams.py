"""Windows: their features, the integer path, blocks, files, and every interpreter."""

import io
import math
import random
import shutil
from array import array

import numpy as np
import pytest

from tests.boards.heaps import bundle
from tests.data import watch
from tests.runtimes import ROOT, chip, compiled, march, run
from tests.sensors.streams import gestures
from tinyml.linear_model import LogisticRegression
from tinyml.model_selection import GridSearchCV, cross_val_score
from tinyml.modelfile import from_dict, load, save, to_dict
from tinyml.neighbors import KNeighborsClassifier
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import StandardScaler
from tinyml.quantization import quantize
from tinyml.sensors import EventFeatures, WindowFeatures

EVERY_FEATURE = ("stats", "spectrum", "shape", "kernels")
DEVICE, SAMPLES = ROOT / "tests/device", ROOT / "tests/samples"


def content(model, resumable=False):
    stream = io.BytesIO()
    save(model, stream, resumable)
    return stream.getvalue()


def flat(rows, typecode="h"):
    return array(typecode, [int(cell) for row in rows for cell in row])


def exercises(n=1200):
    """The watch's first recordings, which have 400 samples and an exercise each."""
    return watch()[0][:n], watch()[1][:n]


def learner(first):
    return make_pipeline(first, StandardScaler(), KNeighborsClassifier(1))


def six_statistics(window):
    row = []
    for x in np.array(window, float).T:
        above = x > x.mean()
        steps, crossings = np.abs(np.diff(x)).mean(), (above[1:] != above[:-1]).sum()
        row += [x.mean(), x.std(), x.min(), x.max(), steps, crossings]
    return row


@pytest.mark.parametrize("seed", range(25))
def test_any_mix_of_samples_and_blocks_gives_the_windows_of_the_definition(seed):
    chance = random.Random(seed)
    d, length, step = chance.randint(1, 3), chance.randint(2, 12), chance.randint(1, 30)
    size = chance.choice([2, 32767, 40000])  # the last does not fit 16 bits
    rows = [[chance.randint(-size, size) for _ in range(d)] for _ in range(90)]
    window, found, at = WindowFeatures(d, length, step), [], 0
    while at < len(rows):
        block = rows[at : at + chance.randint(0, 20)]
        at += len(block)
        if seed % 3 or chance.random() < 0.8:
            singly, at_once = [array("i", row) for row in block], memoryview(flat(block, "i"))
        else:
            singly = at_once = block
        if chance.random() < 0.5:
            found += filter(None, map(window.push, singly))
        else:
            found += window.push_block(at_once)
    expected = [six_statistics(rows[end - length : end]) for end in range(length, 91, step)]
    assert np.array(found) == pytest.approx(np.array(expected), rel=1e-6, abs=1e-6)
    assert window.latest_features() == found[-1]


def test_a_long_window_of_the_widest_samples_is_summed_exactly():
    rows = [[32767 if k % 3 else -32768] for k in range(20000)]
    (row,) = WindowFeatures(1, 20000, 1).push_block(flat(rows))
    assert row == pytest.approx(six_statistics(rows), rel=1e-12)


def test_features_stand_side_by_side_in_the_order_given():
    X = np.array(exercises(100)[0])
    seen = np.column_stack([X, np.linalg.norm(X, axis=1)])
    (row,) = WindowFeatures(3, 100, 25, "shape, stats", "add", n_points=4).transform(X)
    means = seen.reshape(4, 25, 4).mean(axis=1).T.ravel()
    assert row == pytest.approx([*means, *six_statistics(seen)], rel=1e-5)


def test_integers_and_floats_give_the_same_features():
    X, _ = exercises(400)
    window = WindowFeatures(3, 100, 100, EVERY_FEATURE, n_kernels=24).fit(X)
    in_floats, in_integers = np.array(window.transform(X)), np.array(window.transform(flat(X)))
    assert in_integers == pytest.approx(in_floats, abs=0.01) and (in_integers != in_floats).any()
    assert np.array(window.push_block(flat(X))) == pytest.approx(in_integers, rel=1e-6)


@pytest.mark.parametrize("form", [flat, list])
def test_with_the_magnitude_alone_turning_the_sensor_over_changes_nothing(form):
    X, y = exercises()
    model = learner(WindowFeatures(3, 100, 50, EVERY_FEATURE, "only", n_kernels=12)).fit(X, y)
    labels, features = model.predict(form(X)), model[0].transform(form(X))
    assert set(labels) == set(y) and len(set(y)) == 3
    for turned in ([[x, -y, -z] for x, y, z in X], [[z, -x, -y] for x, y, z in X]):
        assert model[0].transform(form(turned)) == features
        assert model.predict(form(turned)) == labels
    tilt = np.array([[0.6, 0.8, 0], [-0.8, 0.6, 0], [0, 0, 1]])
    assert model.predict(form(np.rint(X @ tilt).tolist())) == labels


def test_a_magnitude_past_16_bits_is_found_in_floats():
    (row,) = WindowFeatures(2, 2, 1, magnitude="add").push_block(array("h", [-32768] * 2 + [3, 4]))
    assert row[14:16] == pytest.approx([5, 32768 * math.sqrt(2)])


def test_the_latest_window_has_its_features_scores_and_probabilities():
    X, y = exercises()
    model = make_pipeline(WindowFeatures(3, 100, 50), StandardScaler(), LogisticRegression())
    for each in (model.fit(X, y), quantize(model, X)):
        assert each.latest_features() is each.latest_scores() is each.latest_proba() is None
        labels = each.push_block(flat(X[:170]))
        assert list(labels) == each.predict(X[:170]) and len(labels) == 2
        assert each.latest_features() == pytest.approx(six_statistics(X[50:150]))
        assert each.latest_scores() == pytest.approx(each.decision_function(X[50:150])[0])
        assert each.latest_proba() == pytest.approx(each.predict_proba(X[50:150])[0])
        each.reset()
        assert each.latest_features() is None


@pytest.mark.parametrize(
    "block, message",
    [
        (array("h", range(7)), "7 numbers are not whole samples of 2 channels"),
        ([[1, 2], [3, math.nan]], "row 1, column 1: nan"),
        ([[1, 2], [3]], "row 1 has 1 columns"),
        (array("f", [1, 2, math.inf, 4]), "row 1, column 0: inf"),
        (bytes(8), "how wide a sample is"),
        (5, "must be a sequence"),
    ],
)
def test_a_bad_block_is_refused_whole(block, message):
    window = WindowFeatures(2, 2, 1)
    window.push([5, 6])
    with pytest.raises(ValueError, match=message):
        window.push_block(block)
    assert window.push([7, 9]) == six_statistics([[5, 6], [7, 9]])


@pytest.mark.parametrize(
    "params",
    [
        {"features": "stats,fft"},
        {"features": ()},
        {"features": ("shape", "shape")},
        {"magnitude": True},
        {"rate": 0},
        {"n_kernels": 0},
        {"n_kernels": 65536},
        {"n_points": 0},
    ],
)
def test_a_bad_parameter_is_named(params):
    (name,) = params
    for step in (WindowFeatures(1, 4, 2, **params), EventFeatures(1, **params)):
        with pytest.raises(ValueError, match=name):
            step.fit([[1.0], [2.0], [3.0], [4.0]])


def test_only_the_kernels_need_a_fit():
    with pytest.raises(RuntimeError, match="not fitted"):
        WindowFeatures(1, 4, 2, "kernels").push([1])
    assert WindowFeatures(1, 4, 2, "shape", n_points=2).transform([1, 3, 5, 9]) == [[2, 7]]


def test_a_file_has_the_lowest_version_that_holds_it():
    X, y = exercises(800)
    for params, version in (({}, 1), ({"features": "stats"}, 1), ({"magnitude": "add"}, 2)):
        model = learner(WindowFeatures(3, 100, 100, **params)).fit(X, y)
        assert content(model)[4] == to_dict(model)["version"] == version


def test_a_window_of_every_feature_is_saved_quantised_and_resumed():
    X, y = exercises()
    window = WindowFeatures(3, 100, 100, EVERY_FEATURE, "add", n_kernels=24)
    model = learner(window).fit(X[:800], y[:800])
    resumed = load(io.BytesIO(content(model, True)), into=learner(WindowFeatures(1, 2, 1)))
    for copy in (load(io.BytesIO(content(model))), from_dict(to_dict(model)), resumed):
        assert copy.transform(X) == model.transform(X) and content(copy) == content(model)
    assert quantize(model, X[:800]).predict(X[:800]) == y[:800:100]
    assert resumed[0].get_params() == window.get_params()
    for sample, label in zip(X[800:], y[800:]):
        resumed.learn_one(sample, label)
    assert resumed.predict(X) == y[::100]


def test_a_search_chooses_among_features():
    """Rising and falling ramps have the same six statistics."""
    ramp = [[k % 10] for k in range(60)]
    X, y = ramp + ramp[::-1], ["up"] * 60 + ["down"] * 60
    grid = {"windowfeatures__features": ["stats", "shape", "kernels"]}
    search = GridSearchCV(learner(WindowFeatures(1, 10, 10, n_kernels=12)), grid, cv=2).fit(X, y)
    assert search.cv_results_["mean_test_score"] == [0.5, 1, 1]
    assert search.predict(ramp[:10]) == ["up"]


def test_kernels_are_fitted_within_each_fold():
    """So a fold's score is that of a model which has seen only its training recordings."""
    X, y = gestures(0, 24, noise=900)
    model = learner(EventFeatures(3, "kernels", n_kernels=12))
    folds = [(range(12), range(12, 24)), (range(12, 24), range(12))]
    scores = cross_val_score(model, X, y, cv=folds)
    first = model.fit(X[:12], y[:12]).score(X[12:], y[12:])
    assert scores == [first, model.fit(X[12:], y[12:]).score(X[:12], y[:12])]


def test_a_changed_size_is_refused_or_makes_a_model_that_works():
    X, y = gestures(0, 4)
    stream = array("h", [0, 0, 1000] * 60) + X[0] + array("h", [0, 0, 1000] * 60)
    window = WindowFeatures(3, 30, 30, EVERY_FEATURE, n_kernels=2).fit(stream)
    refused = 0
    for step in (window, EventFeatures(3, EVERY_FEATURE, "only", n_kernels=2).fit(X, y)):
        plain = to_dict(step)
        (stage,) = plain["stages"]
        for at, size in enumerate(stage["sizes"]):
            for other in {0, 1, size + 1, 2**30 - 1} - {size}:
                sizes = [*stage["sizes"][:at], other, *stage["sizes"][at + 1 :]]
                try:
                    model = from_dict({**plain, "stages": [{**stage, "sizes": sizes}]})
                except ValueError as error:
                    assert "invalid model" in str(error)
                    refused += 1
                else:
                    rows = model.stream.push_block(stream[:300])
                    assert all(len(row) == sizes[1] and np.isfinite(row).all() for row in rows)
    assert refused > 150


def burst(axis):
    """Two turns of a triangle wave on one axis, in 32 samples."""
    wave = [0, 100, 200, 300, 400, 300, 200, 100, 0, -100, -200, -300, -400, -300, -200, -100] * 2
    return [[height * (c == axis) for c in range(3)] for height in wave]


def test_stored_windows_and_events_still_open():
    """The samples never change. Each labels a burst on axis c as "abc"[c]."""
    rest, kinds = [[0, 0, 0]] * 32, set()
    for name in ("feature-window", "feature-window-8", "events", "events-8"):
        path = SAMPLES / f"v2/{name}.tml"
        model = load(path)
        kinds |= {part.kind for part in (model.stream, *model.stream.summary.features)}
        gap = rest if "events" in name else []
        samples = [row for axis in range(3) for row in gap + burst(axis) + gap]
        assert model.push_block(flat(samples)) == model.push_block(samples) == ("a", "b", "c")
        assert content(model) == path.read_bytes()
    assert kinds == {5, 6, 48, 49, 50, 51}
    model = load(SAMPLES / "v2/events-resumable.tml", into=learner(EventFeatures(1)))
    model.learn_one([[-cell for cell in row] for row in burst(0)], "d")
    assert model.predict([burst(0), [[-cell for cell in row] for row in burst(0)]]) == ["a", "d"]


def test_a_file_of_version_1_takes_integers():
    models = [model for model in map(load, SAMPLES.glob("v1/*.tml")) if model.stream]
    assert models
    for model in models:
        block = array("h", [3, 0, 0] * 4 + [0, 3, 0] * 4 + [0, 0, 3] * 4)
        assert model.push_block(block) == ("a", "b", "c") and model.stream.samples.integer


@pytest.mark.parametrize("runtime", ["cpython", "single", "monty"])
def test_windows_and_events_are_learned_on_each_interpreter(runtime, tmp_path):
    printed = run(runtime, (DEVICE / "streams.py").read_text(), tmp_path)
    assert printed.splitlines() == ["fast slow"] * 3 + ["1.0 1.0", "fast slow"]


PIPELINES = """
from tinyml.neighbors import KNeighborsClassifier
from tinyml.pipeline import make_pipeline
from tinyml.sensors import EventFeatures, WindowFeatures
rows, y = [noise(3) for _ in range(200)], [0] * 100 + [1] * 100
window = make_pipeline(WindowFeatures(3, 100, 25, "shape"), KNeighborsClassifier(1)).fit(rows, y)
events = make_pipeline(EventFeatures(3), KNeighborsClassifier(1)).fit([rows[:50], rows], [0, 1])
check_pushes(window, events)
window.reset()
window.push(array("h", [1, 2, 3]))  # which turns the buffers back into integers
check_pushes(window[0], events[0])
"""


@pytest.mark.parametrize("runtime", ["single", "no machine code"])
def test_a_push_that_completes_nothing_allocates_nothing(runtime, tmp_path):
    files, library = tmp_path / "files", None
    files.mkdir()
    X, y = gestures(0, 4)
    save(learner(EventFeatures(3)).fit(X, y), files / "events.tml")
    save(learner(WindowFeatures(3, 100, 25)).fit(*exercises(800)), files / "window.tml")
    if runtime == "no machine code":
        runtime, library = "single", tmp_path / "library"
        shutil.copytree(compiled(march(runtime)), library, ignore=shutil.ignore_patterns("viper"))
    source = (DEVICE / "locked_pushes.py").read_text() + f"check_files(){PIPELINES}print('none')"
    assert run(runtime, source, files, 1024, library) == "none\n"


@pytest.mark.parametrize("name", ["feature-window-8", "events"])
def test_a_bundle_has_the_modules_of_its_features(name, tmp_path):
    shutil.copy(SAMPLES / f"v2/{name}.tml", tmp_path / "m.tml")
    source = f"""
from array import array
from tinyml.modelfile import load
model, rows = load("m.tml"), {burst(1)} + [[0, 0, 0]] * 31
print(*model.push_block([array("h", row) for row in rows]))
model.reset()
print(*model.push_block(rows))
"""
    assert run("single", source, tmp_path, path=bundle(tmp_path, runtime="single")) == "b\nb\n"


def test_a_bundle_has_no_other_features(tmp_path):
    samples = [[i % 5] for i in range(32)]
    model = make_pipeline(WindowFeatures(1, 8, 8, "shape"), KNeighborsClassifier(1))
    save(model.fit(samples, [0] * 16 + [1] * 16), tmp_path / "m.tml")
    code = "".join(path.read_text() for path in bundle(tmp_path, "--source").glob("tinyml/*.py"))
    assert "class Shape(" in code
    assert not any(f"class {name}" in code for name in ("Spectrum", "Kernels", "Trigger"))


# The worked examples of docs/spec/signals.md: a feature's kind, sizes and arrays; x; the result.
@pytest.mark.parametrize("form", [list, lambda x: array("h", x)])
@pytest.mark.parametrize(
    "kind, sizes, arrays, x, expected",
    [
        (48, [1, 6], [], [1, 4, 2, 5], [3, math.sqrt(2.5), 1, 5, 8 / 3, 3]),
        (49, [1, 2, 4, 4, 2, 1, 22, 0], [[1, 2, 3]], [0, 2, 0, 2], np.log([1 / 3, 4 / 3])),
        (50, [1, 2, 2], [], [0, 6, 12], [2, 10]),
        (
            51,
            [1, 1, 9],
            [[0], [1], [1], [0, 0, 0], [0, 4, 8], [0]],
            [0, 0, 0, 0, 1, 0, 0, 0, 0],
            [3 / 9],
        ),
    ],
)
def test_the_specification_s_examples(kind, sizes, arrays, x, expected, form):
    sizes = [1, len(expected), len(x), 1, 0, kind, len(sizes), *sizes]
    stage = {"kind": 5, "sizes": sizes, "arrays": arrays}
    (row,) = from_dict({"version": 2, "stages": [stage], "labels": []}).transform(form(x))
    assert row == pytest.approx(list(expected), abs=0.001)


def test_loading_and_using_every_feature_takes_under_6_kb_of_stack():
    source = """
from array import array
from tinyml.modelfile import load
assert load("feature-window-8.tml").push_block(array("h", range(96)))
"""
    assert chip.stack_used(source, SAMPLES / "v2") < 6 * 1024
