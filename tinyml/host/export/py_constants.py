"""A model's numbers and objects as Python source.

A stage is usually written as its record, from which the exported module builds it. An 8-bit model
in machine code is written *ready made* instead, field by field, so that a board needs neither its
constructor nor a second copy of its weights.
"""

import sys
import textwrap
from array import array
from collections.abc import Callable, Collection, Iterable
from types import FunctionType

from tinyml.ops.integer import IntegerOps
from tinyml.models.kinds import module_of
from tinyml.models.stage import Stage

# The arrays of an 8-bit model's record that only machine code reads, so that bytes will do.
READ_BY_MACHINE_CODE = (
    *("weights", "knots", "vectors", "coefs", "index", "rows"),
    *("roots", "features", "thresholds", "links", "shares", "values"),
)


class Constants:
    """`imports` and `lines` gather the source. Each method returns an expression.

    as_bytes    whether arrays are written as their bytes, for a compiler, or as readable numbers
    is_ready    which objects are written ready made
    fields      the only fields that those need
    """

    def __init__(
        self, as_bytes: bool, is_ready: Callable[[object], bool], fields: Collection[str]
    ) -> None:
        self.as_bytes = as_bytes
        self.is_ready = is_ready
        self.fields = fields
        self.imports: set[str] = set()
        self.lines: list[str] = []
        self.ready_classes: set[type] = set()
        self._names: dict[int, str] = {}  # by id, so that what is shared stays shared
        self._named_values: list[object] = []  # which keeps their ids theirs
        self._raw: set[int] = set()

    def imported(self, module: str, name: str) -> str:
        """One of the package's names."""
        self.imports.add(f"from {module} import {name}")
        return name

    def of(self, value: object, role: str) -> str:
        """Any value that a model holds. `role` suggests a name for it."""
        if id(value) in self._names:
            return self._names[id(value)]
        if value is None or isinstance(value, (int, float, str, bytes)):
            return ascii(value)
        if isinstance(value, list):
            return f"[{self._each(value, role)}]"
        if isinstance(value, tuple):
            return f"({self._each(value, role)},)" if value else "()"
        if isinstance(value, array):
            return self._named(value, role, self._array(value))
        if isinstance(value, IntegerOps):
            return f'integer_ops("{value.part}")'  # the linker puts its choice in the call's place
        if isinstance(value, FunctionType):
            *package, file = value.__module__.split(".")
            if "ops" in package:
                return f'fastest("{file}").{value.__name__}'
            return self.imported(value.__module__, value.__name__)
        if self.is_ready(value):
            return self._ready_made(value, role)
        assert isinstance(value, Stage), value
        return self._from_record(value)

    def _each(self, values: Iterable[object], role: str) -> str:
        return ", ".join(self.of(value, role) for value in values)

    def _named(self, value: object, role: str, source: str) -> str:
        name = role = "the_" + role.lstrip("_")
        while name in self._names.values():
            name = f"{role}_{len(self._names)}" if name == role else name + "_"
        self._names[id(value)] = name
        self._named_values.append(value)
        self.lines.append(f"{name} = {source}")
        return name

    def _array(self, values: "array[float]") -> str:
        code = values.typecode
        if not self.as_bytes:
            numbers = textwrap.fill(", ".join(map(repr, values)) + ",", 96)
            items = f"(\n{textwrap.indent(numbers, '    ')}\n)" if values else "()"
            return f'{self.imported("tinyml.core.buffers", "packed")}("{code}", {items})'
        little = array(code, values)
        if sys.byteorder == "big":
            little.byteswap()
        data = little.tobytes()
        if id(values) in self._raw:
            return repr(data)
        content = repr(data) if any(data) else f"bytes({len(data)})"
        return f'{self.imported("array", "array")}("{code}", {content})'

    def _from_record(self, stage: Stage) -> str:
        record, module = stage.record(), module_of(stage.kind).from_record.__module__
        role = module.rpartition(".")[2]
        arrays = "".join(f"{self._array(array_of(it))}, " for it in record.arrays)
        self.imports.add(f"from {module} import from_record as {role}_from")
        self.imported("tinyml.models.stage", "Record")
        self.lines.append(f"record = Record({record.kind}, {list(record.sizes)}, [{arrays}])")
        if record.labels:
            self.lines.append(f"record.labels = {self.of(list(record.labels), role)}")
        name = self._named(stage, role, f"{role}_from(record)")
        self.lines.append(f"{name}.prepare()\n")
        return name

    def _ready_made(self, value: object, role: str) -> str:
        kind = type(value)
        self.ready_classes.update(kind.__mro__[:-1])
        if isinstance(value, Stage):
            unchanging = {id(it) for it in value.record().arrays}
            self._raw |= unchanging & {id(getattr(value, it, None)) for it in READ_BY_MACHINE_CODE}
        fields = [f"{k}={self.of(it, k)}" for k, it in vars(value).items() if k in self.fields]
        ready = self.imported("tinyml.host.linker.runtime", "ready_made")
        arguments = [self.imported(kind.__module__, kind.__name__), *fields]
        return self._named(value, role, f"{ready}({', '.join(arguments)})")


def array_of(values: object) -> "array[float]":
    """A record's array, which on CPython is always one."""
    assert isinstance(values, array)
    return values
