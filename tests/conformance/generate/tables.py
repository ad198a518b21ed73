"""The tables profile. Each expected row is worked out from docs/spec/tables.md."""

import json

from tests.conformance.generate import HAND, NAN, error, near
from tests.conformance.generate.files import head, identity, rounding, stage, tml

INFINITY = {"real": "inf"}
BIG = 2**24  # the next integer is the first that single precision lacks
REFUSED = error("input")
EXAMPLE = [
    [0, "code", ["green", "red"], [0, 1], -1, False],
    [2, "one-hot", 2],
    [1, "fill", None, 2.0],
    [5, "scale", 2.0, 2.0, 0.0, 0.0, False],
]


def with_text(d, m, text):
    return stage(7, [d, m, len(text)], "B", list(text))


def encoding(d, rules, outputs, names=()):
    text = json.dumps([names, rules, outputs], separators=(",", ":"), ensure_ascii=False)
    return with_text(d, len(outputs), text.encode())


def file_of(*parts):
    return tml(*parts, start=b"\x89TML\x02\x00")


def numbered(categories):
    """The rule that gives each category its position, and any other cell -1."""
    return ["code", categories, list(range(len(categories))), -1, False]


def cells(row):
    """A number in a reply may be an integer or a real."""
    return [near(cell, 1) if isinstance(cell, (int, float)) else cell for cell in row]


class Cases:
    def __init__(self, suite):
        self.add = suite.of("tables").add

    def rows(self, name, rule, catches, stages, rows, expected, names=None):
        expected = expected if expected is REFUSED else [cells(row) for row in expected]
        self.add("encode", name, rule, catches, HAND, [file_of(*stages), names, rows], expected)

    def column(self, name, rule, catches, entry, given, expected):
        """One rule that makes one cell, on a table of one column."""
        stages, rows = [encoding(1, [[0, *entry]], [1])], [[cell] for cell in given]
        expected = expected if expected is REFUSED else [[cell] for cell in expected]
        self.rows(name, rule, catches, stages, rows, expected)


def add_equality(cases):
    for name, catches, categories, given, expected in (
        ("case", "letter case folded", ["a", "A", "ß"], ["A", "a", "SS", "ß"], [1, 0, -1, 2]),
        ("spaces", "text trimmed", ["a", "a "], ["a ", " a", "a"], [1, -1, 0]),
        ("accents", "text normalised", ["\xe9", "e"], ["e\u0301", "\xe9", "\xe8"], [-1, 0, -1]),
        ("astral", "text cut to 16 bits", ["😀", "😁"], ["😁", "\uf600", "😀"], [1, -1, 0]),
        ("prefix", "only a prefix compared", ["ab", "abc"], ["abc", "a", "abcd"], [1, -1, -1]),
        ("digits", "keys turned into text", ["1", 2], [1, "1", "2", 2], [-1, 0, -1, 1]),
        ("reals", "1 and 1.0 told apart", [1, 2.0, 2.5], [1.0, 2, 2.5, 1.5], [0, 1, 2, -1]),
        ("zeros", "reals compared by their bits", [7, 0.0], [-0.0, 0], [1, 1]),
        ("fraction", "one side rounded to single", [0.5, 0.1], [0.1], [1]),
        ("big", "codes rounded to single", [BIG, BIG + 1], [BIG + 1, BIG, BIG + 2], [1, 0, -1]),
        ("long", "codes cut to 32 bits", [1, 2**53 - 1], [2**32 + 1, 2**53 - 1], [-1, 1]),
        ("gap", "a gap taken for 0 or for text", [0, "", "null"], [None, NAN, ""], [-1, -1, 1]),
        ("nan", "NaN not taken for a gap", ["a", None], [NAN, None, "NaN", 0], [1, 1, -1, -1]),
        ("infinity", "infinity taken for a gap", [None], [INFINITY], [-1]),
        (
            "inherited",
            "an object's own members taken for categories",
            ["a", "__proto__"],
            ["constructor", "__proto__", "toString"],
            [-1, 1, -1],
        ),
    ):
        cases.column(f"equal-{name}", "R1", catches, numbered(categories), given, expected)


