"""`partial_fit`: check a whole batch, start learning if need be, and only then learn it."""

from tinyml._estimators._inputs import examples
from tinyml._estimators._params import check
from tinyml.core.labels import checked_label, column, in_order

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data


def partial_fit(learner: "Data", X: "Data", y: "Data", classes: "Data") -> None:
    check(learner)
    X, n, d = examples(learner, X)
    fitted, new = learner._fitted, []
    if fitted and (fitted.n_features_in_ or 1) != d:
        raise ValueError("row 0 has %d columns, expected %d" % (d, fitted.n_features_in_))
    if learner._ROLE == "regressor":
        from tinyml._estimators._inputs import target_matrix

        y = target_matrix(y, n)
        k = y.n_features
        if fitted and k != fitted._model.sizes[1]:
            raise ValueError("y has %d columns, expected %d" % (k, fitted._model.sizes[1]))
    else:
        y = [checked_label(label, i) for i, label in enumerate(column(y, n))]
        known = fitted.classes_ if fitted else []
        named = [] if classes is None else [checked_label(label) for label in classes]
        every = in_order(set(y + named + known))
        new = [label for label in every if label not in known]
        k = len(known or new)
        if new and len(every) > learner.max_classes and not learner._live:
            raise ValueError(
                "no room for the class %r: max_classes is %d" % (new[-1], learner.max_classes)
            )
    if hasattr(learner, "_check_room"):
        learner._check_room(X, n)
    if not learner._live:
        try:
            if not fitted:
                learner.classes_, learner._seen, new = new, 0, []
            learner._begin(None if fitted else X, k)
        except MemoryError:
            size = learner.memory_needed(n, d, k, True)
            raise MemoryError("learning needs %d bytes" % size)
    learner._checked = True
    if learner._ROLE == "regressor":
        learner._learn_rows(X, map(y._row, range(n)))
    else:
        if new:
            learner._welcome(new)
        learner._learn_rows(X, [learner.classes_.index(label) for label in y])
