"""What a user's own step or estimator may inherit, and `clone`.

The modules in here are private: they are what tinyml's estimators share. docs/architecture.md
follows one fit through them.
"""

from tinyml.core.delay import delay_names
from tinyml.core.platform import IN_MONTY

__all__ = ("BaseEstimator", "ClassifierMixin", "RegressorMixin", "TransformerMixin", "clone")

TYPE_CHECKING = False
if TYPE_CHECKING or IN_MONTY:
    from tinyml.base._base_estimator import BaseEstimator
    from tinyml.base._clone import clone
    from tinyml.base._mixins import ClassifierMixin, RegressorMixin, TransformerMixin
else:
    delay_names(
        globals(),
        (),
        ClassifierMixin="_mixins",
        RegressorMixin="_mixins",
        TransformerMixin="_mixins",
    )
