"""Run a script with tinyml computing in single precision, as rp2, esp32 and stm32 boards do.

    python tests/runtimes/single.py SCRIPT [ARGUMENT...]

An import hook rewrites tinyml's source so that every float constant, arithmetic result and
function result is rounded to 32 bits, and `sum` rounds after each term.
"""

import ast
import builtins
import importlib.machinery
import math
import runpy
import sys
from array import array

_cell = array("f", [0.0])
_exp = math.exp


def to_single(value):
    if type(value) is float:
        _cell[0] = value
        return _cell[0]
    return value


def single_sum(values, total=0):
    for value in values:
        total = to_single(total + value)
    return total


def single_exp(x):
    if to_single(_exp(min(x, 100.0))) == math.inf:
        raise ValueError("math domain error")
    return _exp(x)


class Rounding(ast.NodeTransformer):
    def visit_Constant(self, node):
        return ast.Constant(to_single(node.value))

    def visit_Name(self, node):
        return ast.Name("_single_sum", node.ctx) if node.id == "sum" else node

    def visit_BinOp(self, node):
        return ast.Call(ast.Name("_to_single", ast.Load()), [self.generic_visit(node)], [])

    visit_Call = visit_BinOp

    def visit_AugAssign(self, node):
        assert not any(isinstance(part, ast.Call) for part in ast.walk(node.target)), (
            "the rewrite would make this call twice"
        )
        old = ast.parse(ast.unparse(node.target), mode="eval").body
        if isinstance(node.value, (ast.List, ast.ListComp)):
            return self.generic_visit(node)
        return ast.Assign([node.target], self.visit(ast.BinOp(old, node.op, node.value)))


def install():
    loader = importlib.machinery.SourceFileLoader
    plain = loader.get_code

    def get_code(self, name):
        if name.split(".")[0] != "tinyml":
            return plain(self, name)
        tree = Rounding().visit(ast.parse(self.get_source(name)))
        return compile(ast.fix_missing_locations(tree), self.path, "exec")

    loader.get_code = get_code
    builtins._to_single, builtins._single_sum, math.exp = to_single, single_sum, single_exp


if __name__ == "__main__":
    install()
    sys.argv = sys.argv[1:]
    runpy.run_path(sys.argv[0], run_name="__main__")
