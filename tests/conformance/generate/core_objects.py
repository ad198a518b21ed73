"""The core profile's texts and graphs."""

import functools
import math
import random
import string
from collections import Counter

from tests.conformance.generate import HAND, SPEC, near

SPACES = [*range(0x09, 0x0E), *range(0x1C, 0x21), 0x85, 0xA0, 0x1680, *range(0x2000, 0x200B)]
SPACES += [0x2028, 0x2029, 0x202F, 0x205F, 0x3000]
MARKS = [mark for mark in string.punctuation if mark not in "'_"]
MARKS += "\u2013\u2014\u201c\u201d\u2026"
GRIN, BEAM = "\U0001f600", "\U0001f601"  # in UTF-16, two units each, of which the first is shared


@functools.cache
def edits(a, b):
    if not (a and b):
        return len(a + b)
    return min(edits(a[1:], b) + 1, edits(a, b[1:]) + 1, edits(a[1:], b[1:]) + (a[0] != b[0]))


def subtrees(graph, rounds):
    """How often each label occurs, in each round. A new label spells out all that it stands for."""
    labels, edges = [repr(label) for label in graph[0]], graph[1] + [e[::-1] for e in graph[1]]
    counts = Counter()
    for number in range(rounds + 1):
        counts.update((number, label) for label in labels)
        labels = [
            repr((own, sorted(labels[b] for a, b in edges if a == node)))
            for node, own in enumerate(labels)
        ]
    return counts


def add_edits(add):
    chance = random.Random(0)
    long, short = ["".join(chance.choices("abc", k=k)) for k in (14, 9)]
    for name, catches, a, b in (
        ("kitten", "a missing operation", "kitten", "sitting"),
        ("empty", "a wrong first row", "", "abc"),
        ("to-empty", "a wrong first column", "abc", ""),
        ("swap", "counting a swap once", "ab", "ba"),
        ("shift", "a deletion and an insertion", "abcde", "bcdef"),
        ("random", "texts of two lengths", long, short),
        ("case", "capitals, which differ", "Ab", "aB"),
        ("accent", "counting bytes", "caf\xe9", "cafe"),
        ("combining", "texts that are not normalised", "\xe9", "e\u0301"),
        ("emoji", "counting UTF-16 units", f"a{GRIN}b{BEAM}", "ab"),
    ):
        args = ["edit_distance", a, b, None]
        add("objects", f"edit-{name}", "D3", catches, SPEC, args, edits(a, b))


def add_words(add):
    def joined(separators):
        return "".join(f"w{i}{separator}" for i, separator in enumerate(separators)) + "end"

    spaces = [chr(code) for code in SPACES]
    inside = "_'7\x00\x7f\xab\xbf\xad\u2010\u2018\u2019\u200b\u3002\ufeff" + GRIN
    for name, catches, a, b, cosine in (
        ("usual", "case or punctuation kept", "A a, b", "a c.", 2 / math.sqrt(10)),
        ("marks", "each mark that parts words", joined(MARKS), joined(" " * len(MARKS)), 1),
        ("spaces", "each kind of white space", joined(spaces), joined(" " * len(spaces)), 1),
        (
            "inside",
            "characters that part no words",
            " ".join(f"a{c}b" for c in inside),
            "a b ab",
            0,
        ),
        ("quotes", "apostrophes at a word's ends", "''tis' 'twas'' '' '", "tis twas", 1),
        ("underscore", "underscores at a word's ends", "_a_", "a", 0),
        ("short", "words of one letter or digit", "a 1", "1", 1 / math.sqrt(2)),
        ("capitals", "capitals beyond ASCII", "\xc9T\xc9 \u0416 I", "\xe9t\xe9 \u0436 i", 1),
        (
            "folding",
            "lower case, which is not case folding",
            "Stra\xdfe caf\xe9",
            "STRASSE cafe",
            0,
        ),
        (
            "fields",
            "words that name an object's own fields",
            "constructor __proto__",
            "__proto__",
            0.5**0.5,
        ),
        ("combining", "words that are not normalised", "\xe9 \ufb01", "e\u0301 fi", 0),
        ("numerals", "words that are not numbers", "1 10", "01 1e1", 0),
        ("blank", "a text with no word", " ... ", "a", 0),
        ("both-blank", "two texts with no word", "", "", 0),
        ("many", "squared counts that overflow 32 bits", "a " * 300 + "b " * 400, "a " * 200, 0.6),
    ):
        args = ["word_distance", a, b, None]
        add("objects", f"words-{name}", "D3", catches, HAND, args, near(1 - cosine, 2, 17))


