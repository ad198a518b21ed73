"""Folders of pictures as people have them, and their models on a board and in C."""

import base64
import io
import json
import os
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from tests.conformance.generate.pictures import levels_of
from tests.conformance.test_c_header import export, literal, printed
from tests.runtimes import ROOT, program, run
from tinyml.host.data import DataFile, Targets, rows_for_model
from tinyml.modelfile import load

QUICK = "--model", "ridge-classifier", "--folds", 0, "-o", "m.tml"
SAMPLE = ROOT / "tests/samples/v3/picture.tml"


def stripe(label, seed, height=12, width=16):
    """A bar that lies or stands, in any light."""
    chance = np.random.default_rng(seed)
    pixels = chance.uniform(0, 12, (height, width))
    bar = pixels if label == "lying" else pixels.T
    bar[len(bar) // 4 : len(bar) // 2] += chance.uniform(40, 100)
    return (pixels + chance.uniform(0, 140)).astype("u1")


def put(path, pixels, **options):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    if path.endswith(".npy"):
        np.save(path, pixels)
    else:
        image = pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)
        image.save(path, **options)


def fill(folder="data", suffix="png", make=stripe, labels=("lying", "standing"), first=0):
    for k, label in enumerate(labels):
        for take in range(first, first + 6):
            put(f"{folder}/{label}/{take}.{suffix}", make(label, 100 * k + take))


def test_a_folder_trains_a_network_with_no_option(tinyml):
    fill()
    fill("test", first=6)
    Path("data/labels.csv").write_text("file,label\n0.png,lying\n")
    Path("data/lying/cut.png").write_bytes(Path("data/lying/0.png").read_bytes()[:90])
    report = tinyml("train", "data", "--int8", "--folds", 0, "-o", "m.tml", "--json")
    assert (report["model"], report["picture"]) == ("cnn", "16 x 12, grey, standardised")
    assert "labels.csv" in report["notes"][0] and "cut.png cannot be read" in report["notes"][1]
    assert [stage.kind for stage in load("m.tml").stages] == [15, 31, 32]
    assert tinyml("evaluate", "m.tml", "test", "--json")["score"] == 1
    assert tinyml("predict", "m.tml", "test/lying/7.png").endswith("test/lying/7.png,lying\n")
    assert "the bytes of 16 x 12 pixels" in tinyml("info", "m.tml")
    tinyml("train", "data", "-o", "data/lying/0.png", status=2)


def test_any_mode_size_or_turn_gives_the_same_picture(tinyml):
    fill()
    tinyml("train", "data", *QUICK)
    plain = Image.fromarray(stripe("lying", 7))
    exif = Image.Exif()
    exif[0x0112] = 6
    large = plain.resize((1600, 1200), Image.Resampling.NEAREST)
    ink = Image.new("LA", plain.size)
    ink.putalpha(plain.point(lambda x: 255 - x))
    put("odd/lying/turned.JPG", large.transpose(Image.Transpose.ROTATE_90), exif=exif)
    put("odd/lying/cmyk.jpeg", plain.convert("CMYK"), quality=98)
    put("odd/lying/palette.gif", plain.convert("P"))
    put("odd/lying/deep.png", np.array(plain).astype("u2") * 200)
    put("odd/lying/clear.png", ink)
    put("odd/lying/heat.npy", np.asfortranarray(np.array(large.resize((32, 24), 0)) / 10 + 15))
    put("odd/lying/colours.npy", np.array(plain.convert("RGBA")))
    model = load("m.tml")
    data = rows_for_model(model, DataFile("odd"), None, Targets.REQUIRED)
    assert data.y == ["lying"] * 7
    wanted = levels_of(np.array(plain).ravel())
    for row in data.X:  # to a quarter of a deviation, since JPEG loses a little
        assert np.abs(np.array(model.transforms[0].apply(row)) - wanted).max() <= 8


@pytest.mark.parametrize(
    "size, picture",
    [
        (lambda seed: (96, 96), "32 x 32 from 96 x 96"),
        (lambda seed: (480, 640), "37 x 28"),
        (lambda seed: (60 + seed % 7 * 3, 80 + seed % 7 * 4), "37 x 28"),
    ],
)
def test_a_cameras_frame_is_kept_and_photographs_are_scaled(tinyml, size, picture):
    fill(suffix="jpg", make=lambda label, seed: stripe(label, seed, *size(seed)))
    assert tinyml("train", "data", *QUICK, "--json")["picture"].startswith(picture + ",")


def lamp(label, seed):
    """The two colours are the same grey."""
    pixels = np.repeat(stripe("lying", seed)[..., None], 3, 2)
    pixels[7:11, 4:12] = (200, 60, 60) if label == "red" else (60, 131, 60)
    return pixels


def heat(label, seed):
    return stripe("lying", seed) / 100 + (20 if label == "cool" else 30)


