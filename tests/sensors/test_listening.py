"""Listening for words: the threshold, the stream, the exports and the commands.

The conformance suite holds the arithmetic, and the tutorial's test hears a word that was learned.
"""

import csv
import io
import subprocess
import wave
from array import array
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import norm

from tinyml.signal.series import Series
from tinyml.models.listening_predictor import is_background
from tinyml.solvers.listening.recordings import loudness_of, recordings_in, span_of, total_length
from tinyml.solvers.listening.threshold import peaks_of, threshold_for
from tests.benchmark.chip_listening import instructions
from tests.runtimes import ROOT, program
from tests.sensors.listeners import RATE, beep_listener, beeps
from tinyml.modelfile import load, save
from tinyml.sensors import Listener

SOUND = beeps(0.3, 1.8)


@pytest.fixture(scope="module")
def listener():
    return beep_listener()


def put(path, samples, rate=RATE):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with wave.open(path, "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(samples)


@pytest.mark.parametrize("per_hour", [1, 10, 300])
@pytest.mark.parametrize("n_silent", [0, 250])
def test_the_threshold_gives_about_the_rate_that_was_asked(per_hour, n_silent):
    """Five minutes with a normal peak each second, or mostly silence, against the true tail."""
    rng, rates = np.random.default_rng(0), []
    for _ in range(40):
        peaks = sorted([*rng.normal(0, 1, 300 - n_silent), *[-30] * n_silent], reverse=True)
        rates.append(12 * (300 - n_silent) * norm.sf(threshold_for(peaks, 300, per_hour)))
    assert per_hour / 3 < np.median(rates) < per_hour * 2


def test_a_peak_hides_its_neighbours():
    assert peaks_of([1, 5, 4, 3, 0, 0, 2, 0], 2) == [5, 2]


def test_each_word_is_reported_once_whatever_the_blocks_type_and_volume(listener):
    moments = listener.follow(SOUND)
    assert [word for _, _, word in moments if word] == ["beep", "beep"]
    assert listener.follow([x / 32768 for x in SOUND]) == moments
    for size in (100, 256, len(SOUND)):
        listener.reset()
        blocks = [SOUND[at : at + size] for at in range(0, len(SOUND), size)]
        assert sum(map(listener.push_block, blocks), ()) == ("beep", "beep")
    X = [SOUND[2000:4400], beeps(0.3, seconds=1, pitch=2500), [0] * 100]
    assert listener.predict(X) == beep_listener(False).predict(X) == ["beep", "other", "other"]
    assert listener.score(X, ["beep", "_noise_", "beep"]) == pytest.approx(2 / 3)


def test_a_saved_sample_keeps_its_answers():
    """By U1 and U2, a burst stands 20 - 6 above its window's mean, and so scores 14."""
    model = load(ROOT / "tests/samples/v3/listening.tml")
    assert model.push_block([0] * 8 + [0, 2, 0, 2]) == () and model.latest_scores() == 14
    assert model.push_block([0] * 4) == ("word",)


def test_the_export_listens_on_the_chip(listener):
    words, second, block = instructions(listener, SOUND)
    assert words == ("beep", "beep") and second < 20e6 and block < 3e6


def test_the_c_header_hears_at_the_same_samples(listener, tinyml):
    save(listener, "wake.tml")
    tinyml("export", "wake.tml", "-o", "wake.h")
    Path("main.c").write_text(
        '#include <stdio.h>\n#include "wake.h"\nint main(void) { int16_t x; int c, n = 1;'
        "for (; fread(&x, 2, 1, stdin); n++) if ((c = wake_listen(x)) >= 0)"
        '{ printf("%d %s ", n, wake_label(c)); } return 0; }\n'
    )
    flags = "-std=c99 -Wall -Wextra -pedantic -Werror main.c -lm".split()
    subprocess.run([program("gcc", "apt-get install gcc"), *flags], check=True)
    expected = "".join(f"{end} {word} " for end, _, word in listener.follow(SOUND) if word)
    assert subprocess.check_output("./a.out", input=SOUND.tobytes()).decode() == expected != ""


def test_evaluate_and_predict(listener, tinyml):
    save(listener, "wake.tml")
    put("test/beep/heard.wav", beeps(0.3, seconds=1))
    put("test/beep/missed.wav", beeps(seconds=1))
    put("test/_background_noise_/room.wav", SOUND)
    report = tinyml("evaluate", "wake.tml", "test", "--json")
    assert [report[key] for key in ("takes", "misses", "false_alarms_an_hour")] == [2, 1, 2400]
    assert "3 seconds of background is too little" in report["notes"][0]
    assert "no background" in tinyml("evaluate", "wake.tml", "test/beep")
    put("fast.wav", array("h", np.repeat(SOUND, 2)), 2 * RATE)
    _, *lines = csv.reader(io.StringIO(tinyml("predict", "wake.tml", "fast.wav", "--stream")))
    for (_, start, end, word), time in zip(lines, (0.4, 1.9), strict=True):
        assert word == "beep" and int(start) < 2 * RATE * time < int(end)
    assert "8000 samples a second" in tinyml("info", "wake.tml")
    assert "no rows" in tinyml("plot", "wake.tml", "test", "-o", "x.svg", status=2)
    assert "cannot train" in tinyml("bundle", "wake.tml", "--learn", "-o", "b", status=2)


def test_train_reports_on_what_it_held_out(tinyml):
    for take in range(10):
        put(f"own/{take % 2}/{take}.wav", beeps(0.3, seconds=1, pitch=700 << take % 2)[2000:4400])
    words = "train own --listen -o m.tml --set n_copies=1 max_iter=1".split()
    assert "0.0 seconds of background" in tinyml(*words, status=2)
    put("own/Noise/room.wav", beeps(seconds=12))
    assert "--window does not go" in tinyml(*words, "--window", 9, status=2)
    report = tinyml(*words, "--false-alarms", 0.5, "--json")
    assert [report[key] for key in ("words", "takes", "background_seconds")] == [["0", "1"], 2, 3]
    assert report["false_alarms_asked"] == 0.5 and "too little" in " ".join(report["notes"])
    assert load("m.tml").stream.threshold == report["threshold"]


def test_what_is_held_out_is_not_taught():
    X = [array("h", [k, -k]) for k in range(1, 11)] + [array("i", range(16000))] * 8
    taught, held = recordings_in(X, ["go"] * 10 + ["other"] * 8, RATE).split(RATE)
    assert sorted(t.channels[0][0] for _, t in taught.all_takes() + held.all_takes()) == [
        *range(1, 11)
    ]
    assert [len(held.takes["go"]), total_length(held.others), len(taught.others)] == [2, 32000, 6]


def test_a_word_is_found_anywhere_in_its_take():
    take = beeps(2.048)  # frames 64 to 70, the last of them in part
    assert span_of(loudness_of(Series([take], len(take), True), 256)) == (64, 71)


def test_the_names_of_the_background():
    assert all(map(is_background, ["other", "_unknown_", "_background_noise_", "Noise"]))
    assert not any(map(is_background, ["another", "noise_off", "_", ""]))


@pytest.mark.parametrize(
    "y, message",
    [
        (["other"] * 6, "no word to listen for"),
        (["go"] * 4 + ["other"] * 2, "'go' has 4 takes, and needs 5"),
        ([1] * 5 + ["other"], "labels are words"),
        (["go"] * 6, "0.0 seconds of background"),
    ],
)
def test_too_little_to_learn_from(y, message):
    with pytest.raises(ValueError, match=message):
        Listener(RATE).fit([array("h", [0, 1]) * 40000] * 6, y)
