"""What is inside a recording: captures, rates, clocks, gaps, garbled values and formats."""

import gzip
import io
import json
import math
import random
import zipfile
from array import array
from pathlib import Path

import numpy as np
import pytest
from scipy.io import wavfile

from tests.recordings import PERIODS, as_csv, as_wav, put, swing, swings, tone
from tinyml.host.data import ColumnChoices, DataFile, read_for_training
from tinyml.host.data.formats.wav import parse_wav

ROWS = swing("slow", 0, 30)
BODY = as_csv(ROWS, "").encode()
QUICK = "--features", "stats", "--model", "logistic", "--folds", 0, "-o", "m.tml", "--json"


def read(path, one_per_line=None, **choices):
    """The dataset, and each event's samples."""
    file = DataFile(path, one_per_line=one_per_line)
    data = read_for_training(file, ColumnChoices(events=True, **choices), role=None)
    return data, [list(data.cuts.samples.rows(start, stop)) for start, stop, _ in data.cuts.spans]


def beside_a_clean_file(content, name="0.csv"):
    put(f"data/a/{name}", content)
    put("data/b/0.csv", as_csv(swing("fast", 0, 30)))
    data, events = read("data")
    return data, events[:-1]


def amid(line):
    return as_csv(ROWS[:9]).encode() + line + as_csv(ROWS[9:], "").encode()


CAPTURES = {
    "mid-line": b"17\n" + BODY + b"25",
    "mid-number at the end": b"17\n" + BODY + b"25,10",
    "noise": b"\x00\x00\xff3" + b"1,1002\n" + BODY,
    "noise before the header": b"\x00\x00\xff3x,y\n" + BODY,
    "noise at another speed": b"r\xff\x9cld\xe0|\x8cl\xe0\x8c\xecbl\n" + BODY,
    "a remark above the header": b"# by me, today\nx,y\n" + BODY,
    "boot messages": b"rst:0x1 (POWERON),boot:0x13\nload:0x3f,len:4\nx,y\nReady\n" + BODY,
    "a message": amid(b"FIFO overflow\n"),
    "a message with a comma": amid(b"Sorry, no sensor\n"),
    "two lines in one": amid(b"12,100213,1004\n"),
    "a garbled cell": amid(b"12,10o2\n"),
    "a stray quote": amid(b'"2,1002\n'),
    "a flipped bit": amid(b"1\xb2,1002\n"),
}


@pytest.mark.parametrize("name", CAPTURES)
def test_a_capture_gives_its_whole_samples(tinyml, name):
    data, events = beside_a_clean_file(CAPTURES[name])
    assert events == [ROWS] and len(data.notes) == 1 and "line" in data.notes[0]


def test_a_cut_number_is_known_by_its_decimals(tinyml):
    _, events = beside_a_clean_file("81,2.50\n" + "9.81,2.50\n" * 12 + "9.81,2.")
    assert events == [[pytest.approx((9.81, 2.5))] * 12]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize("header, label", [("x,y \u00b0,pace", "a"), ("x,y,pace", "caf\u00e9")])
def test_another_encoding_is_not_taken_for_noise(tinyml, encoding, header, label):
    rows = [(*row, label if t < 5 else "b") for t, row in enumerate(ROWS)]
    put("log.csv", as_csv(rows, header).encode(encoding))
    with pytest.raises(ValueError, match="--encoding"):
        read("log.csv", target="pace")


def test_a_notation_that_is_not_read_is_not_skipped_as_noise(tinyml):
    with pytest.raises(ValueError, match=r"a/0.csv, line \d+, column 'x': '\d+-' is not a number"):
        beside_a_clean_file(as_csv([(f"{-x}-" if x < 0 else x, y) for x, y in ROWS]))


def test_a_file_may_have_remarks_a_stray_blank_line_or_its_own_decimal_mark(tinyml):
    assert beside_a_clean_file(as_csv([(*row, "ok") for row in ROWS], "x,y,remark"))[1] == [ROWS]
    assert beside_a_clean_file(BODY.replace(b"\n", b"\n\n", 1))[1] == [ROWS]
    put("mixed/a.csv", "1,125;0,500\n" * 9)
    put("mixed/b.csv", "1.125,0.500\n" * 9)
    assert read("mixed")[1] == [[(1.125, 0.5)] * 9] * 2


def test_lost_lines_do_not_lower_the_rate(tinyml):
    for label in "ab":
        rows = [(20 * t, *row) for t, row in enumerate(ROWS) if t % 10 != 5]
        put(f"data/{label}.csv", as_csv(rows, "ms,x,y"))
    assert read("data")[0].recipe.rate == 50


