"""The end of a fit or a load: the estimator takes on its model, or says why there is none."""

from tinyml.core import MICROPYTHON

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data
    from tinyml.solvers import Job


def conclude(estimator: "Data", job: "Job") -> None:
    if job.diverged:
        estimator._fitted = estimator._live = None
        raise ValueError("training diverged: " + job.diverged)
    if not hasattr(job, "stages"):
        size = estimator.memory_needed(*job.shape)
        raise MemoryError("the fit needs %d bytes besides X, and room for its model" % size)
    estimator._support = getattr(job, "support", None)
    estimator._seen = job.seen
    adopt(estimator, job.stages)
    if hasattr(estimator, "_after_fit"):
        estimator._after_fit(job)
    estimator.converged_ = not (job.cause or job.stopped)
    if job.cause and not job.stopped:
        message = "%s did not converge: %s" % (type(estimator).__name__, job.cause)
        try:
            import warnings
        except ImportError:
            print("Warning:", message)
        else:
            warnings.warn(message, None if MICROPYTHON else RuntimeWarning, 3)


def adopt(estimator: "Data", stages: "Data") -> None:
    from tinyml.models import Predictor

    fitted = estimator._fitted = Predictor(stages)
    estimator._live = None
    estimator.n_features_in_ = fitted.n_features_in_
    if fitted._head:
        estimator.classes_ = fitted.classes_
    estimator._publish()


def resume(estimator: "Data", stages: "Data", counts: "Data", kept: "Data") -> None:
    """Take on the model and the working buffers that a file held."""
    step: Data
    from tinyml._estimators._params import check as step

    step = step(estimator)  # which also lets go of its code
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
