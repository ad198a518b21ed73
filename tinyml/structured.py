"""Distances and kernels for strings, documents and small graphs.

Pass one as an estimator's `metric` or `kernel`. To set its options, wrap it:
`SVC(kernel=lambda a, b: spectrum_kernel(a, b, k=2))`.
"""

from math import sqrt

from tinyml.core.checks import sequence
from tinyml.core.params import check_integer
from tinyml.core.spelling import SPACES, lower

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any, TypeAlias

    from tinyml.core.hints import Pairwise, T, Table

    Symbols: TypeAlias = Sequence[object]  # a string, or any other sequence
    Document: TypeAlias = str | dict[str, int]  # its text, or its word counts
    Graph: TypeAlias = tuple[Iterable[object], Iterable[tuple[int, int]]]  # labels and edges

__all__ = (
    "edit_distance",
    "gram_matrix",
    "spectrum_kernel",
    "weisfeiler_lehman_kernel",
    "word_counts",
    "word_distance",
    "word_vectors",
)


def _symbols(value: "Symbols") -> "Symbols":
    """A string, or another sequence of symbols as a tuple."""
    return value if isinstance(value, str) else tuple(sequence(value, "a string")[0])


def _count(items: "Iterable[T]", counts: "dict[T, int]") -> "dict[T, int]":
    for item in items:
        counts[item] = counts.get(item, 0) + 1
    return counts


def _dot(a: "dict[T, int]", b: "dict[T, int]", normalize: bool = False) -> float:
    total = sum([count * b.get(key, 0) for key, count in a.items()])
    if not (normalize and total):
        return total
    return total / sqrt(sum([n * n for n in a.values()]) * sum([n * n for n in b.values()]))


def edit_distance(a: "Symbols", b: "Symbols") -> int:
    """The fewest insertions, deletions and substitutions that turn a into b (Levenshtein)."""
    a, b = _symbols(a), _symbols(b)
    costs = list(range(len(b) + 1))  # from the part of a so far, to each start of b
    for symbol in a:
        diagonal = costs[0]
        costs[0] += 1
        for j, other in enumerate(b):
            substituted, diagonal = diagonal + (symbol != other), costs[j + 1]
            costs[j + 1] = min(substituted, diagonal + 1, costs[j] + 1)
    return costs[-1]


def word_counts(text: str) -> "dict[str, int]":
    """How often each word occurs, in lower case. White space and punctuation part words."""
    if not isinstance(text, str):
        raise ValueError("a document must be a string, not %r" % (text,))
    marks = '!"#$%&()*+,-./:;<=>?@[\\]^`{|}~\u2013\u2014\u201c\u201d\u2026' + SPACES
    words = "".join([" " if letter in marks else letter for letter in lower(text)]).split()
    return _count([word for word in [word.strip("'") for word in words] if word], {})


def _counted(document: "Document") -> "dict[str, int]":
    return document if isinstance(document, dict) else word_counts(document)


def word_distance(a: "Document", b: "Document") -> float:
    """The cosine distance between two documents' word counts: `metric="words"`."""
    return max(0.0, 1.0 - _dot(_counted(a), _counted(b), True))


def word_vectors(
    documents: "Iterable[str]", vocabulary: "Iterable[str] | None" = None
) -> "tuple[list[list[int]], list[str]]":
    """A row of counts for each document, and the words that its columns count."""
    texts: Iterable[Any] = sequence(documents, "documents")[0]
    counts = [word_counts(text) for text in texts]
    words = sorted({w for own in counts for w in own}) if vocabulary is None else list(vocabulary)
    return [[own.get(word, 0) for word in words] for own in counts], words


def spectrum_kernel(a: "Symbols", b: "Symbols", k: int = 3, normalize: bool = False) -> float:
    """The number of pairs of equal substrings of length k (Leslie, Eskin and Noble, 2002)."""
    check_integer("k", k, 1)
    first, second = [
        _count([text[at : at + k] for at in range(len(text) - k + 1)], {})
        for text in (_symbols(a), _symbols(b))
    ]
    return _dot(first, second, normalize)


def _subtrees(graph: "Graph", iterations: int, names: "dict[object, int]") -> "dict[int, int]":
    """Count each round's node labels. `names` gives every label met so far a short one."""
    try:
        given, edges = graph
        around: list[list[int]] = [[] for _ in given]
        for a, b in edges:
            if min(a, b) < 0:
                raise IndexError
            around[a].append(b)
            around[b].append(a)
        labels = [names.setdefault((label,), len(names)) for label in given]
    except (TypeError, ValueError, IndexError):
        raise ValueError(
            "a graph is (labels, edges), each edge a pair of positions among the labels"
        )
    counts = _count(labels, {})
    for _ in range(iterations):
        views = [
            (own, tuple(sorted([labels[b] for b in near]))) for own, near in zip(labels, around)
        ]
        labels = [names.setdefault(seen, len(names)) for seen in views]
        _count(labels, counts)
    return counts


def weisfeiler_lehman_kernel(
    a: "Graph", b: "Graph", iterations: int = 2, normalize: bool = False
) -> float:
    """The number of pairs of equal subtrees up to that height (Shervashidze and others, 2011).

    A graph is (labels, edges): a label for each node, and undirected pairs of node numbers.
    """
    check_integer("iterations", iterations, 0)
    names: dict[object, int] = {}
    return _dot(_subtrees(a, iterations, names), _subtrees(b, iterations, names), normalize)


def gram_matrix(kernel: "Pairwise", X: "Table", Z: "Table | None" = None) -> "list[list[float]]":
    """kernel(x, z) for each x and each z of Z, or of X: the rows for `kernel="precomputed"`."""
    others = list(sequence(X if Z is None else Z)[0])
    return [[kernel(x, z) for z in others] for x in sequence(X)[0]]
