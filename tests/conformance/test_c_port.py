"""The C library, under the address and undefined-behaviour sanitizers."""

import io
import random
import struct
import subprocess
import zlib

import numpy as np
import pytest

from tests.data import EXAMPLES
from tests.estimators.catalog import FLOAT_ONLY, LEARNERS, answers, fitted, problem
from tests.runtimes import ROOT, program
from tests.scripts.samples import customers
from tests.sensors.streams import gestures, set_into_rest, words
from tinyml.anomaly import AnomalyDetector
from tinyml.compose import make_column_transformer
from tinyml.decomposition import PCA
from tinyml.host.conformance import Port
from tinyml.impute import SimpleImputer
from tinyml.linear_model import RidgeClassifier
from tinyml.modelfile import load, save
from tinyml.naive_bayes import GaussianNB
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import OneHotEncoder, StandardScaler
from tinyml.quantization import quantize
from tinyml.sensors import EventFeatures, WindowFeatures

LIBRARY = ROOT / "tinyml/host/c"
STRICT = "-std=c99 -O1 -Wall -Wextra -pedantic -Werror".split()
SANITIZE = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]


def gcc(*flags):
    subprocess.run([program("gcc", "apt-get install gcc"), *STRICT, *flags, "-lm"], check=True)


@pytest.fixture(scope="module")
def adapter(tmp_path_factory):
    path = tmp_path_factory.mktemp("c") / "port"
    gcc(*SANITIZE, f"-I{LIBRARY}", *LIBRARY.glob("*.c"), *EXAMPLES.glob("c_port/*.c"), "-o", path)
    return str(path)


@pytest.fixture(autouse=True)
def no_leak_check(monkeypatch):
    """It needs ptrace, which containers often forbid, and the library never allocates."""
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")


def content(model):
    stream = io.BytesIO()
    save(model, stream)
    return stream.getvalue()


def files():
    for name in [*LEARNERS, *FLOAT_ONLY]:
        X, model = problem(name)[0], fitted(name)
        for each in [model] if name in FLOAT_ONLY else [model, quantize(model, X)]:
            yield name, content(each), np.float32(X[:8]).tolist()
    X, y = problem("pca")
    model = make_pipeline(PCA(2, whiten=True), GaussianNB()).fit(X, [c % 2 for c in y])
    small = quantize(make_pipeline(PCA(2), RidgeClassifier()).fit(X, y), X)
    for each in (model, small):
        yield "pca", content(each), np.float32(X[:8]).tolist()


def test_it_passes_its_profiles(tinyml, adapter):
    table = tinyml("conform", ROOT / "tests/conformance", "--", adapter)
    passed = {line.split()[0] for line in table.splitlines() if line.endswith(" ok")}
    assert passed >= {"file", "predict", "8-bit", "signals", "signals-3", "listening-3", "models-3"}
    assert not any("alloc(" in path.read_text() for path in LIBRARY.iterdir())


def test_it_agrees_on_trained_models(adapter):
    port = Port([adapter], 20)
    for name, data, rows in files():
        model = load(io.BytesIO(data))
        (outputs, labels), args = answers(model, rows), [{"bytes": data.hex()}, rows]
        assert port.ask("outputs", args) == pytest.approx(np.array(outputs), rel=1e-4, abs=1e-4), (
            name
        )
        assert not model.head or port.ask("label", args) == labels, name
    assert port.close() == 0


def test_it_takes_the_rows_that_encoders_give(adapter):
    X, y = customers()
    port, encoder = Port([adapter], 20), OneHotEncoder()
    columns = make_column_transformer((encoder, [0, 1]), (StandardScaler(), [3]))
    filler = SimpleImputer(strategy="most_frequent")
    model = make_pipeline(filler, columns, StandardScaler(), LEARNERS["logistic"]()).fit(X, y)
    for own in (model, quantize(model, X)):
        args = [{"bytes": content(own).hex()}, model[:2].transform(X)]
        assert port.ask("label", args) == own.predict(X)
    assert port.close() == 0


def altered(data, chance):
    """The file with one byte changed and its checksums mended."""
    end = 8 + 4 * data[6]
    header, payload = bytearray(data[:end]), bytearray(data[end + 4 : -4])
    part = chance.choice([header, payload or header])
    at = chance.randrange(8, end, 4) if part is header else chance.randrange(len(part))
    part[at] = chance.choice([0, 1, 2, 127, 128, 255, part[at] ^ 1])
    return b"".join(p + struct.pack("<I", zlib.crc32(p)) for p in (header, payload))


def opened_alike(port, data):
    """Its model or None, once both readers have given the same verdict."""
    try:
        stream = io.BytesIO(data)
        model = load(stream)
        sound = not stream.read()
    except ValueError:
        sound = False
    assert (port.ask("open", [{"bytes": data.hex()}]) != {"error": "file"}) == sound
    return model if sound else None


def test_both_readers_judge_altered_files_alike(adapter):
    """What opens must also run."""
    port, chance, opened = Port([adapter], 20), random.Random(0), 0
    for _, data, rows in files():
        for _ in range(40):
            changed = altered(data, chance)
            if model := opened_alike(port, changed):
                opened += 1
                for op in ("outputs", "label", "proba"):
                    port.ask(op, [{"bytes": changed.hex()}, rows[:2]])
                try:
                    model.predict(rows[:2])
                except ValueError as error:
                    assert "overflow" in str(error) or "columns" in str(error)
    assert port.close() == 0 and 500 < opened < 1600


