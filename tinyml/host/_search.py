"""Which candidate `tune` tries next: each family's start, then the neighbours of what did best."""

import heapq
from collections import Counter
from dataclasses import dataclass
from typing import Any

Axes = dict[str, tuple[list[Any], Any]]  # each parameter's values in order, and its first one


def _families(regression: bool, n: int, d: int) -> list[tuple[str, dict[str, Any], Axes]]:
    """The model, its fixed parameters and its axes. Quick families come first."""
    C = [2.0**power for power in range(-9, 12, 2)], 2.0
    gamma = [float(f"{2.0**power / d:.3g}") for power in range(-6, 8)], float(f"{1 / d:.3g}")
    alpha = [10.0**power for power in range(-6, 2)], 0.001
    depth = [1, 2, 3, 4, 6, 8, 12, 16, 24], 4
    neighbours: Axes = {
        "n_neighbors": (
            [k for k in (1, 3, 5, 9, 15, 25, 41, 71) if k * k <= n],
            5 if n >= 25 else 1,
        ),
        "weights": (["uniform", "distance"], "uniform"),
    }
    layers = [(2,), (4,), (8,), (16,), (32,), (64,), (32, 16), (64, 32)], (8,)
    network: Axes = {"hidden_layer_sizes": layers, "alpha": ([1e-4, 0.01, 0.1, 1.0], 0.01)}
    brisk = {"learning_rate_init": 0.01, "batch_size": 32, "tol": 1e-3, "n_iter_no_change": 4}
    if regression:
        return [
            ("knn-regressor", {}, neighbours),
            ("svr", {}, {"C": C, "gamma": gamma, "epsilon": ([0.01, 0.03, 0.1, 0.3, 0.6], 0.1)}),
            ("svr", {"kernel": "linear"}, {"C": (C[0][:7], 0.125)}),
            ("mlp-regressor", brisk, network),
            *[("kernel-ridge", {"kernel": "rbf"}, {"alpha": (alpha[0], 0.1), "gamma": gamma})]
            * (n <= 600),
        ]
    budget = [5, 10, 20, 40, 80, 160], 20
    return [
        ("tree", {}, {"max_depth": depth}),
        ("logistic", {"tol": 1e-3}, {"C": (C[0], 0.5)}),
        ("svc", {}, {"C": C, "gamma": gamma}),
        ("knn", {}, neighbours),
        ("kernel-pegasos", {"max_iter": 3}, {"budget": budget, "gamma": gamma, "alpha": alpha}),
        ("linear-svc", {"tol": 1e-3}, {"C": (C[0], 0.03125)}),
        ("mlp", brisk, network),
        ("forest", {}, {"n_estimators": ([3, 6, 12, 25, 50, 100], 12), "max_depth": (depth[0], 6)}),
    ]


@dataclass(frozen=True, order=True)
class Candidate:
    family: int
    point: tuple[int, ...]


class Search:
    def __init__(self, regression: bool, n: int, d: int) -> None:
        self.families = _families(regression, n, d)
        self.starts = [
            Candidate(f, tuple(values.index(first) for values, first in axes.values()))
            for f, (_, _, axes) in enumerate(self.families)
        ]
        self.waiting: list[list[tuple[float, Candidate]]] = [[] for _ in self.families]
        self.tried, self.turns = set(self.starts), Counter[int]()

    def settings(self, candidate: Candidate) -> tuple[str, dict[str, Any]]:
        name, fixed, axes = self.families[candidate.family]
        chosen = {key: values[at] for (key, (values, _)), at in zip(axes.items(), candidate.point)}
        return name, {**chosen, **fixed}

    def next(self) -> Candidate | None:
        """Each turn costs a family a little, so that a close second is explored too."""
        if self.starts:
            return self.starts.pop(0)
        while open_families := [f for f, heap in enumerate(self.waiting) if heap]:
            family = min(open_families, key=lambda f: self.waiting[f][0][0] + 0.001 * self.turns[f])
            candidate = heapq.heappop(self.waiting[family])[1]
            if candidate not in self.tried:
                self.tried.add(candidate)
                self.turns[family] += 1
                return candidate
        return None

    def report(self, candidate: Candidate, merit: float) -> None:
        """Queue the candidates one step away, on this one's merit."""
        axes, point = self.families[candidate.family][2], candidate.point
        for axis, (values, _) in enumerate(axes.values()):
            for at in (point[axis] - 1, point[axis] + 1):
                if 0 <= at < len(values):
                    near = Candidate(candidate.family, (*point[:axis], at, *point[axis + 1 :]))
                    heapq.heappush(self.waiting[candidate.family], (-merit, near))
