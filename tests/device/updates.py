"""Stop each method that changes an estimator half way, and see what is left.

It runs on CPython, where a trace function plays Ctrl-C, and on MicroPython with a full heap.
"""

import gc
import io
import sys

from tinyml.modelfile import load, save

# Three classes, each around its own axis. The newcomer "A" sorts first, and so renumbers them all.
CENTRES = [[4.0, 0.0, 0.0], [0.0, 4.0, 0.0], [0.0, 0.0, 4.0]]
X = [[x + 0.1 * i * (j - 1) for j, x in enumerate(row)] for i in range(3) for row in CENTRES]
OTHER_X = [[20.0 - 3.0 * x for x in row] for row in X]
NEW_ROW = [-3.0, -3.0, -3.0]
LABELS, TARGETS = ["a", "b", "c"] * 3, [1.0, 2.0, 3.0] * 3


def final_of(model):
    return model._steps()[-1]


def saved(model):
    stream = io.BytesIO()
    save(model, stream, final_of(model)._can_resume())
    return stream.getvalue()


def answers(model):
    predictor = model._predictor()
    if not predictor.model:
        return predictor.transform(CENTRES)
    return [predictor.for_each_row(CENTRES, predictor.outputs_of), predictor.predict(CENTRES)]


def close(rows, others):
    """A loaded network may run a twin, which rounds otherwise than one that is learning."""
    return all(abs(a - b) < 1e-4 for row, other in zip(rows, others) for a, b in zip(row, other))


class Trial:
    """`make()` gives the estimator. A change is `whole`, or else it may be part done."""

    def __init__(self, make):
        self.make = make
        final = final_of(make())
        self.classifies = final._ROLE == 0
        self.y = LABELS if self.classifies else TARGETS
        self.online = hasattr(final, "_learn") and not hasattr(make(), "param_grid")

    def fitted(self):
        return self.make().fit(X, self.y)

    def learning(self):
        model = self.fitted()
        model.learn_one(X[0], self.y[0])
        return model

    def changes(self):
        """Each is a name, what makes the estimator, the change, and whether it is whole."""
        y, found = self.y, []
        found.append(("fit", self.make, lambda m: m.fit(X, y), True))
        found.append(("refit", self.fitted, lambda m: m.fit(OTHER_X, y[::-1]), True))
        if final_of(self.make())._can_resume() and not hasattr(self.make(), "param_grid"):
            other = self.make().fit(OTHER_X, y[::-1])
            if self.online:
                other.learn_one(OTHER_X[0], y[-1])
            file = saved(other)
            found.append(("load", self.fitted, lambda m: load(io.BytesIO(file), into=m), True))
        if hasattr(self.make(), "transform_one") and hasattr(self.make(), "partial_fit"):
            found.append(("partial_fit", self.fitted, lambda m: m.partial_fit(OTHER_X), True))
            found.append(("learn_one", self.fitted, lambda m: m.learn_one(NEW_ROW), True))
        if not self.online:
            return found
        new = "A" if self.classifies else 0.0
        rows, labels = [X[1], NEW_ROW], [y[1], new]
        found.append(("first", self.make, lambda m: m.partial_fit(X, y), True))
        found.append(("open", self.fitted, lambda m: m.learn_one(X[1], y[1]), False))
        found.append(("known", self.learning, lambda m: m.learn_one(X[1], y[1]), False))
        found.append(("new", self.learning, lambda m: m.learn_one(NEW_ROW, new), False))
        found.append(("partial_fit", self.learning, lambda m: m.partial_fit(rows, labels), False))
        if self.classifies:
            found.append(("forget", self.learning, lambda m: m.forget("a"), True))
        found.append(("set_params", self.learning, self.reshape, False))
        return found

    def reshape(self, model):
        wanted = {"max_classes": 5, "replay_size": 6, "capacity": 20, "n_neighbors": 2}
        names = {name: name.split("__")[-1] for name in model.get_params()}
        model.set_params(**{name: wanted[own] for name, own in names.items() if own in wanted})
        model.learn_one(X[1], self.y[1])

    def sweep(self, stop, points):
        """`stop(point, action)` says whether it cut the action short. Returns how often it did."""
        count = 0
        for name, start, change, whole in self.changes():
            file = None if start is self.make else saved(start())

            def fresh(file=file, start=start):
                return load(io.BytesIO(file), into=self.make()) if file and self.online else start()

            before, model = file and answers(fresh()), fresh()
            change(model)
            after, model = answers(model), fresh()
            for point in points(lambda model=model, change=change: change(model)):
                model = fresh()
                if not stop(point, lambda model=model, change=change: change(model)):
                    break
                count += 1
                try:
                    self.check(model, before, after, whole)
                except Exception:
                    print("after", name, "stopped at", point, "in", model)
                    raise
        return count

    def check(self, model, before, after, whole):
        try:
            now = answers(model)
        except RuntimeError:
            assert not before, "it is no longer fitted"
            return
        if whole:
            assert now in (before, after), "it is neither the old model nor the new"
        elif self.classifies:
            for own, old, new in zip(now[1], before[1], after[1]):
                assert own in (old, new), "%r are now called %r" % (before[1], now[1])
        file = saved(model)
        loaded = answers(load(io.BytesIO(file)))
        assert close(loaded[0], now[0]) if self.online else loaded == now
        assert loaded[1] == now[1] or not self.classifies
        if self.online:
            resumed = load(io.BytesIO(file), into=self.make())
            for each in (model, resumed):
                each.learn_one(X[2], self.y[2])
            assert saved(resumed) == saved(model), "it does not resume"


def with_free_bytes(n_bytes, action):
    gc.collect()
    spared, ballast, size = [None] * (n_bytes // 4), None, 1 << 16
    gc.disable()  # so that each refusal is quick
    while size:
        try:
            ballast = (ballast, bytes(size) if size > 8 else None)
        except MemoryError:
            size //= 8
    gc.enable()
    spared.clear()
    try:
        action()
    except MemoryError:
        return True
    return False


def free_heaps(growth):
    """From nothing upwards, by a block of the heap and then by this share."""
    sizes = [0]
    while sizes[-1] < 100000:
        sizes.append(sizes[-1] + 16 + int(growth * sizes[-1]))
    return lambda action: sizes


def traced(action, on_line):
    def trace(frame, event, _):
        if event == "line":
            on_line(frame)
        return trace

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        action()
    finally:
        sys.settrace(earlier)


def interrupted_at(point, action):
    left = [point]

    def on_line(frame):
        left[0] -= 1
        if left[0] == -1:
            raise KeyboardInterrupt

    try:
        traced(action, on_line)
    except KeyboardInterrupt:
        return True
    return False


def lines(most):
    """Up to so many points, evenly among the first and last times that each line runs."""

    def points(action):
        places = []
        traced(action, lambda frame: places.append((frame.f_code, frame.f_lineno)))
        last = {place: at for at, place in enumerate(places)}
        first = {place: at for at, place in reversed(list(enumerate(places)))}
        every = sorted(set(first.values()) | set(last.values()))
        return every[:: -(1 + len(every) // most)]

    return points
