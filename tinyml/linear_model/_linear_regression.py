"""Ordinary least squares."""

from tinyml.linear_model._least_squares import LeastSquaresRegressor


class LinearRegression(LeastSquaresRegressor):
    """The line or plane that fits best, for one target or several:

        minimise  sum_i (y_i - w.x_i - b)^2

    fit_intercept   whether there is a bias b
    copy_X, n_jobs  accepted and ignored: X is never changed
    tol             accepted and ignored: the solver is exact
    positive        only False

    If columns depend on each other, or outnumber the rows, it gives the shortest w that fits best.
    """

    _PARAMS = ("fit_intercept", "copy_X", "n_jobs", "tol", "positive")

    def __init__(
        self,
        *,
        fit_intercept: bool = True,
        copy_X: bool = True,
        n_jobs: "int | None" = None,
        tol: float = 1e-6,
        positive: bool = False,
    ) -> None:
        self.fit_intercept = fit_intercept
        self.copy_X = copy_X
        self.n_jobs = n_jobs
        self.tol = tol
        self.positive = positive
