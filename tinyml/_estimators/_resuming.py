"""Giving a new estimator the model and the working buffers that a file held."""

from tinyml._estimators._outcome import adopt
from tinyml._estimators._params import check

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data


def resume(estimator: "Data", stages: "Data", counts: "Data", kept: "Data") -> None:
    check(estimator)
    stages[0].own = True  # no user's Matrix shares its arrays
    adopt(estimator, stages)
    estimator._seen, estimator._adapts = counts
    if kept:
        estimator._begin(None, len(stages[1].classes) if stages[1:] else stages[0].sizes[1])
        buffers = estimator._kept()
        if [(t, len(values)) for t, values in kept] != [(t, len(values)) for t, values in buffers]:
            raise ValueError("invalid model: the state does not match the parameters")
        for (_, values), (_, buffer) in zip(kept, buffers):
            for k, value in enumerate(values):
                if value - value != 0:
                    raise ValueError("invalid model: bad number")
                buffer[k] = value