def add_lists(cases):
    example = [encoding(2, EXAMPLE, [3, 4, 6], ["colour", "size"])]
    rows, expected = [["red", None], ["blue", 5]], [[0, 1, 0], [0, 0, 1.5]]
    cases.rows("example", "R2", "results at the wrong places", example, rows, expected)
    cases.rows("short-row", "R2", "a missing cell taken for a gap", example, [["red"]], REFUSED)
    cases.rows("long-row", "R2", "a spare cell ignored", example, [["red", 1, 2]], REFUSED)

    stages = [encoding(3, [[0, "fill", None, 9]], [3, 2, 0, 3])]
    rows, expected = [[None, "x", 4], [1, INFINITY, 2]], [[9, 4, None, 9], [1, 2, 1, 1]]
    cases.rows("outputs", "R2", "a cell overwritten, or outputs sorted", stages, rows, expected)
    stages = [encoding(2, [], [1])]
    cases.rows("no-rules", "R2", "an empty list of rules", stages, [["x", 3]], [[3]])
    stages = [encoding(2, [[0, "code", ["a"], [0], -1, True]], [1])]
    cases.rows("unused-rule", "R2", "a rule skipped as unused", stages, [["b", 3]], REFUSED)
    stages = [encoding(1, [[0, "one-hot", 300], [300, "fill", 1, 8]], [301, 44, 300])]
    rows, expected = [[299], [43]], [[8, 0, 1], [0, 1, 0]]
    cases.rows("far-place", "R2", "a place held in a byte", stages, rows, expected)


