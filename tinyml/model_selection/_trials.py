"""A trial fits an estimator on one fold's training rows, and scores it on the others."""

from math import isnan

from tinyml.core.params import LARGEST, check_flag, check_that, is_number
from tinyml.model_selection._clock import now, seconds_since
from tinyml.model_selection._scorers import scorers_for, scores_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Callback
    from tinyml.base.estimator import Estimator
    from tinyml.model_selection._folds import Folds, Split
    from tinyml.model_selection._scorers import Scorings

NAN = float("nan")


class Trial:
    """`figures` has "fit_time", "score_time", and for each scorer "test_NAME" and "train_NAME".

    If the fit diverged, `failure` says so and `fitted` is None.
    """

    def __init__(self) -> None:
        self.figures = {"fit_time": 0.0, "score_time": 0.0}
        self.fitted: Estimator | None = None
        self.failure = ""


class Judge:
    """Runs trials, as the arguments that searches and `cross_validate` share say."""

    def __init__(
        self, scoring: "Scorings", return_train_score: bool, error_score: "float | str"
    ) -> None:
        check_flag("return_train_score", return_train_score)
        is_nan = isinstance(error_score, float) and isnan(error_score)
        holds = is_nan or is_number(error_score, -LARGEST, LARGEST)
        check_that(holds, "error_score", error_score, "a number", "raise")
        self.scorers = scorers_for(scoring)
        self.sides = ("test", "train") if return_train_score else ("test",)
        self.error_score = error_score

    def trial(
        self, estimator: "Estimator", folds: "Folds", split: "Split", progress: "Callback | None"
    ) -> Trial:
        train, test = split
        trial, start = Trial(), now()
        try:
            trial.fitted = folds.fitted(estimator, train, progress)
        except ValueError as error:
            if "diverged" not in str(error) or self.error_score == "raise":
                raise
            trial.failure = str(error)
        trial.figures["fit_time"], start = seconds_since(start), now()
        for side in self.sides:
            if trial.failure:
                scores = {name: float(self.error_score) for name in self.scorers}
            else:
                X, y = folds.part(test if side == "test" else train, train)
                scores = scores_of(trial.fitted, X, y, self.scorers)
            if side == "test":
                trial.figures["score_time"] = seconds_since(start)
            for name in scores:
                trial.figures[side + "_" + name] = scores[name]
        return trial
