"""The end of a fit: the estimator takes on its model, or says why there is none."""

from tinyml.core import INTERPRETER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data
    from tinyml.solvers import Job


def conclude(estimator: "Data", job: "Job") -> None:
    if job.diverged:
        estimator._fitted = None
        raise ValueError("training diverged: " + job.diverged)
    if not hasattr(job, "stages"):
        size = estimator.memory_needed(*job.shape)
        raise MemoryError("the fit needs %d bytes besides X, and room for its model" % size)
    estimator._support = getattr(job, "support", None)
    adopt(estimator, job.stages)
    estimator.converged_ = not (job.cause or job.stopped)
    if job.cause and not job.stopped:
        message = "%s did not converge: %s" % (type(estimator).__name__, job.cause)
        try:
            import warnings
        except ImportError:
            print("Warning:", message)
        else:
            warnings.warn(message, RuntimeWarning, 3)


def adopt(estimator: "Data", stages: "Data") -> None:
    from tinyml.models import Predictor

    fitted = estimator._fitted = Predictor(stages)
    estimator.n_features_in_ = fitted.n_features_in_
    if fitted._head:
        estimator.classes_ = fitted.classes_
    publish(estimator)


def publish(estimator: "Data") -> None:
    if INTERPRETER == "monty":  # which never calls __getattr__
        for name in estimator._DERIVED.split():
            try:
                setattr(estimator, name, estimator._derive(name))
            except AttributeError:
                setattr(estimator, name, None)
