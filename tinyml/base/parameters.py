"""An object whose constructor only stores its arguments, as in scikit-learn."""

from tinyml.core.progress import commit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from typing_extensions import Self


class Parameters:
    _PARAMS: "tuple[str, ...]" = ()  # the constructor's, since a board cannot read a signature
    _N_REQUIRED = 0  # how many of the first have no default
    _checked = False  # whether learning online has checked them since they were last set

    def get_params(self, deep: bool = True) -> "dict[str, Any]":
        """The constructor's arguments by name. `deep` adds those of a pipeline's steps."""
        return {name: getattr(self, name) for name in self._PARAMS}

    def set_params(self, **params: object) -> "Self":
        """Change some of the constructor's arguments. They are checked when they are next used.

        Most take effect at the next `fit`. What neighbours and lookup tables read as they predict
        changes at once. So do a trigger's `level` and `pause`, and any parameter of a
        `WindowFeatures` without kernels.

        `capacity`, `max_classes`, `replay_size` and a network's `solver` change when the model next
        learns, or is saved to resume. Both raise ValueError, until the next `fit`, after a change
        that does not suit the model: `hidden_layer_sizes`, `activation`, `budget`, a kernel, or a
        `capacity` below the rows stored.
        """
        for name in params:
            if name not in self._PARAMS:
                raise ValueError(
                    "%s has no parameter %r; it has %s"
                    % (type(self).__name__, name, ", ".join(sorted(self._PARAMS)))
                )
        self._checked = False

        def change() -> None:
            for name in params:
                setattr(self, name, params[name])

        commit(change, 0)
        return self

    def _apply_params(self) -> None:
        """Bring what it has learned into line with the parameters, or raise ValueError."""

    def __repr__(self) -> str:
        try:
            plain = type(self)(*[None] * self._N_REQUIRED)
        except TypeError:  # a user's subclass may require more
            plain = None
        shown = []
        for name in sorted(self._PARAMS):
            value = repr(getattr(self, name))
            if plain is None or value != repr(getattr(plain, name)):
                shown.append(name + "=" + value)
        return "%s(%s)" % (type(self).__name__, ", ".join(shown))
