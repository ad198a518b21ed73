"""The C library, under the address and undefined-behaviour sanitizers."""

import io
import random
import struct
import subprocess
import zlib

import numpy as np
import pytest

from tests.data import EXAMPLES
from tests.estimators import LEARNERS, answers, fitted, problem
from tests.runtimes import ROOT, program
from tinyml.host.conformance import Port
from tinyml.modelfile import load, save
from tinyml.quantization import quantize

LIBRARY = ROOT / "tinyml/host/c"
STRICT = "-std=c99 -O1 -Wall -Wextra -pedantic -Werror".split()
SANITIZE = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]


def gcc(*words):
    subprocess.run([program("gcc", "apt-get install gcc"), *STRICT, *words, "-lm"], check=True)


@pytest.fixture(scope="module")
def adapter(tmp_path_factory):
    path = tmp_path_factory.mktemp("c") / "port"
    gcc(*SANITIZE, f"-I{LIBRARY}", *LIBRARY.glob("*.c"), *EXAMPLES.glob("c_port/*.c"), "-o", path)
    return str(path)


@pytest.fixture(autouse=True)
def no_leak_check(monkeypatch):
    """It needs ptrace, which containers often forbid, and the library never allocates."""
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")


def files():
    for name in LEARNERS:
        X, model = problem(name)[0], fitted(name)
        for each in (model, quantize(model, X)):
            stream = io.BytesIO()
            save(each, stream)
            yield name, stream.getvalue(), np.float32(X[:8]).tolist()


def test_it_passes_its_profiles(tinyml, adapter):
    assert tinyml("conform", ROOT / "tests/conformance/v1", "--", adapter).count(" ok\n") == 3
    assert not any("alloc(" in path.read_text() for path in LIBRARY.iterdir())


def test_it_agrees_on_trained_models(adapter):
    port = Port([adapter], 20)
    for name, data, rows in files():
        model = load(io.BytesIO(data))
        (outputs, labels), args = answers(model, rows), [{"bytes": data.hex()}, rows]
        assert port.ask("outputs", args) == pytest.approx(np.array(outputs), rel=1e-4, abs=1e-4), (
            name
        )
        assert not model._head or port.ask("label", args) == labels, name
    assert port.close() == 0


def test_both_readers_judge_altered_files_alike(adapter):
    """Each file has a few bytes changed and its checksums mended. What opens must also run."""
    port, chance, opened = Port([adapter], 20), random.Random(0), 0
    for _, data, rows in files():
        end = 8 + 4 * data[6]
        for _ in range(40):
            header, payload = bytearray(data[:end]), bytearray(data[end + 4 : -4])
            part = chance.choice([header, payload])
            at = chance.randrange(8, end, 4) if part is header else chance.randrange(len(part))
            part[at] = chance.choice([0, 1, 2, 127, 128, 255, part[at] ^ 1])
            altered = b"".join(p + struct.pack("<I", zlib.crc32(p)) for p in (header, payload))
            try:
                stream = io.BytesIO(altered)
                model = load(stream)
                sound = not stream.read()
            except ValueError:
                sound = False
            args = [{"bytes": altered.hex()}, rows[:2]]
            assert (port.ask("open", args[:1]) != {"error": "file"}) == sound
            for op in ("outputs", "label", "proba") * sound:
                port.ask(op, args)
            if sound:
                opened += 1
                try:
                    model.predict(rows[:2])
                except ValueError as error:
                    assert "overflow" in str(error) or "columns" in str(error)
    assert port.close() == 0 and 500 < opened < 1500


def test_a_c_bundle_builds_and_predicts(tinyml, tmp_path):
    save(LEARNERS["svc"]().fit([[-1], [1]], ['*/"\\', "b"]), "m.tml")
    tinyml("bundle", "m.tml", "--c", "-o", "out")
    page = (ROOT / "docs/porting.md").read_text()
    (tmp_path / "out/main.c").write_text(page.split("```c\n")[1].split("```")[0])
    gcc(*(tmp_path / "out").glob("*.c"), "-o", "app")
    assert subprocess.check_output("./app", text=True) == '*/"\\\n'
