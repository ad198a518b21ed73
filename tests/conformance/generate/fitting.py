"""What the cases of the two batch profiles share."""

import numpy as np
from sklearn.base import is_classifier

from tests.conformance.generate import ANY, HAND, SKLEARN, eighths, error, pairs, within

QUERIES = eighths(0, 4, 2)


def sent(params):
    """A request's parameters. A dict, such as `class_weight`, is a list of pairs too."""
    return pairs({k: [*v.items()] if isinstance(v, dict) else v for k, v in params.items()})


def answers(outputs, bound, classes=None):
    """The reply to `fit`. A label is left open if `bound` lets another class win."""
    outputs = np.reshape(outputs, (len(outputs), -1))
    if classes is None:
        predictions = outputs[:, 0] if outputs.shape[1] == 1 else outputs
        return [within(predictions, bound), within(outputs, bound)]
    scores = np.c_[np.zeros(len(outputs)), outputs] if outputs.shape[1] == 1 else outputs
    second, first = np.sort(scores)[:, -2:].T
    labels = [classes[c] for c in scores.argmax(axis=1)]
    is_clear = first - second > 2 * bound
    return [[own if clear else ANY for own, clear in zip(labels, is_clear)], within(outputs, bound)]


def outputs_of(model, rows):
    """A scikit-learn model's, as tinyml defines them."""
    for method in ("decision_function", "predict_proba", "predict"):
        if hasattr(model, method):
            return getattr(model, method)(rows)


class Fits:
    """Adds the cases of one rule."""

    def __init__(self, suite, rule):
        self.suite, self.rule = suite, rule

    def add(self, op, name, catches, args, expected, source=HAND):
        self.suite.add(op, name, self.rule, catches, source, args, expected)

    def fit(self, name, catches, learner, params, X, y, rows, expected, source=HAND):
        self.add("fit", name, catches, [learner, sent(params), X, y, rows], expected, source)

    def like(self, make, name, catches, params, X, y, rows=QUERIES, bound=2e-3, **exact):
        """A fit that scikit-learn's class of the same name judges. Only that gets `exact`."""
        model = make(**(params | exact)).fit(X, y)
        classes = model.classes_.tolist() if is_classifier(model) else None
        expected = answers(outputs_of(model, rows), bound, classes)
        self.fit(name, catches, make.__name__, params, X, y, rows, expected, SKLEARN)

    def scale(self, name, catches, transform, params, X, rows, expected, source=HAND):
        self.add("scale", name, catches, [transform, sent(params), X, rows], expected, source)

    def file(self, op, name, catches, learner, params, X, y, source=HAND, **facts):
        """The reply is a model file, of which the judge checks these facts."""
        self.add(op, name, catches, [learner, sent(params), X, y], {"model": facts}, source)

    def head(self, learner, params, y, kind, link):
        """The file of a fit on two rows has this kind of model, and this link or no head."""
        facts = {"kind": kind, "link": link}
        if link:
            facts["temperature"] = within(1, 0)
        args = "another kind of model, or another link", learner, params, column(0, 1), y
        self.file("saved", f"head-{learner}", *args, **facts)

    def refused(self, name, catches, learner, params, X, y):
        self.fit(name, catches, learner, params, X, y, [[0]], error("input"))


def column(*values):
    """Rows of one feature."""
    return [[value] for value in values]
