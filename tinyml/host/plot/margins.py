"""What a picture shows of an SVM: its support vectors, and its margins as contour lines."""

from typing import TYPE_CHECKING, NamedTuple

from tinyml.core.hints import Label
from tinyml.core.labels import sign_for
from tinyml.models.head import PAIRS
from tinyml.models.int8.kernel import ByteKernelModel
from tinyml.models.kernel import KernelModel
from tinyml.models.pairs import lead
from tinyml.models.predictor import Predictor, as_predictor
from tinyml.host.data import recipe_of
from tinyml.host.plot.chart import Point

if TYPE_CHECKING:
    from tinyml.models.predictor import Fitted


ON_THE_MARGIN = 1.002  # 1, with room for the solver's tolerance


def has_margins(model: "Fitted") -> bool:
    """Whether it is an SVM that parts classes. A linear one is known only by its name."""
    fitted = as_predictor(model)
    final = model._steps()[-1] if hasattr(model, "_steps") else model
    name = (recipe_of(fitted).model or type(final).__name__).lower()
    if "one" in name:  # a one-class SVM
        return False
    has_kernel = isinstance(fitted.model, (KernelModel, ByteKernelModel))
    return has_kernel or "svc" in name or "pegasos" in name


def margin(fitted: Predictor, row: list[float], label: Label) -> float:
    """How far a label leads at this row, in units of the SVM's margin."""
    model, head = fitted.model, fitted.head
    if not (model and head and label in head.classes):
        return 0.0
    shared = model.apply(fitted.features_of(row, 0))
    c, k = head.classes.index(label), len(head.classes)
    if head.rule == PAIRS:
        score = min(lead(model, shared, c, other, k) for other in range(k) if other != c)
    elif k > 2:
        score = model.output(shared, c)
    else:
        score = sign_for(0, model.n_outputs, c) * model.output(shared, 0)
    return score * model.unit


def support_vectors(fitted: Predictor, rows: list[list[float]]) -> list[list[float]]:
    """Those of the rows that the model holds as vectors. A linear model holds none."""
    model = fitted.model
    if not isinstance(model, (KernelModel, ByteKernelModel)):
        return []
    d = model.n_inputs
    vectors = {tuple(model.vectors[v * d : (v + 1) * d]) for v in range(model.n_vectors)}
    return [row for row in rows if tuple(fitted.features_of(row, 0)) in vectors]


def within_margin(
    fitted: Predictor, rows: list[list[float]], labels: list[Label]
) -> list[list[float]]:
    """The rows that would be support vectors."""
    return [row for row, label in zip(rows, labels) if margin(fitted, row, label) < ON_THE_MARGIN]


class Node(NamedTuple):
    """A place in the grid."""

    row: int
    column: int


class Edge(NamedTuple):
    """A side of a square. Its nodes are in order, so that two squares agree on a shared side."""

    start: Node
    end: Node


def contour(heights: list[list[float]], xs: list[float], ys: list[float]) -> list[list[Point]]:
    """The lines along which a grid of heights crosses zero, by marching squares.

    Each is a run of points. They are joined up, so that dashes show.
    """

    def crossing(edge: Edge) -> Point:
        start, end = edge
        before, after = heights[start.row][start.column], heights[end.row][end.column]
        t = before / (before - after)
        x = xs[start.column] + t * (xs[end.column] - xs[start.column])
        y = ys[start.row] + t * (ys[end.row] - ys[start.row])
        return Point(x, y)

    links = _links(heights)
    runs = []
    for edge in sorted(links, key=lambda edge: len(links[edge])):  # loose ends before loops
        if links[edge]:
            runs.append([crossing(passed) for passed in _follow(links, edge)])
    return runs


def _links(heights: list[list[float]]) -> dict[Edge, list[Edge]]:
    """Each edge that the lines cross, and the one or two edges that they lead to from there."""

    def is_above(node: Node) -> bool:
        return heights[node.row][node.column] > 0

    links: dict[Edge, list[Edge]] = {}
    for r in range(len(heights) - 1):
        for c in range(len(heights[r]) - 1):
            corners = [Node(r, c), Node(r, c + 1), Node(r + 1, c + 1), Node(r + 1, c)]
            sides = zip(corners, corners[1:] + corners[:1])
            crossed = [Edge(min(a, b), max(a, b)) for a, b in sides if is_above(a) != is_above(b)]
            for way_in, way_out in zip(crossed[::2], crossed[1::2]):
                links.setdefault(way_in, []).append(way_out)
                links.setdefault(way_out, []).append(way_in)
    return links


def _follow(links: dict[Edge, list[Edge]], edge: Edge) -> list[Edge]:
    """The edges along one line, from this one on. The links that it takes are removed."""
    path = [edge]
    while links[edge]:
        following = links[edge].pop()
        links[following].remove(edge)
        edge = following
        path.append(edge)
    return path
