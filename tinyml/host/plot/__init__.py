"""Pictures of what a model does. Each function returns the text of an SVG file."""

from tinyml.host.plot.chart import curves
from tinyml.host.plot.predictions import confusion, predicted_against_true
from tinyml.host.plot.regions import decision_regions

__all__ = ("confusion", "curves", "decision_regions", "predicted_against_true")