def test_a_line_of_dashes_parts_events(tinyml):
    assert beside_a_clean_file((b"-,-,-\n" + BODY) * 3)[1] == [ROWS] * 3
    assert beside_a_clean_file((b"\n-,-\n" + BODY) * 3)[1] == [ROWS] * 3


def timed(folder, rate, name="t", per_second=1000):
    noise = random.Random(rate)
    for label, hertz in ("slow", 2), ("fast", 4):
        for take in range(2):
            times = [k / rate for k in range(2 * rate)]
            waves = [math.sin(2 * math.pi * hertz * t + take) + noise.gauss(0, 0.02) for t in times]
            rows = [(t * per_second, x) for t, x in zip(times, waves)]
            put(f"{folder}/{label}/{take}.csv", as_csv(rows, f"{name},x"))


@pytest.mark.parametrize("name, per_second", [("t", 1000), ("time", 1), ("Zeit", 1e6), ("ns", 1e9)])
def test_recordings_are_resampled_to_the_models_rate(tinyml, name, per_second):
    timed("data", 50, name, per_second)
    timed("later", 100, name, per_second)
    tinyml("train", "data", "--window", 50, *QUICK)
    assert tinyml("info", "m.tml", "--json")["rate"] == 50
    assert tinyml("evaluate", "m.tml", "later", "--json")["confusion_matrix"] == [[6, 0], [0, 6]]
    assert tinyml("predict", "m.tml", "later/fast/0.csv").split()[1:] == ["fast"] * 200


def test_a_counter_gives_no_rate(tinyml):
    timed("data", 16, "t", per_second=16)
    assert read("data")[0].recipe.rate is None


