"""scikit-learn's encoders, its imputer and its ColumnTransformer, each as an Encoding."""

import math
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any

from tinyml.core.hints import Cell
from tinyml.models.affine import Affine
from tinyml.models.cells import Code, Fill, Rule, as_cell
from tinyml.models.encoding import Encoding, Scale
from tinyml.models.stage import Stage
from tinyml.base.families.tables import EncodingPlan
from tinyml.host.interop.assembly import Converted, Refusal
from tinyml.preprocessing import OneHotEncoder, OrdinalEncoder
from tinyml.preprocessing._categories import Encoder, Found

GAP_SHARE = 0.1  # of the derived cells of a column that is imputed


def _plan_for(source: Any) -> EncodingPlan:
    names = [str(name) for name in getattr(source, "feature_names_in_", ())]
    return EncodingPlan(source.n_features_in_, names)


def _like(source: Any, ours: Encoder) -> Converted:
    """The stage that our encoder would make, had it found the source's categories."""
    found = []
    rare = getattr(source, "infrequent_categories_", [None] * source.n_features_in_)
    for categories, own_rare in zip(source.categories_, rare):
        try:
            cells = [as_cell(category) for category in categories]
        except ValueError as error:
            raise Refusal(f"the category {error}")
        if cells.count(None) > 1:
            raise Refusal("both None and NaN are categories")
        rare_cells = set() if own_rare is None else {as_cell(category) for category in own_rare}
        found.append(Found(cells, rare_cells, None))
    return Converted(ours._planned(found, _plan_for(source)).stage(Encoding))


def convert_one_hot(source: Any) -> Converted:
    """It gives no warning of an unknown category."""
    unknown = source.handle_unknown.replace("warn", "infrequent_if_exist")
    return _like(source, OneHotEncoder(drop=source.drop, handle_unknown=unknown))


def convert_ordinal(source: Any) -> Converted:
    """As ours, with the same codes for what is unknown or missing."""
    names = ("handle_unknown", "unknown_value", "encoded_missing_value")
    return _like(source, OrdinalEncoder(**{name: getattr(source, name) for name in names}))


def convert_imputer(source: Any) -> Converted:
    """Whatever its strategy was. A column with no statistic is left out."""
    plan, missing = _plan_for(source), as_cell(source.missing_values)
    for j, value in enumerate(map(as_cell, source.statistics_)):
        if value is not None:
            plan.outputs += plan.add(j, Fill(missing, value))
    for j in source.indicator_.features_.tolist() if source.add_indicator else ():
        plan.outputs += plan.add(j, Code([missing], [1.0], 0.0, False))
    return Converted(plan.stage())


def convert_columns(source: Any, stages_of: Callable[[Any], list[Stage]]) -> Converted:
    """A ColumnTransformer. `stages_of` converts one of its transforms."""
    if source.transformer_weights:
        raise Refusal("transformer_weights")
    plan = _plan_for(source)
    given = {name: own for name, own, _ in source.transformers} | {"remainder": source.remainder}
    for name, transformer, _ in source.transformers_:
        places = [int(j) for j in source._transformer_to_input_indices[name]]
        if given[name] == "drop" or not places:
            continue
        try:
            stages = [] if given[name] == "passthrough" else stages_of(transformer)
        except Refusal as why:
            raise Refusal(f"its {name!r}: {why}")
        if not all(isinstance(stage, (Affine, Encoding)) for stage in stages):
            raise Refusal(f"its {name!r} is more than encoders, imputers and scalers")
        plan.outputs += plan.through(places, stages)
    return Converted(plan.stage())


TABLE_CONVERTERS: dict[str, Callable[[Any], Converted]] = {
    "OneHotEncoder": convert_one_hot,
    "OrdinalEncoder": convert_ordinal,
    "SimpleImputer": convert_imputer,
}


def derived_table(stages: Sequence[Stage], count: int) -> Any:
    """Raw rows for a model that starts with encodings, which are the same at every call."""
    numpy, first = import_module("numpy"), stages[0]
    assert isinstance(first, Encoding)
    plan, random = EncodingPlan(first.n_inputs, first.names), numpy.random.default_rng(0)
    n_by_cell = next(
        (at for at, stage in enumerate(stages) if not isinstance(stage, (Affine, Encoding))), None
    )
    plan.outputs = plan.through(list(range(first.n_inputs)), stages[:n_by_cell])
    whole = plan.stage()
    rules: list[list[Rule]] = [[] for _ in range(first.n_inputs)]
    origins = whole.origins()
    for place, rule in whole.rules:
        rules[origins[place]].append(rule)
    rows = [[_derived_cell(own, random) for own in rules] for _ in range(count)]
    return as_table(rows, first.names)


def _derived_cell(rules: list[Rule], random: Any) -> Cell:
    """One that suits the rules of its column."""
    cell: Cell = None
    if rules and isinstance(rules[0], Fill):
        if random.random() < GAP_SHARE:
            return math.nan if rules[0].missing is None else rules[0].missing
        cell = rules[0].value
    for rule in rules:
        if isinstance(rule, Scale):
            return float(random.normal(rule.scaler.centres[0], rule.scaler.scales[0]))
        if isinstance(rule, Code) and (len(rule.categories) > 1 or cell is None):
            cell = rule.categories[random.integers(len(rule.categories))]
            return math.nan if cell is None else cell
    return cell if isinstance(cell, str) else float(random.normal(cell or 0.0))


def as_table(rows: list[Any], names: Sequence[str]) -> Any:
    """Rows as scikit-learn takes them, with text and numbers side by side."""
    if names:
        return import_module("pandas").DataFrame(rows, columns=list(names))
    has_text = any(isinstance(cell, str) for row in rows for cell in row)
    return import_module("numpy").array(rows, dtype=object if has_text else float)
