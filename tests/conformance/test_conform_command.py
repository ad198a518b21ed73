"""`tinyml conform` with ports that go wrong, and on a user's own model."""

import subprocess
import sys

import pytest

from tests.data import EXAMPLES
from tests.runtimes import ROOT, command

SUITE, PORT = ROOT / "tests/conformance", ROOT / "tests/conformance/port.py"
CLAIM = "input(); print('ok [1 [2 score sdouble', flush=True); "


@pytest.mark.parametrize(
    "script, words",
    [
        ("pass", "ended without a reply"),
        ("input(); print('ok [0')", "claims no profile"),
        ("input(); print('ok [1 smagic')", "hello must list"),
        (CLAIM + "input(); raise SystemExit(3)", "exit status was 3"),
        (CLAIM + "import time; time.sleep(60)", "no reply within"),
        (CLAIM + "input(); print('ok [9 i1')", "makes no sense"),
        (CLAIM + "input(); print('ok ' + '[1 ' * 9999 + 'n')", "makes no sense"),
        (CLAIM + "input(); print('ok r7ff8000000000000')", "got nan"),
    ],
)
def test_a_broken_port_fails(tinyml, script, words):
    options = "--timeout", 2, "--only", "distance/cancellation"
    assert words in tinyml("conform", SUITE, *options, "--", sys.executable, "-c", script, status=1)


def altered_port(change):
    """The Python port, with `reply` passed through some statements that may also read `line`."""
    script = f"""
import runpy, sys
answer = runpy.run_path({str(PORT)!r})["answer"]
for line in sys.stdin:
    reply = answer(line)
    {change}
    print(reply, flush=True)
"""
    return "--", sys.executable, "-c", script


def outcome(report, profile):
    """The cases that passed, all the cases, and the verdict."""
    (line,) = [line.split() for line in report.splitlines() if line.split()[0] == profile]
    return int(line[2]), int(line[3]), " ".join(line[4:])


@pytest.mark.parametrize(
    "upset",
    ["reply = 'what?'", "print('a stray\\nremark')", "sys.exit(3)", "import time; time.sleep(9)"],
)
def test_it_goes_on_after_a_case_that_upsets_the_port(tinyml, upset):
    only = "--only", "draws", "--only", "kernel"
    first = tinyml("conform", SUITE, *only, "--requests").splitlines()[0]
    port = altered_port(f"if line.strip() == {first!r}: {upset}")
    report = tinyml("conform", SUITE, *only, "--timeout", 3, *port, status=1)
    n_passed, n_cases, _ = outcome(report, "core")
    assert n_passed == n_cases - 1 > 5 and report.count("FAIL ") == 1


def test_unsupported_is_no_pass(tinyml):
    only = "--only", "draws", "--only", "kernel"
    port = altered_port("if line.startswith('draws'): reply = 'unsupported no generator yet'")
    report = tinyml("conform", SUITE, *only, *port, status=1)
    n_passed, n_cases, verdict = outcome(report, "core")
    assert verdict == f"{n_cases - n_passed} unsupported" and "FAIL" not in report
    assert tinyml("conform", SUITE, *only, "--allow-unsupported", *port) == report
    tinyml("conform", SUITE, "--only", "draws", "--allow-unsupported", *port, status=1)


def test_a_profile_can_be_chosen_and_must_then_be_claimed(tinyml):
    report = tinyml("conform", SUITE, "--profile", "core", "--", sys.executable, PORT)
    assert outcome(report, "core")[-1] == "ok" and len(report.splitlines()) == 2
    words = "--profile", "file", "--", sys.executable, "-c", CLAIM
    assert "does not claim file" in tinyml("conform", SUITE, *words, status=1)
    assert "invalid choice" in tinyml("conform", SUITE, "--profile", "fle", "--", "x", status=2)


def test_a_failing_request_can_be_replayed(tinyml):
    port = altered_port("if line.startswith('crc'): reply = 'ok i7'")
    report = tinyml("conform", SUITE, "--only", "crc", *port, status=1)
    shown = [line.split("request: ")[1] for line in report.splitlines() if "request: " in line]
    requests = tinyml("conform", SUITE, "--only", "crc", "--requests").splitlines()
    assert shown[:-1] == requests[:-1]
    advice = shown[-1].removeprefix("it is long; to print it, add ").split()
    assert tinyml("conform", SUITE, *advice).splitlines() == requests[-1:]
    replies = subprocess.check_output([sys.executable, PORT], input=requests[0] + "\n", text=True)
    assert f"expected {replies.removeprefix('ok i').strip()}, got 7" in report


PENGUINS = EXAMPLES / "data/penguins.csv", "--target", "species"
WATCH = EXAMPLES / "data/watch.csv", "--target", "exercise", "--series", "recording"


@pytest.mark.parametrize(
    "training, op",
    [
        ((*PENGUINS, "--model", "forest", "--set", "n_estimators=5"), "proba"),
        ((*PENGUINS, "--int8"), "sums"),
        ((*WATCH, "--ignore", "subject", "--window", 50, "--model", "logistic"), "stream"),
    ],
)
def test_a_port_is_compared_on_a_users_model(tinyml, tmp_path, monkeypatch, training, op):
    tinyml("train", *training, "--folds", 0, "-o", "m.tml")
    lines = training[0].read_text().splitlines()
    (tmp_path / "rows.csv").write_text("\n".join(lines[:120]))
    own = "conform", "--model", "m.tml", "--data", "rows.csv"
    garbled = "reply.replace(' r3', ' r4').replace(' r40', ' r41').replace(' i-', ' i')"
    wrong = altered_port(f"if line.startswith({op!r}): reply = {garbled}")
    assert f"FAIL {op}/0" in tinyml(*own, *wrong, status=1)
    words, env = command("single")
    monkeypatch.setenv("MICROPYPATH", env["MICROPYPATH"])
    assert " ok\n" in tinyml(*own, "--", *words, PORT)


def test_a_model_needs_its_data(tinyml):
    for words in ([], ["--model", "m.tml"], [SUITE, "--model", "m.tml", "--data", "d.csv"]):
        assert "either a SUITE, or both" in tinyml("conform", *words, "--", "port", status=2)
