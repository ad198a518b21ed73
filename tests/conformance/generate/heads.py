"""H1 to H4 for every rule, link and number of classes, behind a model that passes its row on."""

import itertools

import numpy as np
from scipy.special import log_expit, softmax

from tests.conformance.generate import HAND, SPEC, eighths, error, integers, near
from tests.conformance.generate.files import head, identity, tml

SCORES, PAIRS, SHARES = 0, 1, 2


def n_outputs(rule, k):
    return k * (k - 1) // 2 if rule == PAIRS else 1 if rule == SCORES and k < 3 else k


def standings(outputs, k):
    """H2's votes and totals."""
    votes, totals = [0] * k, [0] * k
    for (first, second), z in zip(itertools.combinations(range(k), 2), outputs, strict=True):
        votes[second if z > 0 else first] += 1
        totals[first] -= z
        totals[second] += z
    return votes, totals


def winner(outputs, rule, k):
    """The number of the class, or None for "unknown"."""
    if rule == PAIRS:
        ranks = list(zip(*standings(outputs, k)))
        return ranks.index(max(ranks))
    if rule == SCORES and k < 3:
        return k - 1 if outputs[0] > 0 else 0
    return None if rule == SHARES and max(outputs) <= 0 else int(np.argmax(outputs))


def probabilities(outputs, rule, k, link, temperature):
    scores = np.array(outputs, float)
    if rule == SHARES:
        return scores / scores.sum() if scores.sum() > 0 else scores
    if k == 2:
        scores = np.r_[0, scores]
    elif rule == PAIRS:
        votes, totals = map(np.array, standings(scores, k))
        scores = votes + totals / (3 * (abs(totals) + 1))
    z = scores / temperature
    return softmax(log_expit(z) if link == 2 and k > 2 else z)


def passed_on(classes, rule=SCORES, link=0, temperature=1, unknown=None):
    d = n_outputs(rule, len(classes))
    return tml(identity(d), *head(d, classes, rule, link, temperature, unknown))


def add_labels(add):
    for rule, k in itertools.product((SCORES, PAIRS, SHARES), (1, 2, 3, 4, 5, 7)):
        if d := n_outputs(rule, k):
            rows = integers(k + rule, -2, 2, 30 if rule == PAIRS and k > 2 else 12, d)
            args, expected = [passed_on(range(k), rule), rows], [winner(z, rule, k) for z in rows]
            catches = "ties, zeros or negative outputs mishandled"
            add("label", f"rule-{rule}-of-{k}", f"H{rule + 1}", catches, SPEC, args, expected)
    for name, catches, classes in (
        ("integers", "classes sorted as text", [-10, -2, 9, 10, 100]),
        ("long-integers", "a label kept in a double", [-(2**53) - 1, 2**31, 2**53 + 1]),
        ("texts", "text that looks like a number", ["", "007", "10", "9", "n"]),
        ("letters", "classes sorted again", ["Z", "a b%", "é", "\uff21", "\U0001f600"]),
    ):
        args = [passed_on(classes), np.eye(len(classes), dtype=int)]
        add("label", f"classes-{name}", "H1", catches, HAND, args, classes)
    abc, tiny = ["a", "b", "c"], 2.0**-100
    for name, rule, catches, rows, expected in (
        ("low-scores", SCORES, "a floor under the best score", [[-3e38, -2e38, -1e38]], ["c"]),
        (
            "close-scores",
            SCORES,
            "a tolerance in ties",
            [[0, tiny, 0], [1, 1, 1 + 2**-23]],
            abc[1:],
        ),
        ("small-pairs", PAIRS, "a tolerance in votes", [[tiny, tiny, -tiny]], ["b"]),
        ("small-share", SHARES, "a tolerance in unknown", [[0, 0, tiny]], ["c"]),
        ("outweighed-share", SHARES, "unknown judged by the sum", [[-5, 1, 0]], ["b"]),
    ):
        add("label", name, f"H{rule + 1}", catches, HAND, [passed_on(abc, rule), rows], expected)
    for name, unknown in (("text", "?"), ("empty", ""), ("zero", 0)):
        args, catches = [passed_on([1, 2], SHARES, unknown=unknown), [[-1, 0]]], "unknown lost"
        add("label", f"unknown-{name}", "H3", catches, HAND, args, [unknown])
    args = [passed_on(abc, unknown="?"), [[0, 0, 0]]]
    add("label", "never-unknown", "H1", "unknown given under rule 0", HAND, args, ["a"])


def add_probabilities(add):
    def check(name, catches, rule, k, link, temperature, rows):
        args = [passed_on(range(k), rule, link, temperature), rows]
        expected = [probabilities(z, rule, k, link, temperature) for z in rows]
        add("proba", name, "H4", catches, "SciPy", args, near(expected, 4))

    for rule, k, link in itertools.product((SCORES, PAIRS), (1, 2, 3, 4), (1, 2)):
        if d := n_outputs(rule, k):
            rows = [*eighths(k + link, 3, d), [0] * d, [1e4] * d, [-1e4] * d]
            catches = "the scores or the link of another number of classes"
            check(f"rule-{rule}-of-{k}-link-{link}", catches, rule, k, link, 2, rows)
    check("binary-example", "scores times the temperature", SCORES, 2, 1, 2, [[2]])
    check("pairs-example", "totals squeezed otherwise", PAIRS, 3, 1, 1, [[1, -1, 3]])
    for k, link in itertools.product((1, 2, 3), (0, 1, 2)):
        rows = [[1, 3, 4], [0.125, 0.25, 0], [0, 0, 0], [-1, 1, 0], [-2, 1, 0], [3, -1, 0]]
        catches = "a link under rule 2, or a sum that is not positive"
        check(f"shares-of-{k}-link-{link}", catches, SHARES, k, link, 2, np.array(rows)[:, :k])
    for rule in (SCORES, PAIRS):
        args = [passed_on(range(3), rule), [[1, 2, 3]]]
        add("proba", f"no-link-{rule}", "H4", "probabilities made up", SPEC, args, error("input"))
    for name, file, expected in (
        ("cold", passed_on(range(3), SCORES, link=1, temperature=0.25), [0.5, 0.5, 0]),
        ("shares", passed_on(range(3), SHARES), [0.5, 0.5, 0]),
    ):
        args, catches = [file, [[3e38, 3e38, 0]]], "an overflow that gives no probabilities"
        either = {"one_of": [near([expected], 4), error("input")]}
        add("proba", f"overflow-{name}", "E1", catches, HAND, args, either)


def add_cases(suite):
    add_labels(suite.add)
    add_probabilities(suite.add)
