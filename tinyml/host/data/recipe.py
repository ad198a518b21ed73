"""How a table becomes a model's rows. The recipe travels in the model file, as JSON."""

import json
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from tinyml.models.listening import Listening
from tinyml.models.picture import Picture
from tinyml.models.predictor import Predictor
from tinyml.models.recipe import DAMAGE, NumericColumn, RowEncoder, TextColumn, as_text, read_recipe
from tinyml.host.data.columns.decorations import Decoration
from tinyml.host.data.columns.encoding import Column
from tinyml.host.data.recordings.feature_names import names_after
from tinyml.host.data.settings import Settings, settings_from_json
from tinyml.host.data.table import TextTable
from tinyml.host.text import listed

NO_TARGET = -1  # the target's place in the JSON, if there is none


class FileLayout(NamedTuple):
    """Where the columns were in the training file. A file with no header is matched by this."""

    inputs: list[int]
    target: int | None
    width: int


@dataclass
class Recipe:
    """The columns that a model takes, in order, and what else training knew of the table."""

    columns: list[Column]
    target: str | None = None
    series: list[str] = field(default_factory=list)  # a change in one of these ends a recording
    model: str = ""  # as --model names it
    layout: FileLayout | None = None
    decorations: dict[str, Decoration] = field(default_factory=dict)  # by the column's name
    missing: list[str] = field(default_factory=list)  # as --missing gave them
    decimal_mark: str = ""  # the training file's, if its numbers had commas
    percents: list[str] = field(default_factory=list)  # the columns whose numbers had a % sign
    settings: Settings | None = None
    rate: float | None = None  # the samples in a second, from WAV files, a clock or --rate
    aside: list[str] = field(default_factory=list)  # with --one-per-line, the columns named
    label_pattern: str = ""  # as --label-pattern gave it
    blocks: bool = False  # whether a blank line ends an event, although there is a `series`
    normal: list[str] = field(default_factory=list)  # a detector's labels, if others were faults
    of_pixels: bool = False  # whether the columns are a picture's, and so are not written

    def features(self) -> list[str]:
        """The name of each number in a row."""
        return [name for column in self.columns for name in column.features()]

    def names(self) -> list[str]:
        """The names that a table's header would have."""
        return [column.name for column in self.columns] + [self.target or ""]

    def locate(self, table: TextTable, target: int | None) -> Sequence[int | None]:
        """Where each input is: by name, or without a header by position. None is a sparse zero."""
        if table.sparse:
            return self._locate_indices(table)
        numbered = all(column.name.isdecimal() for column in self.columns)
        if table.has_header and not (numbered and table.find(self.columns[0].name) is None):
            return self._locate_names(table)
        if self.layout and self.layout.width == len(table.names):
            return self.layout.inputs
        others = [j for j in range(len(table.names)) if j != target]
        if len(others) != len(self.columns):
            raise ValueError(
                f"{table.source} has {len(others)} columns for a model that takes "
                f"{len(self.columns)}, and no names to match them by; "
                "name the label's column with --target, or for whole signals pass --one-per-line"
            )
        return others

    def _locate_indices(self, table: TextTable) -> list[int | None]:
        _label, *indices = table.names
        first = 0 if "0" in (self.columns[0].name, indices[0]) else 1
        count = len(self.columns)
        if int(indices[-1]) >= first + count:
            raise ValueError(
                f"{table.source} has the index {indices[-1]}, but the model has {count} features"
            )
        return [table.find(str(index)) for index in range(first, first + count)]

    def _locate_names(self, table: TextTable) -> list[int | None]:
        places = [table.find(column.name) for column in self.columns]
        absent = [column.name for column, j in zip(self.columns, places) if j is None]
        if absent:
            raise ValueError(f"{table.source} lacks the model's columns {listed(absent)}")
        return places

    def to_bytes(self) -> bytes:
        """The "columns" section of docs/spec/format.md."""
        places = []
        if self.layout:
            target = NO_TARGET if self.layout.target is None else self.layout.target
            places = [*self.layout.inputs, target, self.layout.width]
        fields: dict[str, object] = {
            "columns": [_column_to_json(column) for column in self.columns if not self.of_pixels],
            "target": self.target,
            "series": self.series,
            "model": self.model,
            "places": places,
        }
        if self.settings:
            fields["settings"] = self.settings.to_json()
        style = {
            "decorations": self.decorations,
            "missing": self.missing,
            "decimal": self.decimal_mark,
            "percents": self.percents,
            "rate": self.rate,
            "aside": self.aside,
            "pattern": self.label_pattern,
            "blocks": self.blocks,
            "normal": self.normal,
        }
        fields |= {name: value for name, value in style.items() if value}
        return json.dumps(fields, separators=(",", ":"), ensure_ascii=False).encode()


