"""Files as people have them. A variant gives the clean file's model, or a clear message."""

import re
from pathlib import Path

import pytest

from tests.data import EXAMPLES
from tinyml.host.data import DataFile
from tinyml.host.data.columns.notation import is_date
from tinyml.host.data.formats.reading import read_file
from tinyml.modelfile import load, to_dict

CLEAN = "".join((EXAMPLES / "data/penguins.csv").read_text().splitlines(True)[::4])
HEADER, BODY = CLEAN.split("\n", 1)


def each_cell(function, separator=","):
    rows = [map(function, line.split(",")) for line in CLEAN.splitlines()]
    return "".join(separator.join(row) + "\n" for row in rows)


def thousands(mark):
    return lambda cell: re.sub(r"^([3-6])(\d{3})$", rf"\1{mark}\2", cell)


VARIANTS = {
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "spaces": each_cell(lambda cell: cell.ljust(20), " "),
    "semicolons": each_cell(lambda cell: cell.replace(".", ","), ";"),
    "german thousands": each_cell(lambda cell: thousands(".")(cell.replace(".", ",")), ";"),
    "quoted decimal commas": each_cell(lambda cell: '"%s"' % cell.replace(".", ",")),
    "english thousands": each_cell(lambda cell: '"%s"' % thousands(",")(cell)),
    "padded": each_cell(lambda cell: f' "{cell}"  '),
    "blank rows": "\n\n" + CLEAN.replace("\nGentoo", "\n\n,,,,,,,\n \nGentoo"),
    "title": "Penguins, Palmer Station\n\n" + CLEAN,
    "padded title": "Penguins of 2009,,,,,,,\nExported,2024,,,,,,\n,,,,,,,\n" + CLEAN,
    "excel hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "remarks": "# from the field\n" + CLEAN + "# the end\n",
    "trailing commas": CLEAN.replace("\n", ",,\n"),
    "trailing commas below the header": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "header twice": CLEAN.replace("\nGentoo", f"\n{HEADER}\nGentoo", 1),
    "upper-case header": HEADER.upper().replace("_", " ") + "\n" + BODY,
    "stray case": CLEAN.replace("Adelie", "adelie", 2).replace(",male", ",MALE", 3),
    "row numbers": "".join(f"{i or ''},{line}" for i, line in enumerate(CLEAN.splitlines(True))),
    **{f"missing as {w!r}": CLEAN.replace("NA", w) for w in ("", "?", "n/a", "NULL", "-", "None")},
}


def model_of(tinyml, text, target="species"):
    Path("data.csv").write_text(text, newline="")
    tinyml("train", "data.csv", "--target", target, "--folds", 0, "-o", "m.tml")
    return to_dict(load("m.tml")) | {"columns": None}  # which tells how the file was written


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_gives_the_same_model_and_predictions(tinyml, name):
    clean, labels = model_of(tinyml, CLEAN), tinyml("predict", "m.tml", "data.csv")
    Path("variant.csv").write_text(VARIANTS[name], newline="")
    assert tinyml("predict", "m.tml", "variant.csv") == labels
    assert model_of(tinyml, VARIANTS[name]) == clean


def test_no_header(tinyml):
    clean, labels = model_of(tinyml, CLEAN), tinyml("predict", "m.tml", "data.csv")
    Path("bare.csv").write_text(BODY)
    assert tinyml("predict", "m.tml", "bare.csv") == labels
    assert model_of(tinyml, BODY, "1") == clean
    assert "no header" in tinyml("train", "bare.csv", "--target", "species", "-o", "m", status=2)


@pytest.mark.parametrize(
    "content, hint",
    [
        (CLEAN.replace(",3200,", ",32OO,", 1), r"line \d+, column 'body_mass_g': '32OO' is not a"),
        (CLEAN.replace(",3200,", ",inf,", 1), "'inf' is not a number"),
        (CLEAN.replace(",3200,", ",1e99,", 1), "too big"),
        (CLEAN + "Gentoo,Biscoe,4\n", "line 88: 3 cells, expected 8"),
        (CLEAN.replace("Dream", '"Dream', 1), "quote"),
        (CLEAN.replace("year", "sex"), "2 columns named 'sex'"),
        ('species,x\na,"1,250"\nb,"2,500"\n', "could be 1250 or 1.25"),
        (CLEAN.replace("Dream", "R\xeave").encode("cp1252"), "--encoding"),
        (CLEAN.encode("utf-16-le"), "--encoding"),
        ("", "is empty"),
        (HEADER, "no rows"),
        ("1 2:1 2:5\n", "line 1: the index 2 comes twice"),
        ("1 1:1\n1 3:x\n", "line 2: '3:x'"),
        ("1 3:x\n", "line 1: '3:x'"),
        ("1 4000000000:1\n", "past the limit"),
        ("1 20000:1\n" * 1100, "limit of 20,000,000 cells"),
        ("a," * 30000 + "\n1,2\n", "limit of 20,000 columns"),
    ],
    ids=range(17),
)
def test_a_fault_is_named(tinyml, content, hint):
    Path("data.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    assert re.search(hint, tinyml("train", "data.csv", "--target", "species", "-o", "m", status=2))


def test_another_encoding_when_named(tinyml):
    Path("data.csv").write_text(CLEAN.replace("Adelie", "Ad\xe9lie"), "utf-16")
    words = "train data.csv --target species --encoding utf-16 -o m.tml --json".split()
    assert tinyml(*words)["labels"][0] == "Ad\xe9lie"


def test_sparse_rows(tinyml):
    Path("data").write_text("1 1:2 3:4 # a remark\n-1\n")
    assert read_file(DataFile("data")).rows == [["1", "2", "0", "4"], ["-1", "0", "0", "0"]]
    tinyml("train", "data", "-o", "m.tml")
    Path("narrow").write_text("0 1:0.1\n")
    assert tinyml("predict", "m.tml", "narrow") == "prediction\n-1\n"


def test_identifiers_dates_and_free_text_are_left_out(tinyml):
    lines = CLEAN.splitlines()
    extra = ["Sample ID,tag,seen,remark"] + [
        f"{7 * i},N{i}A,{i % 9 + 1} Nov 2007," + f"the nest had {i} eggs" * (i % 5 == 0)
        for i in range(len(lines) - 1)
    ]
    clean = model_of(tinyml, CLEAN)
    assert model_of(tinyml, "\n".join(map(",".join, zip(lines, extra)))) == clean
    report = tinyml(*"train data.csv --target species --keep seen -o m --json".split())
    assert (
        "'Sample ID' (identifiers), 'tag' (identifiers), 'remark' (free text)" in report["notes"][0]
    )
    assert "seen=1 Nov 2007" in report["features"]


def test_dates():
    dates = "2007-11-09|9.11.2007|11/9/07|9-Nov-07|Nov 9, 2007|2007-11-09T10:00:00Z|10:30 PM"
    assert all(map(is_date, dates.split("|")))
    assert not any(map(is_date, ["3.5", "2007", "may", "10-30", "N1A1"]))
