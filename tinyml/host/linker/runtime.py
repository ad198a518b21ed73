"""What linked code needs in place of the import system."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn


class Namespace:
    """Stands for a module that is passed around as an object."""

    def __init__(self, members: "dict[str, object]") -> None:
        for name in members:
            setattr(self, name, members[name])


def ready_made(kind: "type[object]", **fields: object) -> object:
    """An instance with these fields, for which no constructor runs."""
    instance = object.__new__(kind)
    for name in fields:
        setattr(instance, name, fields[name])
    return instance


def absent(what: str) -> "NoReturn":
    """Stands for code that was left out."""
    raise ImportError(
        "the board's code does not match this model or program (it lacks %s): run `tinyml deploy` "
        "or `tinyml bundle` for it, with --learn if the model learns or saves" % what
    )
