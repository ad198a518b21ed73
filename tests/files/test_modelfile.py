"""The model file: damage, size claims, power cuts, old versions and other interpreters."""

import builtins
import io
import json
import os
import struct
import tracemalloc

import pytest

from tests.conformance.generate.files import section, stage, tml
from tests.estimators.catalog import LEARNERS, answers, fitted, problem
from tests.runtimes import ROOT, run
from tinyml.linear_model import Perceptron
from tinyml.modelfile import from_dict, load, save, to_dict
from tinyml.modelfile._format import portable_crc32
from tinyml.neighbors import KNeighborsClassifier
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import StandardScaler
from tinyml.quantization import quantize
from tinyml.sensors import WindowFeatures
from tinyml.svm import SVC

SAMPLES = ROOT / "tests/samples/v1"


def content(model, resumable=False):
    stream = io.BytesIO()
    save(model, stream, resumable)
    return stream.getvalue()


@pytest.mark.parametrize("learner", [SVC, Perceptron])
def test_every_truncation_and_flipped_bit(learner):
    model = make_pipeline(StandardScaler(), learner()).fit([[0, 1], [1, 0], [3, 3]], list("abc"))
    resumable = learner is Perceptron
    data = content(model, resumable)
    damaged = [data[:at] for at in range(len(data))]
    for at in range(len(data)):
        damaged += [data[:at] + bytes([data[at] ^ 1 << bit]) + data[at + 1 :] for bit in range(8)]
    for each in damaged:
        with pytest.raises(ValueError):
            load(io.BytesIO(each), model if resumable else None)
    assert content(model, resumable) == data


@pytest.mark.parametrize(
    "parts",
    [
        [stage(16, [65535, 65535])],
        [stage(16, [5000, 5000])],
        [stage(16, [1, 1], "f", [1, 0]), ([33, 1, 10**8], b"")],
    ],
)
def test_a_huge_claim_is_refused_before_any_allocation(parts):
    stream = io.BytesIO(tml(*parts))
    with pytest.raises(ValueError):
        load(io.BytesIO(b""))  # which imports the reader
    tracemalloc.start()
    with pytest.raises(ValueError, match=r"size|short"):
        load(stream)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50000


def test_the_fallback_checksum():
    assert portable_crc32(b"6789", portable_crc32(b"12345")) == 0xCBF43926


def test_bad_plain_data_and_a_bad_recipe(tinyml, tmp_path):
    plain = to_dict(fitted("svc"))
    assert from_dict(json.loads(json.dumps(plain))).classes_ == [0, 1, 2]
    for damaged in (None, {}, {**plain, "labels": [0]}, {**plain, "stages": plain["stages"][1:]}):
        with pytest.raises(ValueError):
            from_dict(damaged)
    (tmp_path / "m.tml").write_bytes(tml(stage(16, [1, 1], "f", [1, 0]), section(64, b"[1]")))
    assert "bad columns" in tinyml("info", "m.tml", status=2)


class PowerCut(BaseException):
    pass


def test_a_power_cut_after_each_write_leaves_a_model(tmp_path, monkeypatch):
    """After the cut nothing more reaches the disk. test_power_cuts.py has the boards."""
    path, budget = str(tmp_path / "m.tml"), [0]
    real_open, real_replace, real_remove = builtins.open, os.replace, os.remove

    def spend():
        budget[0] -= 1
        if budget[0] < 0:
            raise PowerCut

    class Stream(io.FileIO):
        def write(self, data):
            spend()
            return super().write(data[:24])

    def replace(source, target):
        spend(), real_replace(source, target)

    def attempt(model, writes):
        budget[0] = writes
        with monkeypatch.context() as patch:
            patch.setattr(os, "replace", replace)
            patch.setattr(os, "remove", lambda name: (spend(), real_remove(name)))
            patch.setattr(
                builtins,
                "open",
                lambda name, mode: Stream(name, mode) if "x" in mode else real_open(name, mode),
            )
            try:
                save(model, path)
            except PowerCut:
                return False
        return True

    old, new, newer = [SVC().fit([[0], [1]], [0, label]) for label in (1, 2, 3)]
    save(old, path)
    needed = next(writes for writes in range(99) if attempt(new, writes))
    seen = set()
    for first in range(needed + 1):
        for second in range(needed + 3):  # the next save is cut short too
            for name in os.listdir(tmp_path):
                os.remove(tmp_path / name)
            save(old, path)
            attempt(new, first)
            kept = load(path).classes_[1]
            attempt(newer, second)
            assert kept in (1, 2) and load(path).classes_[1] in (kept, 3)
            seen.add(kept)
    assert seen == {1, 2} and needed > 10


def test_a_model_that_cannot_be_saved_spares_the_old_file(tmp_path):
    save(fitted("svc"), tmp_path / "m.tml")
    with pytest.raises(ValueError, match="NUL"):
        save(SVC().fit([[0], [1]], ["a", "b\0"]), tmp_path / "m.tml")
    assert os.listdir(tmp_path) == ["m.tml"] and load(tmp_path / "m.tml").classes_ == [0, 1, 2]


def test_files_of_version_1_still_open():
    """The samples never change. Each has a class c around 3 on axis c, labelled "abc"[c]."""
    rows, kinds = [[3, 0, 0], [0, 3, 0], [0, 0, 3]], set()
    for path in SAMPLES.glob("*.tml"):
        model = load(path)
        kinds |= {stage.kind for stage in model.stages}
        samples = [row for row in rows for _ in range(4 if model.stream else 1)]
        assert model.predict(samples) == ["a", "b", "c"], path.name
    assert kinds == {1, 2, 3, 4, 16, 17, 18, 19, 20, 24, 25, 26, 27, 32}
    learner = make_pipeline(WindowFeatures(1, 2, 1), StandardScaler(), KNeighborsClassifier())
    load(SAMPLES / "resumable.tml", into=learner).partial_fit([[9, 9, 9]] * 8, ["d"] * 8)
    assert learner.predict([[9, 9, 9]] * 4) == ["d"] and learner[2].capacity == 12


@pytest.mark.parametrize("runtime", ["micropython", "wasm", "single"])
def test_other_interpreters_give_the_same_labels_and_integers(runtime, tmp_path):
    rows, expected = problem("svc")[0][:12], []
    for name in LEARNERS:
        model = fitted(name)
        small = quantize(model, problem(name)[0])
        save(model, tmp_path / f"{name}.tml"), save(small, tmp_path / f"{name}-8.tml")
        levels = [small.quantize_row(row) for row in rows]
        outputs = range(small.model.n_outputs)
        sums = [[small.model.output(small.model.apply(row), m) for m in outputs] for row in levels]
        expected.append([pytest.approx(answers(model, rows)[1], abs=1e-4), sums])
    # In single precision MicroPython can misread a decimal's last bit, which a lookup table sees.
    exact_rows = [struct.pack("<3d", *row) for row in rows]
    source = f"""
import json, struct
from tinyml.modelfile import load
rows, found = [struct.unpack("<3d", row) for row in {exact_rows}], []
for name in {list(LEARNERS)}:
    small = load(name + "-8.tml")
    model, levels = small.model, [small.quantize_row(row) for row in rows]
    sums = [[model.output(model.apply(row), m) for m in range(model.n_outputs)] for row in levels]
    found.append([load(name + ".tml").predict(rows), sums])
print(json.dumps(found))
"""
    assert json.loads(run(runtime, source, tmp_path)) == expected
