"""Putting a model together from another library's numbers, in the form that `from_dict` checks."""

from collections.abc import Sequence
from typing import Any

from tinyml.modelfile import from_dict
from tinyml.models import PAIRS, SCORES

Stage = dict[str, Any]
Output = tuple[list[tuple[int, float]], float]  # (vector, coefficient) for each term, and the bias


def stage(kind: int, sizes: Sequence[Any], *arrays: Sequence[Any]) -> Stage:
    return {
        "kind": kind,
        "sizes": [int(size) for size in sizes],
        "arrays": [list(a) for a in arrays],
    }


def kernel_stage(vectors: list[list[float]], outputs: list[Output], kernel: Any, d: int) -> Stage:
    """`kernel` is its number, gamma, coef0 and degree. A linear one collapses to weights."""
    kind, gamma, coef0, degree = kernel
    if not kind:
        weights = []
        for terms, bias in outputs:
            weights += [sum(coef * vectors[v][j] for v, coef in terms) for j in range(d)] + [bias]
        return stage(16, [d, len(outputs)], weights)
    starts, index, coefs, vectors = [0], [], [], vectors or [[0.0] * d]
    for terms, _ in outputs:
        index += [v for v, coef in terms if coef]
        coefs += [coef for _, coef in terms if coef]
        starts.append(len(index))
    sizes = [d, len(outputs), len(vectors), len(index), kind, degree, 0]
    flat, biases = [value for vector in vectors for value in vector], [bias for _, bias in outputs]
    return stage(17, sizes, flat, starts, index, coefs, biases, [gamma, coef0])


def pair_outputs(
    labels: list[Any], counts: list[int], coefs: list[list[float]], biases: list[float]
) -> list[Output]:
    """From LIBSVM's layout, where the classes come in any order and a pair favours its first."""
    starts = [sum(counts[:c]) for c in range(len(counts) + 1)]
    pairs = [(a, b) for a in range(len(labels)) for b in range(a + 1, len(labels))]
    found = {}
    for (a, b), bias in zip(pairs, biases):
        sign = 1.0 if labels[a] > labels[b] else -1.0
        terms = [(v, sign * coefs[b - 1][v]) for v in range(starts[a], starts[a + 1])]
        terms += [(v, sign * coefs[a][v]) for v in range(starts[b], starts[b + 1])]
        found[tuple(sorted((labels[a], labels[b])))] = terms, sign * bias
    return [found[pair] for pair in sorted(found)]


def assemble(stages: list[Stage], classes: list[Any], rule: int = SCORES, link: int = 0) -> Any:
    if classes:
        rule = SCORES if rule == PAIRS and len(classes) < 3 else rule
        stages = [*stages, stage(32, [stages[-1]["sizes"][1], len(classes), rule, link], [1.0])]
    return from_dict({"version": 1, "stages": stages, "labels": classes and [*classes, None]})