def add_spectra(add):
    for name, catches, a, b, k, value in (
        ("usual", "counting a substring once", "abab", "bab", 2, 3),
        ("short", "a substring past the end", "ab", "ab", 3, 0),
        ("whole", "a text of just k characters", "abc", "abc", 3, 1),
        ("overlap", "substrings that overlap", "aaaa", "aaa", 2, 6),
        ("letters", "capitals and spaces", "aA a", "a ", 1, 3),
        ("emoji", "counting bytes or UTF-16 units", GRIN + "\xe9", BEAM + "\xe9", 1, 1),
        ("combining", "texts that are not normalised", "\xe9", "e\u0301", 1, 0),
        ("fields", "a substring that names an object's field", "__proto__", "__proto__", 9, 1),
    ):
        add("objects", f"spectrum-{name}", "K2", catches, HAND, ["spectrum_kernel", a, b, k], value)


def add_graphs(add):
    def star(*labels):
        return [list(labels), [[0, leaf] for leaf in range(1, len(labels))]]

    def tangle(seed):
        chance = random.Random(seed)
        edges = [[chance.randrange(14), chance.randrange(14)] for _ in range(11)]
        return [chance.choices([0, 1], k=14), edges]

    def numbered(first, edges):
        """Each label is the number that a port gives it, if that counts from `first`."""
        return [list(range(first, 13)), [[a - first, b - first] for a, b in edges]]

    path, pair = [list("ABA"), [[0, 1], [1, 2]]], star(*"AB")
    triangle = [list("AAA"), [[0, 1], [1, 2], [0, 2]]]
    for name, catches, a, b, rounds in (
        ("0", "leaving out the first labels", path, pair, 0),
        ("2", "new labels that two graphs do not share", path, pair, 2),
        ("self", "edges taken one way", triangle, triangle, 1),
        ("loop", "a self-loop, which counts twice", [["A"], [[0, 0]]], triangle, 2),
        ("twice", "an edge that is listed twice", [list("AA"), [[0, 1], [1, 0]]], triangle, 1),
        ("order", "neighbours in another order", star(*"ABCD"), star(*"ADBC"), 2),
        ("repeats", "neighbours taken as a set", star(*"ABB"), star(*"AB"), 1),
        ("own", "a node's own label among its neighbours'", star(*"AB"), star(*"BA"), 1),
        ("glued", "labels run together", star("A", "B", "C"), star("A", "BC"), 1),
        ("commas", "labels joined by commas", star("A", "B", "C"), star("A", "B,C"), 1),
        ("digits-0", "numbers run together", numbered(0, [[3, 1], [3, 2]]), star(3, 12), 1),
        ("digits-1", "numbers run together", numbered(1, [[3, 1], [3, 2]]), star(3, 12), 1),
        ("own-digits-0", "a node's number run into the next", numbered(0, [[1, 2]]), star(12), 1),
        ("own-digits-1", "a node's number run into the next", numbered(1, [[1, 2]]), star(12), 1),
        ("types", 'the label 1 taken for "1"', star(1, 0), star("1", "0"), 1),
        ("long", "integers held as doubles", star(2**53), star(2**53 + 1), 0),
        (
            "fields",
            "labels that name an object's fields",
            star("__proto__", ""),
            star("__proto__", ""),
            1,
        ),
        ("lone", "labels of different rounds", [[0, 1, 2], []], [[2, 3, 0, 4], []], 3),
        ("empty", "a graph with no node", [[], []], pair, 1),
        ("tangle", "many labels over several rounds", tangle(0), tangle(1), 3),
    ):
        first, second = subtrees(a, rounds), subtrees(b, rounds)
        value = sum(count * second[label] for label, count in first.items())
        args = ["weisfeiler_lehman_kernel", a, b, rounds]
        add("objects", f"graph-{name}", "K2", catches, SPEC, args, value)


def add_cases(suite):
    for part in (add_edits, add_words, add_spectra, add_graphs):
        part(suite.add)
