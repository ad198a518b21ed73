"""Parameters for a user's own class."""

from tinyml.core.platform import IN_MONTY, ON_BOARD
from tinyml.base._clone import is_estimator, unfitted
from tinyml.base.nesting import has_param, params_of, set_on

if not (IN_MONTY or ON_BOARD):
    import inspect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing_extensions import Self


class BaseEstimator:
    """For a class whose constructor stores each of its arguments under the same name.

    Only CPython can read a constructor's signature. Elsewhere, an instance remembers the arguments
    that it was made with, and `clone` passes them again.

    In Monty, `get_params` lists only the parameters that were given or set by name. A clone misses
    any other that was assigned directly.
    """

    _arguments: "tuple[object, ...]"  # those that were given by position
    _keywords: "list[str]"  # the names of the others, and of those that `set_params` has changed
    _n_given: int  # how many of those names the constructor got

    def __new__(cls, *arguments: object, **keywords: object) -> "Self":
        new = object.__new__(cls)
        if IN_MONTY or ON_BOARD:
            new._arguments, new._keywords, new._n_given = arguments, list(keywords), len(keywords)
        return new

    def get_params(self, deep: bool = True) -> "dict[str, object]":
        """The constructor's arguments by name; and if `deep`, theirs as `name__parameter`.

        In Monty it has only those that were given or set by name.
        """
        found = {name: getattr(self, name) for name in self._parameter_names()}
        for name, value in list(found.items()) if deep else ():
            for key, inner in params_of(value).items() if is_estimator(value) else ():
                found[name + "__" + key] = inner
        return found

    def set_params(self, **params: object) -> "Self":
        """Change some of the constructor's arguments."""
        for key in params:
            name = key.split("__", 1)[0]
            if not (hasattr(self, name) if IN_MONTY else name in self._parameter_names()):
                raise ValueError("%s has no parameter %r" % (type(self).__name__, name))
        for key in sorted(params):  # so that an estimator comes before its own parameters
            name, *inner = key.split("__", 1)
            if not inner:
                setattr(self, name, params[key])
            elif has_param(getattr(self, name), inner[0]):
                set_on(getattr(self, name), {inner[0]: params[key]})
            else:
                raise ValueError("%s has no parameter %r" % (type(self).__name__, key))
            if (IN_MONTY or ON_BOARD) and name not in self._keywords:
                self._keywords.append(name)
        return self

    def _parameter_names(self) -> "list[str]":
        if IN_MONTY:
            return [name for name in self._keywords if hasattr(self, name)]
        if ON_BOARD:  # what a new instance has is what the constructor stores
            return [name for name in self._remade().__dict__ if "_" not in (name[0], name[-1])]
        _, *parameters = inspect.signature(type(self).__init__).parameters.values()
        return [
            own.name for own in parameters if own.kind not in (own.VAR_POSITIONAL, own.VAR_KEYWORD)
        ]

    def _remade(self) -> "Self":
        """A new instance, from the same call of the constructor."""
        keywords = {name: unfitted(getattr(self, name)) for name in self._keywords[: self._n_given]}
        return type(self)(*map(unfitted, self._arguments), **keywords)

    def _unfitted(self) -> "Self":
        params = {name: unfitted(value) for name, value in self.get_params(False).items()}
        return self._remade().set_params(**params) if IN_MONTY or ON_BOARD else type(self)(**params)

    def __repr__(self) -> str:
        shown = ["%s=%r" % (name, getattr(self, name)) for name in sorted(self._parameter_names())]
        return "%s(%s)" % (type(self).__name__, ", ".join(shown))