def add_rules(cases):
    for name, catches, arguments, given, expected in (
        ("gap", "0 or empty text filled", [None, 7], [None, NAN, 0, "", 3], [7, 7, 0, "", 3]),
        ("number", "a gap always filled", [-1, 7], [-1, -1.0, None, "-1"], [7, 7, None, "-1"]),
        ("text", "a value that must be a number", ["?", "no"], ["?", "??"], ["no", "??"]),
        ("with-zero", "a value of 0 taken for none", [None, 0], [None], [0]),
        ("with-gap", "a gap as the value", [0, None], [0, None, 2], [None, None, 2]),
    ):
        cases.column(f"fill-{name}", "R3", catches, ["fill", *arguments], given, expected)

    shuffled, strict = [["b", None, "a"], [5, 0, 5], -1, False], [["a", "b"], [0, 1], -1, True]
    for name, catches, arguments, given, expected in (
        ("order", "a position for a code", shuffled, ["a", None, "A", "b"], [5, 0, -1, 5]),
        ("unknown", "-1 for every unknown", [["a"], [0], 2.5, False], ["z", "a"], [2.5, 0]),
        ("unknown-gap", "a gap turned to 0", [["a"], [0], None, False], ["z"], [None]),
        ("to-gap", "a gap's code taken for none", [[None], [None], 3, True], [None], [None]),
        ("to-text", "codes that must be numbers", [[1], ["x"], "y", False], [1, 2], ["x", "y"]),
        ("none", "no categories", [[], [], 4, False], ["a"], [4]),
        ("strict", "a code of 0 taken for none", strict, ["a", "b"], [0, 1]),
        ("strict-unknown", "strict ignored", strict, ["a", "c"], REFUSED),
        ("strict-gap", "a gap let through", strict, [None], REFUSED),
    ):
        cases.column(f"code-{name}", "R4", catches, ["code", *arguments], given, expected)

    stages = [encoding(1, [[0, "one-hot", 3]], [1, 2, 3])]
    rows, expected = [[0], [1.0], [2]], [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    cases.rows("one-hot", "R5", "columns out of order", stages, rows, expected)
    rows = [[-1], [3], [1.5], [-0.5], ["1"], [""], [None], [2**32 + 1], [INFINITY]]
    cases.rows("one-hot-none", "R5", "a cell used as an index", stages, rows, [[0, 0, 0]] * 9)
    stages = [encoding(1, [[0, "one-hot", 0], [0, "one-hot", 1], [0, "fill", 0, 5]], [1, 2])]
    cases.rows("one-hot-empty", "R5", "a cell from a width of 0", stages, [[0]], [[1, 5]])

    plain, steep = [0, 1, 0, 0, False], [0, 2.0**-40, -1, 1]
    for name, catches, arguments, given, expected in (
        ("clip", "clip ignored", [10, 4, -1, 1, True], [12, 30, 0], [-0.5, 1, -1]),
        ("no-clip", "low left out, or always clipped", [10, 4, -1, 1, False], [30, 0], [4, -3.5]),
        ("cell", "a cell not rounded", [BIG, 1, 0, 0, False], [BIG + 1, BIG + 3], [0, 4]),
        ("centre", "a centre not rounded", [BIG + 1, 1, 0, 0, False], [BIG + 2], [2]),
        ("gap", "a gap taken for 0", plain, [None], REFUSED),
        ("text", "text read as a number", plain, ["1"], REFUSED),
        ("huge", "a cell past single precision", [0, 1e30, 0, 1, True], [1e39], REFUSED),
        ("overflow", "a result past single precision", [*steep, False], [2.0**100], REFUSED),
        ("held", "an overflow refused before clip", [*steep, True], [2.0**100], [1]),
    ):
        cases.column(f"scale-{name}", "R6", catches, ["scale", *arguments], given, expected)
    rules = [[0, "scale", -1, 1, 0, 0, False], [1, *numbered([BIG + 1, BIG])]]
    stages = [encoding(1, rules, [2])]
    cases.rows("scale-result", "R6", "a result not rounded", stages, [[BIG]], [[1]])


def add_names(cases):
    # The first column goes straight out, a rule reads the second, and nothing reads the third.
    stages = [encoding(3, [[1, "fill", None, 9]], [0, 3], ["b", "B", "id"])]
    for name, catches, names, row, expected in (
        ("order", "names ignored, or folded", ["id", "B", "b"], [1, 2, 3], [[3, 2]]),
        ("gap", "a gap taken for an absent name", ["B", "b"], [None, None], [[None, 9]]),
        ("spare", "an unknown name refused", ["x", "b", "y", "B"], [1, 2, 3, 4], [[2, 4]]),
        ("absent-for-rule", "an absent name filled", ["b", "id"], [1, 2], REFUSED),
        ("absent-for-output", "an output's name unchecked", ["B", "id"], [1, 2], REFUSED),
        ("by-position", "an unread column left out", None, [1, 2], REFUSED),
    ):
        cases.rows(f"names-{name}", "R7", catches, stages, [row], expected, names)
    stages = [encoding(2, [], [0, 1], ["10", "größe"])]
    names = ["größe", "9", "10"]
    cases.rows("names-digits", "R7", "names in a map's order", stages, [[1, 2, 3]], [[3, 1]], names)
    stages = [encoding(1, [[0, "fill", 0, 0]], [1], ["constructor"])]
    cases.rows("names-inherited", "R7", "a member taken for a name", stages, [[1]], REFUSED, ["a"])
    stages = [encoding(1, [], [0])]
    cases.rows("names-unwanted", "R7", "names taken by position", stages, [[1]], REFUSED, ["a"])


def add_later_stages(cases):
    first = encoding(2, [[0, "fill", None, "red"]], [2, 1], ["size", "colour"])
    second = encoding(2, EXAMPLE, [3, 4, 6], ["colour", "size"])
    rows, expected = [[None, None], [6, "green"]], [[0, 1, 0], [1, 0, 2]]
    catches, names = "text refused between encodings", ["colour", "size"]
    cases.rows("chain", "R8", catches, [first, second], rows, expected, names)
    through = encoding(1, [], [0])
    stages = [through, encoding(1, [[0, *numbered([BIG, BIG + 1])]], [1])]
    cases.rows("chain-exact", "R8", "rounding between encodings", stages, [[BIG + 1]], [[1]])

    stages = [through, stage(2, [1, 1, 0], "fff", [BIG], [2], [0, 0])]
    rows, expected = [[BIG + 1], [BIG + 3]], [[0], [2]]
    cases.rows("then-scaler", "R8", "a row not rounded for a scaler", stages, rows, expected)
    stages = [through, rounding(1)]  # which would make a byte of any number
    for name, cell in (("text", "1"), ("gap", None), ("infinity", INFINITY), ("huge", 1e39)):
        cases.rows(f"then-{name}", "R8", "a cell passed on unchecked", stages, [[cell]], REFUSED)

    file, rows = file_of(second, identity(3), *head(3, [4, 5, 6])), [["red", None], ["blue", 5]]
    catches, outputs = "a model's encoding skipped", near([[0, 1, 0], [0, 0, 1.5]], 2)
    cases.add("label", "table", "R8", catches, HAND, [file, rows], [5, 6])
    cases.add("outputs", "table", "R8", catches, HAND, [file, rows], outputs)
    cases.add("open", "table-width", "R2", "m for the width", HAND, [file], [2, [4, 5, 6], None])


def add_texts(cases):
    text = rb"""[ [],
        [ [0, "code", ["a\"b", "c\\", "\n\t\u0001", "],[", true, false],
                      [1e-02, -2.5E+1, 3, 4, 5, 6], -1, false] ], [1] ]"""
    rows = [['a"b'], ["c\\"], ["\n\t\x01"], ["],["], [1], [0.0], ["true"]]
    expected = [[0.01], [-25], [3], [4], [5], [6], [-1]]
    cases.rows("json", "R9", "a part of JSON unread", [with_text(1, 1, text)], rows, expected)

    def refused(name, part):
        catches = "an encoding's text taken on trust"
        cases.add("open", f"table-{name}", "R9", catches, HAND, [file_of(part)], error("file"))

    for name, text in (
        ("not-utf-8", b'[["\xff"],[],[0]]'),
        ("not-json", b"[[],[],[zero]]"),
        ("two-parts", b"[[],[]]"),
        ("four-parts", b"[[],[],[0],[]]"),
        ("few-outputs", b"[[],[],[]]"),
        ("many-outputs", b"[[],[],[0,0]]"),
        ("infinite-value", b'[[],[[0,"fill",null,1e999]],[0]]'),
        ("infinite-category", b'[[],[[0,"code",[-1e999],[0],0,false]],[0]]'),
        ("infinite-centre", b'[[],[[0,"scale",1e999,1,0,0,false]],[0]]'),
    ):
        refused(name, with_text(1, 1, text))
    for name, names in (("few-names", ["a"]), ("many-names", [*"abc"]), ("odd-name", ["a", 1])):
        refused(name, encoding(2, [], [0], names))
    for name, place in (("late", 3), ("negative", -1), ("fractional", 0.5), ("text", "0")):
        refused(f"{name}-output", encoding(1, [[0, "one-hot", 2]], [place]))
    for rule in (["fill", None, 0], numbered(["a"]), ["scale", 0, 1, 0, 0, False]):
        refused(f"past-{rule[0]}", encoding(1, [[0, *rule]], [2]))
    for name, rule in (
        ("own-result", [1, "fill", None, 0]),
        ("negative-place", [-1, "fill", None, 0]),
        ("unknown-rule", [0, "Fill", None, 0]),
        ("few-arguments", [0, "fill", None]),
        ("many-arguments", [0, "one-hot", 1, 1]),
        ("few-codes", [0, "code", ["a", "b"], [0], -1, False]),
        ("wide", [0, "one-hot", 65536]),
        ("negative-width", [0, "one-hot", -1]),
        ("fractional-width", [0, "one-hot", 1.5]),
        ("zero-scale", [0, "scale", 0, 0, 0, 0, False]),
        ("vanishing-scale", [0, "scale", 0, 1e-50, 0, 0, False]),
        ("negative-scale", [0, "scale", 0, -1, 0, 0, False]),
        ("low-above-high", [0, "scale", 0, 1, 1, 0, False]),
    ):
        refused(name, encoding(1, [rule, [0, "one-hot", 2]], [0]))
    widest = [[0, "one-hot", 65535]] * 16  # with 16 columns, just 2^20 cells
    refused("too-many-cells", encoding(17, widest, [0]))
    args = [file_of(encoding(16, widest, [2**20 - 1]))]
    cases.add("open", "table-most-cells", "R9", "a limit too low", HAND, args, [16, [], None])


def add_cases(suite):
    cases = Cases(suite)
    for add in (add_equality, add_lists, add_rules, add_names, add_later_stages, add_texts):
        add(cases)
