"""Ridge regression."""

from tinyml.linear_model._least_squares import LeastSquaresRegressor, check_ridge


class Ridge(LeastSquaresRegressor):
    """Least squares that prefers small weights, for one target or several:

        minimise  sum_i (y_i - w.x_i - b)^2 + alpha |w|^2

    alpha                 the strength of the penalty
    fit_intercept         whether there is a bias b
    solver, max_iter, tol
                          accepted and ignored: one exact solver stands for them all
    copy_X, random_state  accepted and ignored: X is never changed, and nothing is random
    positive              only False
    """

    _PARAMS = (
        "alpha",
        "fit_intercept",
        "copy_X",
        "solver",
        "random_state",
        "max_iter",
        "tol",
        "positive",
    )

    def __init__(
        self,
        alpha: float = 1.0,
        *,
        fit_intercept: bool = True,
        copy_X: bool = True,
        solver: str = "auto",
        random_state: "int | None" = None,
        max_iter: "int | None" = None,
        tol: float = 1e-4,
        positive: bool = False,
    ) -> None:
        self.alpha = alpha
        self.fit_intercept = fit_intercept
        self.copy_X = copy_X
        self.solver = solver
        self.random_state = random_state
        self.max_iter = max_iter
        self.tol = tol
        self.positive = positive

    def _check_params(self) -> None:
        LeastSquaresRegressor._check_params(self)
        check_ridge(self.alpha, self.solver, self.max_iter, self.random_state)

    def _penalty(self) -> float:
        return self.alpha
