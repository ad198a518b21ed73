"""Finding the viper that some released compiler gets wrong, as ops/viper/__init__.py lists it.

The matrix runs what mpy-cross makes. A board that compiles the source itself has the same bugs,
but one more register for variables, and only this scan answers for that on every release.
"""

import ast

POINTERS = ("ptr", "ptr8", "ptr16", "ptr32")
N_REGISTERS = 3


def risky_constructs(source):
    """A (line, advice) for each one in a module's viper functions."""
    functions = [
        node
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.FunctionDef)
        and "micropython.viper" in map(ast.unparse, node.decorator_list)
    ]
    return sorted(found for function in functions for found in risks_in(function))


def risks_in(function):
    types = variables_of(function)
    in_registers = list(types)[:N_REGISTERS]
    for node in ast.walk(function):
        if not isinstance(node, ast.Subscript) or type_of(node.value, types) not in POINTERS:
            continue
        index, text = without_casts(node.slice), ast.unparse(node)
        in_bytes = type_of(node.value, types) == "ptr8"
        if isinstance(index, ast.Name) and index.id in in_registers and not in_bytes:
            yield node.lineno, f"{text} changes {index.id} in 1.26 and 1.27: write [0 + {index.id}]"
        if isinstance(node.ctx, ast.Store) and is_constant(index, types) and text[-3:] != "[0]":
            yield node.lineno, f"{text} stores another value on Xtensa in 1.25: move the pointer"


def variables_of(function):
    """Each variable's type, in the order in which the compiler numbers them."""
    types = {arg.arg: ast.unparse(arg.annotation or arg) for arg in function.args.args}
    assignments = [node for node in ast.walk(function) if isinstance(node, ast.Assign)]
    values = {target: node.value for node in assignments for target in node.targets}
    names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
    for name in sorted(names, key=lambda node: (node.lineno, node.col_offset)):
        if isinstance(name.ctx, ast.Store):  # a variable keeps its first type
            types.setdefault(name.id, type_of(values.get(name), types))
    return types


def type_of(node, types):
    """Enough of an expression's type to tell a pointer."""
    if isinstance(node, ast.Call):
        return ast.unparse(node.func)
    if isinstance(node, ast.IfExp):
        return type_of(node.body, types)
    return types.get(node.id) if isinstance(node, ast.Name) else None


def without_casts(node):
    """A cast makes no code, so it leaves a variable in its register."""
    while isinstance(node, ast.Call) and ast.unparse(node.func) in ("int", "uint"):
        node = node.args[0]
    return node


def is_constant(node, types):
    """Whether it has no variable. Any other name may be a `const`."""
    return not any(isinstance(part, ast.Name) and part.id in types for part in ast.walk(node))
