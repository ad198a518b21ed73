"""Spelling correction: the nearest word by edit distance, unless none is near."""

import shared  # noqa: F401

from tinyml.neighbors import KNeighborsClassifier

WORDS = "kernel margin neighbour network vector support gradient perceptron sensor window".split()
speller = KNeighborsClassifier(1, metric="edit", reject_distance=2, unknown_label="?")
speller.fit(WORDS, WORDS)
for typed in ("kernal", "nieghbour", "percepton", "banana"):
    print(typed, "->", speller.predict_one(typed))
