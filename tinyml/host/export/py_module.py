"""A model as one Python module: its wiring, linked with all that it reaches."""

import ast
import io

from tinyml.indexes.recipe import BY_COORDINATES, BY_PROJECTIONS, KD_TREE, SCAN
from tinyml.models.events import Events
from tinyml.models.feature_window import FeatureWindow
from tinyml.models.features.summary import WITHOUT
from tinyml.models.head import PAIRS
from tinyml.models.neighbors import NeighborsModel
from tinyml.models.predictor import Predictor
from tinyml.host.export.py_wiring import Needs, wiring_for
from tinyml.host.files import model_bytes
from tinyml.host.linker import Target, link
from tinyml.host.linker.modules import Symbol
from tinyml.modelfile import load


def module_source(fitted: Predictor, needs: Needs) -> str:
    """An object that is ready made gets only the fields that the linked code reads.

    A field may bring in more code, which may read more fields, so it links until none is added.
    """
    fitted = load(io.BytesIO(model_bytes(fitted, fitted.recipe_json)))  # as yet unused
    if not needs.by_name:
        fitted.recipe_json, fitted.column_names = b"", ()
    target, fields = _target(fitted, needs), set[str]()
    while True:
        wiring, classes = wiring_for(fitted, needs, fields)
        ready_made = [Symbol(kind.__module__, kind.__name__) for kind in classes]
        source = link(wiring, target, compact=needs.compiled, ready_made=ready_made)
        if not classes:
            return source
        read = {
            node.attr for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Attribute)
        }
        if read <= fields:
            return source
        fields |= read


def _target(fitted: Predictor, needs: Needs) -> Target:
    """Without the optional parts that predicting with this model never asks for."""
    model, head, stream = fitted.model, fitted.head, fitted.stream
    summary = stream.summary if isinstance(stream, (Events, FeatureWindow)) else None
    index = model.recipe.kind if isinstance(model, NeighborsModel) else SCAN
    is_used = {
        "core.frames": bool(fitted.column_names),
        "indexes.kd_tree": index == KD_TREE,
        "indexes.lsh": index in (BY_PROJECTIONS, BY_COORDINATES),
        "models.encoding": fitted.takes_cells,
        "models.pairs": bool(head and head.rule == PAIRS),
        "models.recipe": needs.by_name or fitted.takes_cells,
        "models.recordings": bool(isinstance(stream, Events)),
        "signal.magnitude": bool(summary and summary.rule != WITHOUT),
    }
    return Target(
        on_board=needs.compiled,
        march=needs.march,
        kinds=frozenset(it.kind for it in (*fitted.stages, *(summary.features if summary else ()))),
        without=frozenset(f"tinyml.{module}" for module, used in is_used.items() if not used),
    )
