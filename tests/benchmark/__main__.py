import platform
import sys
import warnings

import sklearn
from threadpoolctl import threadpool_limits

from tests.benchmark import (
    anomalies,
    board,
    chip,
    chip_estimators,
    desktop,
    growth,
    sandboxes,
    trees,
)

SECTIONS = {
    "chip": chip.instructions,
    "estimators": chip_estimators.every_estimator,
    "sensors": chip.sensors,
    "accuracy": chip.accuracies,
    "svc": desktop.svc,
    "others": desktop.others,
    "trees": trees.trees,
    "gains": board.gains,
    "growth": growth.growth,
    "anomalies": anomalies.rates,
    "heaps": board.heaps,
    "sandboxes": sandboxes.sandboxes,
}
if not set(sys.argv[1:]) <= set(SECTIONS):
    sys.exit("The sections are " + ", ".join(SECTIONS))
warnings.simplefilter("ignore")
print(f"Python {platform.python_version()}, scikit-learn {sklearn.__version__}")
with threadpool_limits(1):
    for name in sys.argv[1:] or SECTIONS:
        SECTIONS[name]()
