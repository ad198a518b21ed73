"""A search that tries combinations drawn at random."""

from tinyml.core.checks import plain
from tinyml.core.generator import SPAN
from tinyml.core.params import check_integer
from tinyml.model_selection._candidates import Combinations, choices, each_grid
from tinyml.model_selection._rows import seeded
from tinyml.model_selection._search import BaseSearchCV
from tinyml.model_selection._trials import NAN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.generator import Generator
    from tinyml.base.estimator import Estimator
    from tinyml.model_selection._candidates import Grid, Params
    from tinyml.model_selection._folds import CV
    from tinyml.model_selection._search import Refit
    from tinyml.model_selection._trials import Scorings

ARGUMENT = "param_distributions"


class RandomizedSearchCV(BaseSearchCV):
    """Tries some combinations of parameters at random, and scores each by cross-validation.

    estimator            the estimator or pipeline to try them on
    param_distributions  a dict from each parameter's name to a list of values, or to an object
                         whose `rvs(random_state=seed)` draws one; or a list of such dicts
    n_iter               how many to try. If there are only lists, none is tried twice.
    random_state         the seed for the draws
    scoring, refit, cv, error_score, return_train_score
                         as in GridSearchCV
    n_jobs, verbose, pre_dispatch
                         accepted and ignored
    """

    _PARAMS = BaseSearchCV._PARAMS + ("param_distributions", "n_iter", "random_state")

    def __init__(
        self,
        estimator: "Estimator",
        param_distributions: "Grid | Sequence[Grid]",
        *,
        n_iter: int = 10,
        scoring: "Scorings" = None,
        refit: "Refit" = True,
        cv: "CV" = None,
        n_jobs: "int | None" = None,
        verbose: int = 0,
        pre_dispatch: "int | str" = "2*n_jobs",
        random_state: "int | None" = None,
        error_score: "float | str" = NAN,
        return_train_score: bool = False,
    ) -> None:
        self.estimator = estimator
        self.param_distributions = param_distributions
        self.n_iter = n_iter
        self.scoring = scoring
        self.refit = refit
        self.cv = cv
        self.n_jobs = n_jobs
        self.verbose = verbose
        self.pre_dispatch = pre_dispatch
        self.random_state = random_state
        self.error_score = error_score
        self.return_train_score = return_train_score
        self._publish()

    def _combinations(self) -> "list[Params]":
        check_integer("n_iter", self.n_iter, 1)
        grids, generator = each_grid(self.param_distributions, ARGUMENT), seeded(self.random_state)
        if any(hasattr(values, "rvs") for grid in grids for values in grid.values()):
            return [_drawn(grids, generator) for _ in range(self.n_iter)]
        combinations = Combinations(grids, ARGUMENT)
        if combinations.count <= self.n_iter:
            return combinations.every()
        numbers = _distinct_below(combinations.count, self.n_iter, generator)
        return [combinations.numbered(number) for number in numbers]


def _drawn(grids: "list[Params]", generator: "Generator") -> "Params":
    """A value for each name of one of the grids."""
    grid, params = grids[generator.below(len(grids))], {}
    for name in sorted(grid):
        source = grid[name]
        if hasattr(source, "rvs"):
            params[name] = plain(source.rvs(random_state=generator.below(SPAN * SPAN)))
            continue
        values = choices(grid, name, ARGUMENT)
        if not values:
            raise ValueError("%s[%r] has nothing to try" % (ARGUMENT, name))
        params[name] = values[generator.below(len(values))]
    return params


def _distinct_below(limit: int, count: int, generator: "Generator") -> "list[int]":
    """`count` different numbers. The limit may be past what one draw reaches."""
    numbers: list[int] = []
    seen = set()
    while len(numbers) < count:
        number, span = 0, 1
        while span < limit * SPAN:  # a digit to spare, so that the remainders are all but even
            number, span = number * SPAN + generator.draw(), span * SPAN
        number %= limit
        if number not in seen:
            seen.add(number)
            numbers.append(number)
    return numbers