def recipe_of(fitted: Predictor) -> Recipe:
    """A model's recipe. One that was saved from Python takes numbers, by position."""
    width = fitted.stages[0].n_inputs
    if not fitted.recipe_json:
        names = fitted.column_names if fitted.takes_cells else ()
        names = names or [str(j + 1) for j in range(width)]
        rate = fitted.stream.rate if isinstance(fitted.stream, Listening) else None
        return Recipe([NumericColumn(name, fill=None) for name in names], rate=rate)
    encoder, fields = read_recipe(fitted.recipe_json)
    with suppress(*DAMAGE):
        recipe = _recipe_from_json(encoder, fields)
        if isinstance(first := fitted.stages[0], Picture):
            recipe = replace(recipe, columns=recipe_for_pictures(first).columns, of_pixels=True)
        if len(recipe.features()) == width:
            return recipe
    raise ValueError("invalid model: bad columns")


def recipe_for_pictures(stage: Picture) -> Recipe:
    """Its columns are numbered."""
    return Recipe([NumericColumn(str(j + 1), None) for j in range(stage.n_inputs)], of_pixels=True)


def feature_names(fitted: Predictor) -> list[str]:
    """The names of the features that the model learned from: behind a stream, those it makes."""
    recipe = recipe_of(fitted)
    return names_after(fitted.stream, recipe.features(), recipe.rate)


def _recipe_from_json(encoder: RowEncoder, fields: dict[str, Any]) -> Recipe:
    """To what a board reads, add what only the command does."""
    return Recipe(
        encoder.columns,
        target=as_text(fields["target"]) if fields["target"] else None,
        series=[as_text(name) for name in fields["series"]],
        model=as_text(fields["model"] or ""),
        layout=_layout_from_json(fields["places"], len(encoder.columns)),
        decorations={name: Decoration(*parts) for name, parts in encoder.decorations.items()},
        missing=encoder.missing,
        decimal_mark=encoder.decimal_mark,
        percents=[as_text(name) for name in fields.get("percents", [])],
        settings=settings_from_json(fields.get("settings")),
        rate=_rate_from_json(fields.get("rate")),
        aside=[as_text(name) for name in fields.get("aside", [])],
        label_pattern=as_text(fields.get("pattern", "")),
        blocks=bool(fields.get("blocks")),
        normal=[as_text(name) for name in fields.get("normal", [])],
    )


def _column_to_json(column: Column) -> list[object]:
    if isinstance(column, TextColumn):
        return [column.name, column.fill, *column.categories]
    return [column.name, column.fill]


def _layout_from_json(entry: Any, n_inputs: int) -> FileLayout | None:
    places = [int(place) for place in entry]
    if not places:
        return None
    *inputs, target, width = places
    if len(inputs) != n_inputs or not all(NO_TARGET <= j < width for j in [*inputs, target]):
        raise ValueError("the places do not match the columns")
    return FileLayout(inputs, None if target == NO_TARGET else target, width)


def _rate_from_json(entry: object) -> float | None:
    if entry is None or (isinstance(entry, (int, float)) and 0 < float(entry) < math.inf):
        return entry
    raise TypeError("expected a rate")
