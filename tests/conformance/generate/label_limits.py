"""Which labels a file may hold, and in which order."""

import re
from itertools import count

from tests.conformance.generate.files import section
from tests.conformance.generate.specimens import file_of, head, labels, linear
from tests.conformance.generate.verdicts import Verdicts

# Each list rises strictly. Reversed, or with its first label twice, it must be refused.
RISING = {
    "integers of both signs": [-1, 0, 1],
    "a negative integer and a shorter positive one": [-100, 5],
    "a negative integer and a longer positive one": [-5, 100],
    "integers of two lengths": [9, 10],
    "integers of one length": [12, 21],
    "negative integers of two lengths": [-10, -9],
    "negative integers of one length": [-21, -12],
    "integers around the end of 32 bits": [2**31 - 1, 2**31, 2**32],
    "integers that are one double": [2**53, 2**53 + 1],
    "integers around the end of 64 bits": [2**63 - 1, 2**63, 2**64],
    "integers of 20 characters": [1 - 10**19, 10**20 - 2, 10**20 - 1],
    "texts that look like integers": ["10", "9"],
    "texts that look like negative integers": ["-1", "-2"],
    "texts around a minus sign": ["+", "-", "0"],
    "a capital and a small letter": ["B", "a"],
    "texts that differ in case alone": ["A", "a"],
    "texts that start one another": ["", "a", "ab"],
    "a long text and a short one": ["aaa", "b"],
    "texts with white space": [" a", "a", "a\n"],
    "a plain letter and an accented one": ["z", "\xe9"],
    "two spellings of one letter": ["e\u0301", "\xe9"],
    "texts whose order differs in UTF-16": ["\uff5e", "\U0001f427"],
    "texts with a byte order mark": ["b", "\ufeffa"],
    "texts that look like tags": ["i1", "n", "s"],
}
# The first and last characters of each length, those beside the surrogates, and U+FFFD.
CHARACTERS = "\x01\x7f\x80\u07ff\u0800\ud7ff\ue000\ufffd\uffff\U00010000\U0010ffff"
NOT_UTF8 = {
    "a stray continuation byte": "80",
    "the last continuation byte alone": "bf",
    "Latin-1": "e9 61",
    "two bytes cut short": "c3",
    "three bytes cut short": "e2 82",
    "four bytes cut short": "f0 9f 90",
    "a leading byte for a continuation": "c3 c3",
    "a letter for a third byte": "e2 82 61",
    "a letter for a fourth byte": "f0 9f 90 61",
    "a continuation too many": "c3 a9 a9",
    "a zero in two bytes": "c0 80",
    "two bytes where one would do": "c1 bf",
    "three bytes where two would do": "e0 9f bf",
    "four bytes where three would do": "f0 8f bf bf",
    "the first surrogate": "ed a0 80",
    "the last surrogate": "ed bf bf",
    "a pair of surrogates": "ed a0 bd ed b0 a7",
    "a character past the last": "f4 90 80 80",
    "the leading byte F8": "f8 90 80 80",
    "the byte FF": "ff",
}
NOT_INTEGERS = {
    "no digits": "",
    "a sign alone": "-",
    "a plus sign": "+1",
    "two signs": "--1",
    "a needless zero": "01",
    "two zeros": "00",
    "a negative zero": "-0",
    "a needless zero after its sign": "-01",
    "a space before it": " 1",
    "a space after it": "1 ",
    "a line's end after it": "1\n",
    "a point": "1.0",
    "an exponent": "1e3",
    "an underscore": "1_0",
    "a base": "0x1",
    "an Arabic digit": "\u0661",
    "21 digits": "1" + "0" * 20,
    "a sign and 20 digits": "-1" + "0" * 19,
}
BAD_SECTIONS = {
    "an empty section of labels": b"",
    "no unknown label": b"i0\0i1\0",
    "too few labels": b"i0\0n\0",
    "too many labels": b"i0\0i1\0n\0n\0",
    "a spare zero after the labels": b"i0\0i1\0n\0\0",
    "a label with no end": b"i0\0i1\0n",
    "a spare label with no end": b"i0\0i1\0n\0n",
    "a label with no tag": b"\0i1\0n\0",
    "an unknown label with no tag": b"i0\0i1\0\0",
    "labels with an unknown tag": b"f0\0f1\0n\0",
    "an unknown label with an unknown tag": b"i0\0i1\0x1\0",
    "text after the tag n": b"i0\0i1\0none\0",
    "a first class that is none": b"n\0sa\0n\0",
    "a last class that is none": b"i0\0n\0n\0",
    "an integer class and then a text": b"i0\0sa\0n\0",
    "a text class and then an integer": b"sa\0i0\0n\0",
    "an unknown label that is not UTF-8": b"i0\0i1\0s\xff\0",
    "an unknown label with a needless zero": b"i0\0i1\0i02\0",
}


def tagged(label):
    return b"n" if label is None else f"{'s' if isinstance(label, str) else 'i'}{label}".encode()


def classifier(n_classes, text):
    own = head(m=n_classes)
    return linear(1, own.d), own, section(33, text)


def with_labels(classes, unknown=None):
    return classifier(len(classes), b"".join(tagged(c) + b"\0" for c in [*classes, unknown]))


def cut_before_text():
    """It lacks its unknown label, and the checksum after it reads as a text with no end."""
    for bias in count():
        model, *rest = classifier(2, b"i0\0i1\0")
        data = file_of(model.holding(-1, weights=bias), *rest)
        if re.fullmatch(b"s[ -~]{3}", data[-4:]):
            return data


def add_cases(suite):
    cases = Verdicts(suite, "F5")

    def opens(what, classes, unknown=None):
        cases.opens(what, *with_labels(classes, unknown), reply=[1, classes, unknown])

    for what, classes in RISING.items():
        opens(what, classes)
        cases.refuses(f"{what}, falling", *with_labels(classes[::-1]))
    for label in (5, -5, "a"):
        cases.refuses(f"the class {label} twice", *with_labels([label, label]))
    cases.refuses("a third class out of order", *with_labels([1, 3, 2]))
    opens("characters of every length", list(CHARACTERS))
    opens("a label of 300 bytes", ["x" * 300])
    opens("an unknown text beside integers", [1, 2], "?")
    opens("an unknown integer beside texts", ["a", "b"], 0)
    opens("an unknown label that is empty", ["a", "b"], "")
    opens("an unknown label that is also a class", [1, 2], 1)

    for what, text in NOT_UTF8.items():
        word = b"sa" + bytes.fromhex(text)
        cases.refuses(f"a label with {what}", *classifier(1, word + b"\0n\0"))
    for what, text in NOT_INTEGERS.items():
        cases.refuses(f"an integer label with {what}", *classifier(1, f"i{text}\0n\0".encode()))
    for what, text in BAD_SECTIONS.items():
        cases.refuses(what, *classifier(2, text))
    cases.refuses_bytes("a last label that is the checksum", cut_before_text())
    cases.refuses("a head without labels", linear(), head())
    cases.refuses("labels without a head", linear(), labels(3))
    cases.refuses("an unknown label without a head", linear(), labels(0))
    cases.opens("an empty section of labels without a head", linear(), section(33, b""))
