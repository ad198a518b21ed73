"""Pictures of what a model does. Each function returns the text of an SVG file."""

from tinyml.host.plot.confusion_matrix import confusion
from tinyml.host.plot.line_chart import curves
from tinyml.host.plot.regions import decision_regions
from tinyml.host.plot.regression import predicted_against_true

__all__ = ("confusion", "curves", "decision_regions", "predicted_against_true")