@pytest.mark.parametrize("rate", [6000, 16000, 44100])
def test_resampling_keeps_a_tone_and_drops_what_would_alias(tinyml, rate):
    def wave(hertz, rate):
        return 8000 * np.sin(2 * np.pi * hertz * np.arange(rate // 50) / rate)

    too_high = wave(7000, rate) if rate > 14000 else 0
    for label in "ab":
        put(f"data/{label}.wav", as_wav((wave(900, rate) + too_high).astype(int), rate))
    _, (event, _) = read("data", rate=8000)
    assert np.ravel(event)[10:-10] == pytest.approx(wave(900, 8000)[10:-10], abs=80)


def test_sounds_of_mixed_rates_and_channels(tinyml):
    for label, hertz in ("low", 300), ("high", 1500):
        put(f"data/{label}/0.wav", as_wav(tone(hertz, 0, 256)))
        stereo = [value for value in tone(hertz, 1, 512, 16000) for value in (2 * value, 0)]
        put(f"data/{label}/1.wav", as_wav(stereo, 16000, channels=2))
    report = tinyml("train", "data", "--window", 128, *QUICK[2:])
    assert (report["rate"], report["feature_set"]) == (8000, ["spectrum"])
    lines = tinyml("predict", "m.tml", "data/low/1.wav").split()[1:]
    assert lines == [f"data/low/1.wav,{start},{start + 256},low" for start in (0, 128, 256)]


@pytest.mark.parametrize("kind", ["u1", "i2", "i3", "i4", "f4", "f8"])
def test_wav_is_read_as_scipy_reads_it(kind):
    chance, width = np.random.default_rng(0), int(kind[1])
    frames = chance.uniform(-1, 1, 40).astype(kind) if "f" in kind else chance.bytes(40 * width)
    tag = 3 if "f" in kind else 1
    content = as_wav(array("h", bytes(frames)), channels=2, bits=8 * width, tag=tag)
    theirs = wavfile.read(io.BytesIO(content))[1].ravel()
    scale = {"u1": 256, "i2": 1, "i3": 2**-16, "i4": 2**-16}.get(kind, 2**15)
    expected = (theirs.astype(float) - 128 * (kind == "u1")) * scale
    assert list(parse_wav("a", content).values) == pytest.approx(expected, abs=1)


@pytest.mark.parametrize("rise", [lambda t: 1 - math.exp(-t / 25), lambda t: t / 40])
def test_a_sensor_that_rises_is_no_clock(tinyml, rise):
    noise = random.Random(0)
    for label, height in ("air", 200), ("smoke", 300):
        rows = [(20 * t, height * rise(t) + noise.gauss(0, 0.1), noise.random()) for t in range(40)]
        put(f"data/{label}.csv", as_csv(rows, "n,gas,humidity"))
    assert read("data")[0].recipe.features() == ["gas", "humidity"]


def test_an_empty_cell_holds_the_last_reading_of_its_recording(tinyml):
    _, events = beside_a_clean_file("x,y\n1,\n4,7\n2,\n,NaN\n3,5\n\n8,\n6,9\n")
    assert events == [[(1, 7), (4, 7), (2, 7), (2, 7), (3, 5)], [(8, 9), (6, 9)]]


def test_a_point_among_whole_numbers_marks_thousands(tinyml):
    rows = [f"{x};{y:,}\n".replace(",", ".") for x, y in ROWS]
    assert beside_a_clean_file("x;y\n" + "".join(rows))[1] == [ROWS]
    put("alone.csv", "x;label\n512;a\n4.086;a\n7;b\n1.250;b\n")
    assert read("alone.csv", target="label")[1] == [[(512,), (4086,)], [(7,), (1250,)]]


def test_garbled_values_are_mended_and_knocks_are_not(tinyml):
    rows = list(ROWS)
    rows[5], rows[20] = (2_200_000_000, 7), (-45_000, 1000)
    data, [event] = beside_a_clean_file(as_csv(rows))
    assert event == [ROWS[t - (t in (5, 20))] for t in range(30)] and ": 2," in data.notes[-1]
    knocks = [(x, 30_000 + 100 * t if t % 5 == 2 else y) for t, (x, y) in enumerate(ROWS)]
    assert beside_a_clean_file(as_csv(knocks))[1] == [knocks]


def test_edge_impulse_json_and_gzip(tinyml):
    payload = {"interval_ms": 16, "sensors": [{"name": "x"}, {"name": "y"}], "values": ROWS}
    for label in "ab":
        put(f"json/{label}/0.json", json.dumps({"signature": "0", "payload": payload}))
        put(f"packed/{label}.csv.gz", gzip.compress(BODY))
    data, events = read("json")
    assert (events, data.recipe.features(), data.recipe.rate) == ([ROWS] * 2, ["x", "y"], 62.5)
    data, events = read("packed")
    assert (events, data.y) == ([ROWS] * 2, ["a", "b"])
    put("cut.csv.gz", gzip.compress(BODY)[:-9])
    assert "damaged gzip" in tinyml("train", "cut.csv.gz", "-o", "m.tml", status=2)


def test_a_workbook_is_named(tinyml):
    with zipfile.ZipFile("data.xlsx", "w") as book:
        book.writestr("xl/workbook.xml", "")
    message = tinyml("train", "data.xlsx", "-o", "m.tml", status=2)
    assert "workbook" in message and "encoding" not in message


def signal_line(label, take, separator):
    return separator.join(str(v) for sample in swing(label, take, 30 + take) for v in sample)


def test_a_signal_on_each_line_and_a_file_for_each_class(tinyml):
    swings("plain")
    for label in PERIODS:
        put(f"data/{label}.csv", "".join(signal_line(label, take, " ") + "\n" for take in range(4)))
    expected = [swing(label, take, 30 + take) for label in sorted(PERIODS) for take in range(4)]
    assert read("data", 2)[1] == expected
    tinyml("tune", "data", "--one-per-line", 2, "--seconds", 0.1, *QUICK[:2], "-o", "m.tml")
    tinyml("train", "data", "--events", "--one-per-line", 2, *QUICK)
    assert tinyml("evaluate", "m.tml", "data", "--one-per-line", 2, "--json")["score"] == 1
    assert tinyml("evaluate", "m.tml", "plain", "--json")["score"] == 1
    assert tinyml("predict", "m.tml", "data/fast.csv", "--one-per-line", 2).count(",fast\n") == 4
    assert "no whole samples" in tinyml("train", "data", "--one-per-line", 7, *QUICK, status=2)


@pytest.mark.parametrize("target, form", [(1, "{0}\t{1}\n"), ("last", "{1}\t{0}\n")])
def test_a_signal_on_each_line_beside_its_label(tinyml, target, form):
    pairs = [(PERIODS[label], signal_line(label, t, "\t")) for label in PERIODS for t in range(3)]
    Path("ucr.tsv").write_text("".join(form.format(*pair) for pair in pairs))
    tinyml("train", "ucr.tsv", "--one-per-line", 2, "--target", target, *QUICK)
    report = tinyml("evaluate", "m.tml", "ucr.tsv", "--one-per-line", 2, "--json")
    assert (report["labels"], report["confusion_matrix"]) == ([6, 24], [[3, 0], [0, 3]])
    Path("new.tsv").write_text(signal_line("fast", 5, "\t"))
    assert tinyml("predict", "m.tml", "new.tsv", "--one-per-line", 2).endswith(",0,35,6\n")