ALL_FEATURES = {"features": "stats,spectrum,shape,kernels", "n_kernels": 30}


def samples_of(recording, n_channels):
    return np.array(recording, float).reshape(-1, n_channels).tolist()


def streams():
    """Fitted features, each with the samples of a stream."""
    X, _ = gestures(0, 8, rest=10)
    moving = samples_of(set_into_rest(X, 3, 10, 40, 1)[0], 3)
    hurried = samples_of(set_into_rest(X, 3, 10, 4, 1)[0], 3)
    still = [[1.5, 0.0, -2.0]] * 40
    for magnitude in (None, "add", "only"):
        window = WindowFeatures(3, 32, 11, magnitude=magnitude, n_frames=2, **ALL_FEATURES)
        yield window.fit(moving), moving + still
        yield EventFeatures(3, magnitude=magnitude, **ALL_FEATURES).fit(X), moving
    yield WindowFeatures(3, 10, 27, "shape", n_points=23).fit(moving), moving
    yield WindowFeatures(3, 10, 27).fit(moving), moving
    yield EventFeatures(3, pause=3).fit(X), hurried
    yield EventFeatures(3, max_length=40, pause=12).fit(X), hurried
    spoken, _ = words(0, 3)
    heard = samples_of(set_into_rest(spoken, 1, 10, 3000, 1, drifts=False)[0], 1)
    yield EventFeatures(1, "spectrum", rate=8000).fit(spoken), heard


def test_it_cuts_and_summarises_streams_as_python_does(adapter):
    port = Port([adapter], 20)
    for features, samples in streams():
        expected = [features.push(sample) for sample in samples]
        found = port.ask("stream", [{"bytes": content(features).hex()}, samples])
        assert [row is None for row in found] == [row is None for row in expected], features
        rows = [[row for row in each if row] for each in (found, expected)]
        assert len(rows[0]) >= 3
        np.testing.assert_allclose(*rows, rtol=1e-4, atol=2e-3, err_msg=repr(features))
    assert port.close() == 0


def test_it_summarises_recordings_of_any_length(adapter):
    features = EventFeatures(3, magnitude="add", **ALL_FEATURES).fit(gestures(0, 4)[0])
    port, file = Port([adapter], 20), {"bytes": content(features).hex()}
    for length in (1, 2, 3, 9, 50, 700):
        recording = np.random.default_rng(length).integers(-900, 900, (length, 3)).tolist()
        (expected,) = features.transform([recording])
        found = port.ask("summarise", [file, recording])
        np.testing.assert_allclose(found, expected, rtol=1e-4, atol=2e-3)
    for bad in ([], [[0, 0, {"real": "nan"}]], [[3e38, 3e38, 0]]):
        assert port.ask("summarise", [file, bad]) == {"error": "input"}
    assert port.close() == 0


def test_both_readers_judge_altered_streams_alike(adapter):
    port, chance, opened = Port([adapter], 20), random.Random(0), 0
    for features, samples in streams():
        data = content(features)
        for _ in range(60):
            changed = altered(data, chance)
            if opened_alike(port, changed):
                opened += 1
                port.ask("stream", [{"bytes": changed.hex()}, samples[:150]])
    assert port.close() == 0 and 100 < opened < 500


def test_both_readers_want_the_lowest_version(adapter):
    port = Port([adapter], 20)
    for name, right in (("logistic", 1), ("anomaly", 2)):
        data = content(fitted(name))
        end = 8 + 4 * data[6]
        for version in (0, 1, 2, 3, 256 + right):
            header = data[:4] + struct.pack("<H", version) + data[6:end]
            changed = header + struct.pack("<I", zlib.crc32(header)) + data[end + 4 :]
            assert bool(opened_alike(port, changed)) == (version == right)
    assert port.close() == 0


def test_it_names_the_feature_at_fault(adapter):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(150, 6)) + 40 * rng.integers(3, size=(150, 1))
    port, file = Port([adapter], 20), {"bytes": content(AnomalyDetector().fit(X)).hex()}
    assert port.ask("fault", [file, (X[:6] + 12 * np.eye(6)).tolist()]) == list(range(6))
    other = {"bytes": content(fitted("logistic")).hex()}
    assert port.ask("fault", [other, problem("logistic")[0][:1]]) == {"error": "input"}
    assert port.close() == 0


def test_a_c_bundle_builds_and_predicts(tinyml, tmp_path):
    save(LEARNERS["svc"]().fit([[-1], [1]], ['*/"\\', "b"]), "m.tml")
    tinyml("bundle", "m.tml", "--c", "-o", "out")
    page = (ROOT / "docs/spec/porting.md").read_text()
    (tmp_path / "out/main.c").write_text(page.split("```c\n")[1].split("```")[0])
    gcc(*(tmp_path / "out").glob("*.c"), "-o", "app")
    assert subprocess.check_output("./app", text=True) == '*/"\\\n'

    save(LEARNERS["svc"]().fit([[-1, 0], [1, 0]], ["a", "b"]), "m.tml")
    tinyml("bundle", "m.tml", "--c", "-o", "out")
    gcc(*(tmp_path / "out").glob("*.c"), "-o", "app")
    assert subprocess.run("./app", capture_output=True).stdout.startswith(b"row needs 2 values")
