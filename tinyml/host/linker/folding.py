"""Rewriting a module's source for a target: what is known there is put in, and dead code goes.

Afterwards a module refers to another only by an import at its top, or by `delayed` or
`import_module` of a literal name. Annotations go too, but for those that viper compiles.
"""

import ast
import textwrap
from collections.abc import Iterator

from tinyml.ops.twins import assembler_for
from tinyml.host.linker.target import Target, is_machine_code
from tinyml.host.linker.text import Edit, Text


def folded(source: str, module: str, target: Target, is_package: bool = False) -> Text:
    """A package's `__init__.py` is read as mypy reads it, for which it imports all its names."""
    facts = target.facts() | {"TYPE_CHECKING": is_package}
    text = Text(source)
    while edits := list(_Folder(text, module, target, facts).edits(text.tree)):
        text = Text(text.edited(edits))
    return text


class _Folder:
    """One pass. An edit may make way for another in the next."""

    def __init__(self, text: Text, module: str, target: Target, facts: dict[str, bool]) -> None:
        self.text = text
        self.target = target
        self.facts = facts
        self.is_machine_code = is_machine_code(module)
        self.assembler = assembler_for(module.rpartition(".")[2])

    def edits(self, node: ast.AST) -> Iterator[Edit]:
        if isinstance(node, ast.expr) and (simpler := self._expression(node)):
            yield Edit(self.text.span(node), simpler)
        elif isinstance(node, ast.stmt) and (edit := self._statement(node)):
            yield edit
        else:
            if isinstance(node, ast.FunctionDef) and not node.decorator_list:
                yield from self._annotations(node)
            for field in ("body", "orelse"):
                if isinstance(block := getattr(node, field, None), list):
                    yield from self._idle_statements(block)
            for child in ast.iter_child_nodes(node):
                yield from self.edits(child)

    def _expression(self, node: ast.expr) -> str | None:
        match node:
            case ast.Name(id=name, ctx=ast.Load()) | ast.Attribute(ast.Name("platform"), name):
                return str(self.facts[name]) if name in self.facts else None
            case ast.UnaryOp(ast.Not(), ast.Name("thumb")) if self.is_machine_code:
                return str(not self.target.has_thumb())
            case ast.UnaryOp(ast.Not(), operand) if _truth(operand) is not None:
                return str(not _truth(operand))
            case ast.IfExp(test, body, orelse) if _truth(test) is not None:
                return _operand(body if _truth(test) else orelse)
            case ast.BoolOp(operator, values):
                return _shortened(operator, values)
            case ast.Call(ast.Name("twin_of"), [ast.Constant(str(name))]):
                twin = self.target.twin_of(name)
                return _importing(twin) if twin else "None"
            case ast.Call(ast.Name("fastest"), [ast.Constant(str(name))]):
                return _importing(self.target.twin_of(name) or "tinyml.ops." + name)
            case ast.Call(ast.Name("integer_ops"), [] | [ast.Constant()] as given):
                twin = self.target.twin_of(ast.literal_eval(given[0]) if given else "integer")
                reference = _importing("tinyml.ops.integer") + ".IntegerOps()"
                return _importing(twin) if twin else reference
            case ast.Call(
                ast.Name("import_module"),
                [ast.BinOp(ast.Constant(str(prefix)), _, ast.Subscript(ast.Name(table), key))],
            ):
                return self._choice_of_kind(prefix, table, ast.unparse(key))
        return None

    def _choice_of_kind(self, prefix: str, table: str, key: str) -> str:
        """For `import_module(prefix + table[key])`, a test for each kind that the target has."""
        (names,) = [
            ast.literal_eval(node.value)
            for node in self.text.tree.body
            if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == table
        ]
        kinds = [kind for kind in names if self.target.kinds is None or kind in self.target.kinds]
        choices = [f"{_importing(prefix + names[kind])} if {key} == {kind} else " for kind in kinds]
        absent = _importing("tinyml.host.linker.runtime") + f'.absent("kind %d" % {key})'
        return f"({''.join(choices)}{absent})"

    def _statement(self, node: ast.stmt) -> Edit | None:
        span = self.text.span(node)
        match node:
            case ast.If(test) if _truth(test) is not None:
                return self._branch_taken(node)
            case ast.AnnAssign(value=None):
                return Edit(span, "pass")
            case ast.AnnAssign(ast.Name("thumb")) if self.is_machine_code:  # as `twin_of` sets it
                assembled = _importing(self.assembler) if self.target.has_thumb() else False
                return Edit(span, f"thumb = {assembled}")
            case ast.AnnAssign(target, annotation):
                equals = self.text.data.index(b"=", self.text.span(annotation)[1])
                return Edit((self.text.span(target)[1], equals), " ")
            case ast.For(body=[ast.Expr(ast.Call(ast.Name("import_module")))]):
                return Edit(span, "pass")  # it only settles the order of imports
            case ast.Expr(ast.Call(ast.Name("use_twin"), [ast.Constant(str(name))])):
                if self.target.twin_of(name):
                    raise NotImplementedError(f"use fastest({name!r}) for a twin in machine code")
                return Edit(span, "pass")
        return None

    def _branch_taken(self, node: ast.If) -> Edit:
        text, indent = self.text, " " * node.col_offset
        start, end = text.span(node)[0], text.lines(node)[1]
        taken = node.body if _truth(node.test) else node.orelse
        if not taken:
            is_elif = text.data.startswith(b"elif", start)
            return Edit((start - len(indent), end), "" if is_elif else indent + "pass\n")
        next_start = text.span(taken[0])[0]
        if text.data.startswith(b"elif", next_start):  # which takes over this one's keyword
            return Edit((text.data.index(b"if", start), next_start + len("el")), "")
        block = text.at(text.lines(taken[0], taken[-1]))
        if text.data.startswith(b"elif", start):
            return Edit((start, end), "else:\n" + block)
        return Edit((start - len(indent), end), textwrap.indent(textwrap.dedent(block), indent))

    def _annotations(self, node: ast.FunctionDef) -> Iterator[Edit]:
        given = node.args
        for each in (*given.args, *given.kwonlyargs, given.vararg, given.kwarg):
            if each and each.annotation:
                start, end = self.text.span(each)
                if self.text.data.startswith(b" = ", end):
                    yield Edit((start, end + len(" = ")), each.arg + "=")
                else:
                    yield Edit((start, end), each.arg)
        if node.returns:
            start, end = self.text.span(node.returns)
            arrow = self.text.data.rindex(b" ->", 0, start)
            yield Edit((arrow, self.text.data.index(b":", end)), "")

    def _idle_statements(self, block: list[ast.stmt]) -> Iterator[Edit]:
        """Those after a return, and each `pass` that its block can do without."""
        has_work = any(not isinstance(node, ast.Pass) for node in block)
        for at, node in enumerate(block):
            if isinstance(node, ast.Pass) and (has_work or at):
                yield Edit(self.text.lines(node), "")
            elif isinstance(node, (ast.Return, ast.Raise)) and node is not block[-1]:
                yield Edit((self.text.lines(node)[1], self.text.lines(block[-1])[1]), "")
                return


def _truth(test: ast.expr) -> bool | None:
    """None if it is not known. A test is taken to have no side effect."""
    match test:
        case ast.Constant(value):
            return bool(value)
        case ast.BoolOp(operator, values):
            decisive = isinstance(operator, ast.Or)
            return decisive if decisive in map(_truth, values) else None
    return None


def _shortened(operator: ast.boolop, values: list[ast.expr]) -> str | None:
    """An `and` or `or` without the constants that it passes over, and whatever it never reaches."""
    kept = []
    for value in values:
        is_constant = isinstance(value, ast.Constant)
        decides = is_constant and _truth(value) == isinstance(operator, ast.Or)
        if decides or not is_constant or value is values[-1]:
            kept.append(value)
        if decides:
            break
    if len(kept) == len(values):
        return None
    return _operand(kept[0]) if len(kept) == 1 else ast.unparse(ast.BoolOp(operator, kept))


def _operand(node: ast.expr) -> str:
    binds_loosely = isinstance(node, (ast.BoolOp, ast.IfExp, ast.Lambda))
    return f"({ast.unparse(node)})" if binds_loosely else ast.unparse(node)


def _importing(module: str) -> str:
    return f'import_module("{module}")'
