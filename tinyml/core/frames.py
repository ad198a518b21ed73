"""The column names of data frames, which keep a model from reading one column as another."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

MAX_SHOWN = 8


def names_of(X: object) -> "list[str]":
    """Those of a data frame's columns, or of the cells in one of its rows, if all are strings."""
    names = getattr(X, "columns", None)
    if names is None and hasattr(X, "iloc"):
        names = getattr(X, "index", None)
    listed = [] if names is None else list(names)
    return listed if all(isinstance(name, str) for name in listed) else []


def check_names(expected: "Sequence[str]", X: object) -> None:
    """Refuse a frame or a row with other names. One of another width is refused for that."""
    given = names_of(X)
    if len(given) != len(expected) or given == list(expected):
        return
    if sorted(given) == sorted(expected):
        fault = "in another order"
    else:
        fault = "lacking " + _shown([name for name in expected if name not in given])
    raise ValueError(
        "the columns are not those of the fit, but %s. It had %s" % (fault, _shown(expected))
    )


def _shown(names: "Sequence[str]") -> str:
    return ", ".join(map(repr, names[:MAX_SHOWN])) + (", ..." if len(names) > MAX_SHOWN else "")
