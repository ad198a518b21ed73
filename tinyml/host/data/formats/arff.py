"""Weka's ARFF: a list of attributes, and then rows of values between commas."""

import io
import re

from tinyml.host.data.limits import check_size
from tinyml.host.data.table import TextTable

QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
START = re.compile(r"(?:[ \t]*(?:%.*)?\n)*[ \t]*@relation\s", re.IGNORECASE)
ATTRIBUTE = re.compile(rf"@attribute\s+({QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
VALUE = re.compile(rf"(?:^|[,\t]) *({QUOTED}|[^,\t%]*) *(?:%.*)?")


def is_arff(text: str) -> bool:
    """Whether the first line that is no remark declares a relation."""
    return START.match(text) is not None


def parse_arff(source: str, text: str) -> TextTable:
    """An attribute that lists its values is categorical, even if those are numbers."""
    table = TextTable(source, [])
    in_data = False
    for number, line in enumerate(map(str.strip, io.StringIO(text)), 1):
        where = f"{source}, line {number}"
        if not line or line.startswith("%"):
            continue
        if in_data:
            table.add_row(_values(line, len(table.names), where), number)
            check_size(source, len(table.rows), len(table.names))
        elif attribute := ATTRIBUTE.fullmatch(line):
            name, kind = attribute.groups()
            if kind.lower().startswith("relational"):
                raise ValueError(f"{where}: ARFF's relational attributes are not read")
            if kind.startswith("{"):
                table.nominal.add(len(table.names))
            table.names.append(_unquoted(name))
        else:
            in_data = line.lower().startswith("@data")
    if not (in_data and table.names):
        raise ValueError(f"{source} is ARFF, but lacks its @attribute or @data lines")
    return table


def _values(line: str, width: int, where: str) -> list[str]:
    if line.startswith("{"):
        raise ValueError(f"{where}: sparse ARFF is not read; save it as CSV or for LIBSVM")
    values = [_unquoted(value.strip()) for value in VALUE.findall(line)]
    if len(values) < width or any(values[width:]):
        raise ValueError(f"{where}: {len(values)} values for {width} ARFF attributes")
    return values[:width]


def _unquoted(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if re.fullmatch(QUOTED, text) else text
