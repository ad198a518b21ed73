import pkgutil
import sys
import warnings
from importlib import import_module
from pathlib import Path

from tests.conformance import generate

warnings.simplefilter("ignore")
suite = generate.Suite()
for found in pkgutil.iter_modules(generate.__path__):
    module = (
        None if found.name == "__main__" else import_module(f"{generate.__name__}.{found.name}")
    )
    if hasattr(module, "add_cases"):
        module.add_cases(suite)
suite.write(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent.parent)
print(sum(map(len, suite.cases.values())), "cases")
