"""Which of the package's files a board needs for a model.

A bundle takes all that its program could import, but for the delayed modules that are known to
be of no use to it. So a new kind of model, or a new delayed import, needs nothing here. What a
board never imports takes none of its RAM.
"""

from collections.abc import Iterable
from pathlib import Path

from tinyml.core.delay import FOR_ESTIMATORS, FOR_MODELS
from tinyml.indexes.recipe import BY_COORDINATES, BY_PROJECTIONS, KD_TREE, SCAN
from tinyml.models import kinds
from tinyml.models.events import Events
from tinyml.models.feature_window import FeatureWindow
from tinyml.models.features.summary import WITHOUT, Summary
from tinyml.models.head import PAIRS
from tinyml.models.neighbors import NeighborsModel
from tinyml.models.predictor import Predictor
from tinyml.host.bundle.imports import imports_of, path_of


def suits(path: Path, march: str | None) -> bool:
    """Whether mpy-cross can compile a module for this chip. Its folder tells of machine code."""
    if path.parent.name == "thumb":
        return march is not None and march.startswith(("armv6m", "armv7"))
    return bool(march) or path.parent.name != "viper"


def files_for(fitted: Predictor, imported: Iterable[str], learn: bool) -> list[Path]:
    """The sources for a program that imports these modules, and loads this model."""
    unused = set() if learn else _unused_in_predicting(fitted)
    shared = FOR_ESTIMATORS if learn else FOR_MODELS  # imported before any public name
    summary = _summary_of(fitted)
    stages = [*fitted.stages, *(summary.features if summary else ())]
    waiting = [*shared, *imported, *(type(stage).__module__ for stage in stages)]
    found = set()
    while waiting:
        module = waiting.pop()
        path = path_of(module)
        if path is None or path in found:
            continue
        found.add(path)
        package, _, _ = module.rpartition(".")
        waiting.append(package)
        lists_every_kind = module == kinds.__name__  # and the model's own are waiting already
        for other in imports_of(path):
            if not (other.delayed and (lists_every_kind or other.module in unused)):
                waiting.append(other.module)
    return sorted(found)


def _summary_of(fitted: Predictor) -> Summary | None:
    stream = fitted.stream
    return stream.summary if isinstance(stream, (Events, FeatureWindow)) else None


def _unused_in_predicting(fitted: Predictor) -> set[str]:
    """The delayed modules that loading this model and predicting with it never ask for."""
    model, head = fitted.model, fitted.head
    integer = bool(model and model.integer)
    in_bytes = bool(model and model.in_bytes)
    index = model.recipe.kind if isinstance(model, NeighborsModel) else SCAN
    summary = _summary_of(fitted)
    is_used = {
        "tinyml.models.examples": fitted.stream is not None,
        "tinyml.signal.magnitude": bool(summary and summary.rule != WITHOUT),
        "tinyml.modelfile._resume": False,
        "tinyml.models.encoding": fitted.takes_cells,
        "tinyml.models.origin": fitted.takes_cells,
        "tinyml.models.recipe": bool(fitted.recipe_json),
        "tinyml.models.pairs": bool(head and head.rule == PAIRS),
        "tinyml.models.int8.predictor": integer,
        "tinyml.indexes.kd_tree": index == KD_TREE,
        "tinyml.indexes.lsh": index in (BY_PROJECTIONS, BY_COORDINATES),
        "tinyml.ops.integer": integer or in_bytes,
        "tinyml.ops.viper.integer": integer or in_bytes,
        "tinyml.ops.viper.integer_search": integer or in_bytes,
        "tinyml.ops.thumb.integer": integer or in_bytes,
    }
    return {module for module, used in is_used.items() if not used}
