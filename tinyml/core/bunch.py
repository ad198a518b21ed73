"""A dict whose keys are also attributes, as scikit-learn returns for several named results."""

from tinyml.core.platform import IN_MONTY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from tinyml.core.hints import Label


class _Fields:
    """All that Monty lets a class have of a dict, which it cannot subclass."""

    def __init__(self, fields: "dict[str, object]") -> None:
        self._fields = fields
        for name in fields:  # Monty never calls `__getattr__`
            setattr(self, name, fields[name])

    def __getitem__(self, name: str) -> object:
        return self._fields[name]

    def __contains__(self, name: str) -> bool:
        return name in self._fields

    def __iter__(self) -> "Iterator[str]":
        return iter(self._fields)

    def __repr__(self) -> str:
        return repr(self._fields)

    def get(self, name: str, default: object = None) -> object:
        return self._fields.get(name, default)

    def keys(self) -> object:
        return self._fields.keys()

    def values(self) -> object:
        return self._fields.values()

    def items(self) -> object:
        return self._fields.items()


if TYPE_CHECKING:
    _Dict = dict[str, Label]
else:
    _Dict = _Fields if IN_MONTY else dict


class Bunch(_Dict):
    """`bunch.name` is `bunch["name"]`."""

    def __getattr__(self, name: str) -> "Label":
        if name not in self:
            raise AttributeError("there is no %r, only %s" % (name, ", ".join(self.keys())))
        return self[name]
