"""Marching squares: the lines along which a grid of heights crosses zero."""

from typing import NamedTuple

from tinyml.host.plot.chart import Point


class Node(NamedTuple):
    """A place in the grid."""

    row: int
    column: int


class Edge(NamedTuple):
    """A side of a square. Its nodes are in order, so that two squares agree on a shared side."""

    start: Node
    end: Node


def contour(heights: list[list[float]], xs: list[float], ys: list[float]) -> list[list[Point]]:
    """The lines, as runs of points. They are joined up, so that dashes show."""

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
