"""Pictures of what a model does. Each function returns the text of an SVG file."""

from collections.abc import Mapping, Sequence
from typing import Any

from tinyml._estimators._inputs import as_matrix
from tinyml.core.labels import column
from tinyml.core.scoring import paired
from tinyml.host import _regions, _svg
from tinyml.host._recipe import feature_names, recipe_of
from tinyml.metrics import _labels, accuracy_score, confusion_matrix, r2_score

__all__ = ("confusion", "curves", "decision_regions", "predicted_against_true")


def decision_regions(
    model: Any,
    X: Any,
    y: Any = None,
    *,
    names: Sequence[str] | None = None,
    features: tuple[int, int] | None = None,
    title: str = "Decision regions",
) -> str:
    """A classifier's regions over two `features`, by default the most telling, and the rows.

    An SVM also gets its margins, and rings around its support vectors.
    """
    fitted, rows = model._predictor(), as_matrix(X)
    if not fitted._head:
        raise ValueError("only a classifier has decision regions")
    final = model.steps[-1][1] if hasattr(model, "steps") else model
    kind = (recipe_of(fitted).model or type(final).__name__).lower()
    svm = fitted._model.kind in (17, 25) or "svc" in kind or "pegasos" in kind
    if names is None:
        names = [f"feature {name}" if name.isdecimal() else name for name in feature_names(fitted)]
    labels = None if y is None else column(y, len(rows))
    return _regions.regions(fitted, rows, labels, names, features, title, svm and "one" not in kind)


def confusion(y_true: Any, y_pred: Any, *, title: str = "Confusion matrix") -> str:
    """A cell's shade is its share of the true label's rows."""
    labels = _labels(*paired(y_true, y_pred), None)
    if len(labels) > 100:
        raise ValueError(f"a confusion matrix is drawn for up to 100 labels, not {len(labels)}")
    names = [_svg.short("(unknown)" if label is None else label, 24) for label in labels]
    size, room = max(30, min(80, 400 // len(names))), 7 * max(map(len, names))
    left, top, side = max(_svg.LEFT, 44 + room), _svg.TOP, size * len(names)
    remark = f"Accuracy {accuracy_score(y_true, y_pred):.3f}. Darker is a larger share of the row."
    parts = [_svg.text(_svg.LEFT, 43, remark, more='fill="#555"')]
    for r, counts in enumerate(confusion_matrix(y_true, y_pred)):
        y, middle, below = top + r * size, left + (r + 0.5) * size, top + side + 14
        parts.append(_svg.text(left - 8, y + size / 2 + 4, names[r], "end"))
        parts.append(
            _svg.text(middle, below, names[r], "end", f'transform="rotate(-40 {middle} {below})"')
        )
        for c, count in enumerate(counts):
            x, share = left + c * size, count / (sum(counts) or 1)
            box = f'x="{x}" y="{y}" width="{size}" height="{size}" stroke="#ccc"'
            parts.append(f'<rect {box} fill="{_svg.colour(0)}" fill-opacity="{share:.2f}"/>')
            ink = "#fff" if share > 0.7 else "#000" if count else "#888"
            parts.append(
                _svg.text(x + size / 2, y + size / 2 + 4, count, "middle", f'fill="{ink}"')
            )
    bottom, middle = top + side + 0.7 * room + 40, top + side / 2
    parts.append(_svg.text(left + side / 2, bottom, "predicted label", "middle"))
    parts.append(
        _svg.text(18, middle, "true label", "middle", f'transform="rotate(-90 18 {middle})"')
    )
    return _svg.document(max(left + side + 30, 480), bottom + 16, title, parts)


def predicted_against_true(
    y_true: Any, y_pred: Any, *, name: str = "value", title: str = "Predicted against true"
) -> str:
    true, predicted = paired(y_true, y_pred)
    x, y = [_svg.Axis(f"{side} {name}", true + predicted) for side in ("true", "predicted")]
    chart = _svg.Chart(
        title, x, y, f"R\u00b2 {r2_score(true, predicted):.3f} on {len(true):,} rows"
    )
    chart.points(list(zip(true, predicted))[:: 1 + len(true) // _regions.MAX_POINTS], 0, "a row")
    chart.lines([[(x.low, x.low), (x.high, x.high)]], _svg.DASHED, "no error")
    return chart.svg()


def curves(
    series: Mapping[str, Sequence[tuple[float, float]]], *, x: str, y: str, title: str
) -> str:
    """A line through each named list of points. `x` and `y` name the axes."""
    points = [point for own in series.values() for point in own]
    chart = _svg.Chart(
        title, _svg.Axis(x, [p[0] for p in points]), _svg.Axis(y, [p[1] for p in points])
    )
    for c, (name, own) in enumerate(series.items()):
        chart.lines([own], f'stroke="{_svg.colour(c)}" stroke-width="1.8"', None)
        chart.points(own, c, name)
    return chart.svg()
