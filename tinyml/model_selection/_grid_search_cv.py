"""A search that tries every combination."""

from tinyml.model_selection._candidates import Combinations, each_grid
from tinyml.model_selection._search import BaseSearchCV
from tinyml.model_selection._trials import NAN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.base.estimator import Estimator
    from tinyml.model_selection._candidates import Grid, Params
    from tinyml.model_selection._folds import CV
    from tinyml.model_selection._search import Refit
    from tinyml.model_selection._trials import Scorings


class GridSearchCV(BaseSearchCV):
    """Tries each combination of some parameters, and scores it by cross-validation.

    estimator           the estimator or pipeline to try them on
    param_grid          a dict from each parameter's name to its values, or a list of such dicts
    scoring             a score's name, a function of (estimator, X, y), or None for the
                        estimator's own; or several, as in `cross_validate`
    refit               whether to fit the best on all rows, as `best_estimator_`; or the name of
                        the score that decides; or a function from `cv_results_` to the best's index
    cv                  a number of folds, a splitter, a list of (train, test) rows, or None for 5
    error_score         the score of a fit that diverges, or "raise"
    return_train_score  whether `cv_results_` also has the scores on the training rows
    n_jobs, verbose, pre_dispatch
                        accepted and ignored

    Ties go to the first. Once fitted, it predicts and is saved as `best_estimator_`.

    Unlike scikit-learn's, its `cv_results_` has None for a parameter that a candidate lacks. Times
    are NaN where there is no clock.
    """

    _PARAMS = BaseSearchCV._PARAMS + ("param_grid",)

    def __init__(
        self,
        estimator: "Estimator",
        param_grid: "Grid | Sequence[Grid]",
        *,
        scoring: "Scorings" = None,
        refit: "Refit" = True,
        cv: "CV" = None,
        n_jobs: "int | None" = None,
        verbose: int = 0,
        pre_dispatch: "int | str" = "2*n_jobs",
        error_score: "float | str" = NAN,
        return_train_score: bool = False,
    ) -> None:
        self.estimator = estimator
        self.param_grid = param_grid
        self.scoring = scoring
        self.refit = refit
        self.cv = cv
        self.n_jobs = n_jobs
        self.verbose = verbose
        self.pre_dispatch = pre_dispatch
        self.error_score = error_score
        self.return_train_score = return_train_score
        self._publish()

    def _combinations(self) -> "list[Params]":
        return Combinations(each_grid(self.param_grid, "param_grid"), "param_grid").every()
