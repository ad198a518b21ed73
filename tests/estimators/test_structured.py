"""Strings, documents and graphs."""

import io
import random

import numpy as np
import pytest
from sklearn import svm

from tinyml.kernel_ridge import KernelRidge
from tinyml.model_selection import cross_val_score
from tinyml.modelfile import save
from tinyml.neighbors import KNeighborsClassifier
from tinyml.structured import (
    edit_distance,
    gram_matrix,
    spectrum_kernel,
    weisfeiler_lehman_kernel,
    word_counts,
    word_distance,
    word_vectors,
)
from tinyml.svm import SVC, SVR, OneClassSVM


def test_values_worked_out_by_hand():
    assert [edit_distance("kitten", "sitting"), edit_distance("", "abc")] == [3, 3]
    assert spectrum_kernel("abab", "bab", 2) == 2 * 1 + 1 * 1  # ab, and ba
    assert spectrum_kernel("abab", "bab", 2, normalize=True) == pytest.approx(3 / (5 * 2) ** 0.5)
    assert spectrum_kernel("ab", "ab", 3, normalize=True) == 0
    path, pair = ("ABA", [(0, 1), (1, 2)]), ("AB", [(0, 1)])
    # The labels give 2 + 1. One round on, only "an A beside a B" is shared, twice. Then nothing.
    assert [weisfeiler_lehman_kernel(path, pair, h) for h in range(3)] == [3, 5, 5]
    assert word_counts("The cat; the cat's 'hat'.") == {"the": 2, "cat": 1, "cat's": 1, "hat": 1}
    assert word_distance("a a b", "a c") == pytest.approx(1 - 2 / 10**0.5)
    assert word_vectors(["b a b", "c"]) == ([[1, 2, 0], [0, 0, 1]], ["a", "b", "c"])


@pytest.mark.parametrize("normalize", [False, True])
def test_gram_matrices_are_positive_semi_definite(normalize):
    chance = random.Random(0)
    for depth in (1, 2, 3):
        words = ["".join(chance.choices("abc", k=chance.randint(1, 7))) for _ in range(20)]
        graphs = [
            (word, [(a, b) for a in range(len(word)) for b in range(a) if chance.random() < 0.4])
            for word in words
        ]
        for kernel, items in ((spectrum_kernel, words), (weisfeiler_lehman_kernel, graphs)):
            K = np.array([[kernel(a, b, depth, normalize) for b in items] for a in items])
            assert np.allclose(K, K.T) and np.linalg.eigvalsh(K).min() > -1e-9


@pytest.mark.parametrize("make", [SVC, SVR, KernelRidge, OneClassSVM])
def test_a_callable_is_its_precomputed_matrix(make):
    chance = random.Random(1)
    words = ["".join(chance.choices("ab" if i % 2 else "abc", k=12)) for i in range(30)]
    train, test, y = words[:20], words[20:], [0, 1] * 10
    K, queries = gram_matrix(spectrum_kernel, train), gram_matrix(spectrum_kernel, test, train)
    by_function, by_matrix = make(kernel=spectrum_kernel), make(kernel="precomputed")
    assert by_function.fit(train, y).predict(test) == by_matrix.fit(K, y).predict(queries)
    if make is SVC:
        expected = svm.SVC(kernel="precomputed").fit(K, y).decision_function(queries)
        assert by_function.decision_function(test) == pytest.approx(expected, abs=0.01)
        assert cross_val_score(by_function, train, y) == cross_val_score(by_matrix, K, y)
    with pytest.raises(ValueError, match="callable"):
        save(by_function, io.BytesIO())


def test_strings_can_be_learned_online():
    model = KNeighborsClassifier(1, metric="edit", capacity=4)
    for word in ("cat", "cart", "dog", "dig", "dug"):
        model.learn_one(word, word[0])
    assert model.predict(["cut", "fog"]) == ["c", "d"] and model.n_samples_fit_ == 4
    with pytest.raises(ValueError, match="string"):
        model.learn_one(5, "x")
    assert model.classes_ == ["c", "d"]
