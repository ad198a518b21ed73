"""Editing source by the positions of its syntax tree, so that comments and layout survive."""

import ast
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple, TypeAlias

Span: TypeAlias = tuple[int, int]  # in bytes, as the tree counts its columns


class Edit(NamedTuple):
    """What is to replace a span."""

    span: Span
    text: str


class Text:
    """A module's source and its tree."""

    def __init__(self, source: str) -> None:
        self.tree = ast.parse(source)
        self.data = (source.rstrip("\n") + "\n").encode()
        self._lines = self.data.splitlines(keepends=True)
        self._starts = [0, *accumulate(map(len, self._lines))]

    def span(self, node: ast.expr | ast.stmt | ast.arg) -> Span:
        """Just the node."""
        assert node.end_lineno is not None and node.end_col_offset is not None
        start = self._starts[node.lineno - 1] + node.col_offset
        return start, self._starts[node.end_lineno - 1] + node.end_col_offset

    def lines(self, first: ast.stmt, last: ast.stmt | None = None) -> Span:
        """The whole lines of some statements, with the decorators and comments just above them."""
        line = min(node.lineno for node in [first, *getattr(first, "decorator_list", ())]) - 1
        while line and self._lines[line - 1].lstrip().startswith(b"#"):
            line -= 1
        return self._starts[line], self._starts[(last or first).end_lineno or 0]

    def at(self, span: Span) -> str:
        """The source there."""
        return self.data[slice(*span)].decode()

    def edited(self, edits: Iterable[Edit], within: Span | None = None) -> str:
        """The source, or a span of it, after these edits. Of two that overlap, the first counts."""
        at, end = within or (0, len(self.data))
        parts = []
        for (start, stop), text in sorted(edits, key=lambda edit: (edit.span[0], -edit.span[1])):
            if start >= at:
                parts += [self.at((at, start)), text]
                at = stop
        return "".join(parts) + self.at((at, end))