@pytest.mark.parametrize(
    "make, labels, suffix, picture",
    [
        (lamp, ("red", "green"), "png", "16 x 12, colour, standardised"),
        (heat, ("cool", "warm"), "npy", "16 x 12, grey"),
    ],
)
def test_colour_or_brightness_is_kept_if_it_is_the_class(tinyml, make, labels, suffix, picture):
    fill("data", suffix, make, labels)
    fill("test", suffix, make, labels, first=6)
    assert tinyml("train", "data", *QUICK, "--json")["picture"] == picture
    assert tinyml("evaluate", "m.tml", "test", "--json")["score"] == 1
    plain = tinyml("train", "data", *QUICK, "--no-colour", "--no-brightness", "--json")
    assert plain["picture"] == "16 x 12, grey, standardised"


def test_only_npy_needs_no_pillow(tinyml, monkeypatch):
    fill()
    fill("arrays", "npy")
    monkeypatch.setitem(sys.modules, "PIL", None)
    assert "[pictures]" in tinyml("train", "data", *QUICK, status=2)
    assert tinyml("train", "arrays", *QUICK, "--json")["rows"] == 12


def test_tune_takes_pictures(tinyml):
    fill()
    fill("test", first=6)
    report = tinyml("tune", "data", "--test", "test", "--seconds", 0, "-o", "m.tml", "--json")
    assert report["test_score"] == 1 and "cnn" in str(report["untried"])


def test_plot_shows_the_misread_pictures(tinyml):
    fill()
    tinyml("train", "data", *QUICK)
    put("data/lying/<odd>&.png", stripe("standing", 9))
    tinyml("plot", "m.tml", "data", "-o", "m.svg")
    text = Path("m.svg").read_text()
    words = list(ElementTree.fromstring(text).itertext())
    assert {"is lying", "read standing", "<odd>&.png"} <= set(words)
    (content,) = re.findall(r"base64,([^\"]+)", text)
    shown = np.array(Image.open(io.BytesIO(base64.b64decode(content))))
    assert np.corrcoef(shown.ravel(), stripe("standing", 9).ravel())[0, 1] > 0.99


def frames_and_levels():
    """For the sample, which halves a frame of 9 x 6 pixels. Pillow gives the grey."""
    for seed in range(3):
        frame = np.random.default_rng(seed).integers(0, 256, (6, 9, 3)).astype("u1")
        for given in (frame, frame[..., 0]):
            squares = given[:, :8].reshape(3, 2, 4, 2, *given.shape[2:]).sum((1, 3))
            grey = Image.fromarray(((squares + 2) // 4).astype("u1")).convert("L")
            yield given.ravel().tolist(), levels_of(np.array(grey).ravel())


@pytest.mark.parametrize("runtime", ["cpython", "chip"])
def test_a_board_passes_its_cameras_bytes(runtime, tmp_path):
    """The sample's two outputs are its first level and its last."""
    frames, levels = zip(*frames_and_levels())
    (tmp_path / "m.tml").write_bytes(SAMPLE.read_bytes())
    source = f"""
from tinyml.modelfile import load
model = load("m.tml")
for kind in (bytearray, list, lambda frame: memoryview(bytes(frame))):
    print([list(model.quantize_row(kind(frame))) for frame in {frames}])
try:
    model.predict_one(bytearray(108))
except ValueError as error:
    print(error)
"""
    *lines, refusal = run(runtime, source, tmp_path).splitlines()
    assert [json.loads(line) for line in lines] == [list(levels)] * 3
    assert "108 values, expected a frame of 9 x 6 pixels" in refusal


def test_an_export_in_machine_code_takes_frames(tinyml, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", os.path.dirname(program("mpy-cross")), prepend=os.pathsep)
    tinyml("export", SAMPLE, "-o", "camera.mpy", "--march", "armv6m")
    frames, levels = zip(*frames_and_levels())
    source = f"import camera; print([list(camera.predict_one(bytearray(f))) for f in {frames}])"
    assert json.loads(run("chip", source, tmp_path)) == [[own[0], own[-1]] for own in levels]


def test_an_exported_header_takes_frames(tmp_path):
    model = export(tmp_path, "m", SAMPLE.read_bytes())
    statements, wanted = "float row[12], y[2];", []
    for frame, levels in frames_and_levels():
        statements += (
            f"{{ uint8_t f[] = {literal(frame)}; m_from_frame(f, sizeof f, row); m_outputs(row, y);"
            ' printf("%g %g %d\\n", y[0], y[1], m_from_frame(f, 53, row)); }'
        )
        wanted.append(f"{levels[0]} {levels[-1]} -1")
        assert model.predict_one(bytes(frame)) == [levels[0], levels[-1]]
    assert printed(tmp_path, ["m"], statements) == wanted
