"""Neighbours without labels, against scikit-learn."""

import io

import numpy as np
import pytest
from sklearn import neighbors

from tests.data import blobs, lists
from tests.runtimes import run
from tinyml.modelfile import load, save
from tinyml.neighbors import NearestNeighbors

X, ROWS = (np.float32(blobs(n, seed=n)[0]).astype(float) for n in (90, 12))


@pytest.mark.parametrize("rows", [ROWS, None], ids=["others", "own"])
@pytest.mark.parametrize(
    "params",
    [
        {},
        {"algorithm": "kd_tree", "leaf_size": 4, "p": 1, "radius": 2},
        {"algorithm": "ball_tree", "p": 3, "n_neighbors": 1, "radius": 99},
        {"metric": "cosine", "radius": 0.05},
    ],
    ids=repr,
)
def test_it_finds_what_scikit_learn_does(params, rows):
    ours, theirs = NearestNeighbors(**params).fit(X), neighbors.NearestNeighbors(**params).fit(X)
    for method, options in ("kneighbors", {}), ("radius_neighbors", {"sort_results": True}):
        distances, numbers = getattr(ours, method)(rows, **options)
        wanted_distances, wanted = getattr(theirs, method)(rows, **options)
        assert lists(numbers) == [row.tolist() for row in wanted]
        assert np.concatenate(distances) == pytest.approx(np.concatenate(wanted_distances))
    assert lists(ours.radius_neighbors(rows, return_distance=False)) == [
        sorted(row) for row in wanted
    ]


def test_only_a_question_can_ask_for_too_many():
    model = NearestNeighbors().fit([[0], [1], [3]])
    with pytest.raises(ValueError, match="n_neighbors must be an integer from 1 to 3"):
        model.kneighbors([[0]])
    with pytest.raises(ValueError, match="radius"):
        model.radius_neighbors([[0]], -1)
    assert model.set_params(n_neighbors=2).kneighbors([[2]]) == ([[1, 1]], [[1, 2]])


def test_a_file_gives_the_nearest_row_or_the_whole_estimator():
    model, stream = NearestNeighbors(3, p=1).fit(X), io.BytesIO()
    save(model, stream, resumable=True)
    assert lists(load(io.BytesIO(stream.getvalue())).predict(X)) == list(range(90))
    resumed = load(io.BytesIO(stream.getvalue()), into=NearestNeighbors())
    assert lists(resumed.kneighbors(ROWS)) == lists(model.kneighbors(ROWS))


@pytest.mark.parametrize("runtime", ["cpython", "single", "monty"])
def test_bytes_and_strings_within_a_radius(runtime, tmp_path):
    script = """
from tinyml.matrix import Matrix
from tinyml.neighbors import NearestNeighbors
rows = Matrix(4, 1, "b")
for value in (4, 0, 2, 2):
    rows.append([value])
model = NearestNeighbors(radius=2).fit(rows)
assert model.radius_neighbors([[4], [9]]) == ([[0, 2, 2], []], [[0, 2, 3], []])
assert model.radius_neighbors(radius=0, return_distance=False) == [[], [], [3], [2]]
model = NearestNeighbors(1, metric="edit").fit(["cart", "cat", "dog"])
print(model.radius_neighbors(["cat"], sort_results=True)[1], model.predict(["dot"]))
"""
    assert run(runtime, script, tmp_path) == "[[1, 0]] [2]\n"
