"""What a module of the package imports on a board, found by reading its source."""

import ast
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[3]  # the folder that holds the package
# What the conditions around imports come to on a board:
BOARD = {"TYPE_CHECKING": False, "ON_BOARD": True, "IN_MONTY": False}
# Each argument of these is a module's name:
DELAYING_FUNCTIONS = ("delayed", "import_module")
# The argument of these is the name of a reference in ops/, or of its twins:
CHOOSERS = ("twin_of", "fastest", "integer_ops")
BOARD_OPS = ("tinyml.ops", "tinyml.ops.viper", "tinyml.ops.thumb")


class Import(NamedTuple):
    """A module's full name, and whether it is imported only once it is used."""

    module: str
    delayed: bool


def path_of(module: str) -> Path | None:
    """The source of one of the package's modules. None for any other name."""
    parts = module.split(".")
    if parts[0] == "tinyml":
        base = ROOT.joinpath(*parts)
        for path in (base.with_suffix(".py"), base / "__init__.py"):
            if path.is_file():
                return path
    return None


@cache
def imports_of(path: Path) -> tuple[Import, ...]:
    """Every name that may be a module that it imports. `path_of` tells which are."""
    return tuple(_find_imports(path))


def _find_imports(path: Path) -> Iterator[Import]:
    for node in _nodes_on_board(ast.parse(path.read_text(encoding="utf-8"))):
        match node:
            case ast.Import(names=names):
                yield from (Import(alias.name, delayed=False) for alias in names)
            case ast.ImportFrom(module=str(module), names=names):
                yield Import(module, delayed=False)
                yield from (Import(f"{module}.{alias.name}", delayed=False) for alias in names)
            case ast.Call(func=ast.Name(id=function), args=args) if function in DELAYING_FUNCTIONS:
                for argument in args:
                    if isinstance(argument, ast.Constant) and isinstance(argument.value, str):
                        yield Import(argument.value, delayed=True)
            case ast.Call(func=ast.Name(id=function), args=[ast.Constant(value=str(name))]):
                if function in CHOOSERS:
                    yield from (Import(f"{folder}.{name}", delayed=True) for folder in BOARD_OPS)


def _nodes_on_board(node: ast.AST) -> Iterator[ast.AST]:
    """A node and all below it, but for the branches that a board never takes."""
    yield node
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.If) and (taken := _truth_on_board(node.test)) is not None:
        children = list(node.body if taken else node.orelse)
    for child in children:
        yield from _nodes_on_board(child)


def _truth_on_board(test: ast.expr) -> bool | None:
    """None if it depends on more than where the code runs."""
    match test:
        case ast.Name(id=name):
            return BOARD.get(name)
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            truth = _truth_on_board(operand)
            return None if truth is None else not truth
        case ast.BoolOp(op=operator, values=values):
            truths = [_truth_on_board(value) for value in values]
            if None not in truths:
                return any(truths) if isinstance(operator, ast.Or) else all(truths)
    return None
