import sys
import warnings
from pathlib import Path

from tests.conformance.generate import (
    Suite,
    classics,
    core,
    damage,
    duals,
    fits,
    int8,
    learners,
    online,
    predict,
    selection,
    trees,
)

warnings.simplefilter("ignore")
suite = Suite()
for module in (
    core,
    damage,
    predict,
    int8,
    online,
    duals,
    fits,
    learners,
    classics,
    selection,
    trees,
):
    module.add_cases(suite)
folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent.parent / "v1"
folder.mkdir(exist_ok=True)
suite.write(folder)
print(sum(map(len, suite.cases.values())), "cases")
