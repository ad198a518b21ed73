"""What the host knows of each kind of stage and of sensor feature: one row for each."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Generic, TypeVar

from tinyml.core.kernels import KERNELS
from tinyml.models.adaptive_events import AdaptiveEvents
from tinyml.models.affine import Affine
from tinyml.models.convolutional import ConvolutionalModel
from tinyml.models.encoding import Encoding
from tinyml.models.events import Events
from tinyml.models.feature_window import FeatureWindow
from tinyml.models.features.kernels import Kernels
from tinyml.models.features.kinds import FEATURES
from tinyml.models.features.shape import Shape
from tinyml.models.features.spectrum import Spectrum
from tinyml.models.features.stats import Stats
from tinyml.models.features.summary import WITHOUT
from tinyml.models.gaussians import GaussiansModel
from tinyml.models.head import Head
from tinyml.models.int8.convolutional import ByteConvolutionalModel
from tinyml.models.int8.kernel import ByteKernelModel
from tinyml.models.int8.neighbors import ByteNeighborsModel
from tinyml.models.int8.network import ByteNetworkModel
from tinyml.models.int8.tree_sums import ByteTreeSumsModel
from tinyml.models.int8.trees import ByteTreesModel
from tinyml.models.kernel import KernelModel
from tinyml.models.linear import LinearModel
from tinyml.models.listening import Listening
from tinyml.models.modes import ModesModel
from tinyml.models.neighbors import NeighborsModel
from tinyml.models.network import NetworkModel
from tinyml.models.origin import Origin
from tinyml.models.picture import Picture
from tinyml.models.polynomial import Polynomial
from tinyml.models.predictor import Predictor
from tinyml.models.projection import Projection
from tinyml.models.rounding import Rounding
from tinyml.models.stage import Stage
from tinyml.models.tree_sums import TreeSumsModel
from tinyml.models.trees import LEAF, TreesModel
from tinyml.models.wide_rounding import WideRounding
from tinyml.models.window import Window

KERNEL_OPERATIONS = 4  # at each position: three taps to add, and a comparison

S = TypeVar("S", bound=Stage)


@dataclass
class StageRow(Generic[S]):
    """A kind of stage. A name may be a function of the stage, as the other columns are.

    name     what a user calls it
    details  the sizes that `info` gives, besides its inputs and outputs
    cost     about how many multiplications or comparisons a row takes, at worst
    learner  the --model that usually makes such a model, if it is a classifier or a detector
    """

    stage_class: type[S]
    name: str | Callable[[S], str]
    details: Callable[[S], str] = lambda _: ""
    cost: Callable[[S], int] = lambda stage: stage.n_outputs
    learner: str | Callable[[S], str] = ""


@dataclass
class FeatureRow(Generic[S]):
    """A kind of sensor feature. Its name is in models/features/kinds.py, since a board needs it.

    cost    is of a series of so many samples
    params  those that --set gives it, and how to read each back from the feature
    """

    stage_class: type[S]
    details: Callable[[S], str] = lambda _: ""
    cost: Callable[[S, int], int] = lambda f, length: f.n_inputs * length + f.n_outputs
    params: Mapping[str, Callable[[S], int]] = field(default_factory=dict)


def _window_details(window: Window) -> str:
    return f"{window.length} samples, every {window.step}"


def _summary_cost(stream: FeatureWindow | Events) -> int:
    length, summary = stream.length, stream.summary
    magnitude = 0 if summary.rule == WITHOUT else stream.n_inputs * length
    return magnitude + sum(FEATURE_ROWS[f.kind].cost(f, length) for f in summary.features)


def _spectrum_cost(spectrum: Spectrum, length: int) -> int:
    """A transform of n real samples takes about n log2 n multiplications."""
    n_frames = spectrum.n_frames * math.ceil(length / spectrum.hop / spectrum.n_frames)
    frame = spectrum.width + spectrum.size * spectrum.size.bit_length()
    return spectrum.n_inputs * (length + n_frames * frame)


def describe_picture(stage: Picture) -> str:
    """Its size, and what it keeps."""
    frame = f" from {stage.frame_width} x {stage.frame_height}" * (stage.factor > 1)
    colours = "colour" if stage.n_channels == 3 else "grey"
    return (
        f"{stage.width} x {stage.height}{frame}, {colours}" + ", standardised" * stage.standardises
    )


def describe_frame(stage: Picture) -> str:
    """What a board passes."""
    size, each = f"{stage.frame_width} x {stage.frame_height}", "red, green and blue"
    if stage.n_channels == 1:
        each = "grey, or " + each
    if not stage.takes_bytes:
        return f"{stage.n_inputs:,} numbers for {size} pixels, row by row, in the files' units"
    return f"the bytes of {size} pixels, row by row, in {each}"


def _hidden_layers(widths: list[int]) -> str:
    return "hidden layers " + "-".join(map(str, widths)) if widths else ""


def _connections(widths: list[int]) -> int:
    return sum(n_in * n_out for n_in, n_out in pairwise(widths))


def _filters_details(model: ConvolutionalModel | ByteConvolutionalModel) -> str:
    shape = "x".join(map(str, model.layers[0].shape))
    return f"{shape}, filters " + "-".join(str(layer.count) for layer in model.layers)


def _filters_cost(model: ConvolutionalModel | ByteConvolutionalModel) -> int:
    return sum(layer.n_outputs * layer.n_taps for layer in model.layers)


def _neighbors_details(model: NeighborsModel | ByteNeighborsModel) -> str:
    return f"{model.k} nearest of {model.n_rows:,} rows"


def _scan_cost(model: NeighborsModel | ByteNeighborsModel) -> int:
    return model.n_rows * model.n_inputs


def _trees_details(trees: TreesModel | TreeSumsModel) -> str:
    return f"{len(trees.roots):,} with {len(trees.links):,} nodes"


def _total_depth(trees: TreesModel | TreeSumsModel) -> int:
    """The sum of the trees' depths. Links lead forwards, so children are measured first."""
    depths = [0] * len(trees.links)
    for node in reversed(range(len(depths))):
        if trees.features[node] != LEAF:
            left = trees.links[node]
            depths[node] = 1 + max(depths[left], depths[left + 1])
    return sum(depths[root] for root in trees.roots)


def _sums_learner(trees: TreeSumsModel) -> str:
    if trees.isolates:
        return "anomaly"
    return "boosting" if len(trees.roots) > 1 else "tree"


_STAGES = (
    StageRow(Window, "window", _window_details, cost=lambda w: w.n_outputs * w.length),
    StageRow(FeatureWindow, "window", _window_details, _summary_cost),
    StageRow(Events, "events", lambda e: f"up to {e.length:,} samples", _summary_cost),
    StageRow(AdaptiveEvents, "events", lambda e: f"up to {e.length:,} samples", _summary_cost),
    StageRow(
        Listening,
        "listening",
        details=lambda s: f"{s.n_frames} frames of {s.n_bands} bands, every {s.step:,} samples",
        cost=lambda s: s.stride * (s.width + s.size * s.size.bit_length()) + s.n_outputs,
    ),
    StageRow(Encoding, "encoding"),
    StageRow(Picture, "picture", describe_picture, lambda p: p.n_inputs * (p.factor**2 + 2)),
    StageRow(Origin, "origin"),
    StageRow(Affine, "scaler"),
    StageRow(Polynomial, "polynomial"),
    StageRow(Rounding, "rounding"),
    StageRow(WideRounding, "wide rounding"),
    StageRow(Projection, "projection", cost=lambda p: p.n_inputs * p.n_outputs),
    StageRow(LinearModel, "linear", cost=lambda m: m.n_inputs * m.n_outputs, learner="logistic"),
    StageRow(
        KernelModel,
        "kernel",
        details=lambda m: f"{m.n_vectors:,} vectors, {KERNELS[m.kernel.kind]}",
        cost=lambda m: m.n_vectors * m.n_inputs + m.terms.starts[m.n_outputs],
        learner="svc",
    ),
    StageRow(
        ByteKernelModel,
        "8-bit kernel",
        details=lambda m: f"{m.n_vectors:,} vectors",
        cost=lambda m: m.n_vectors * m.n_inputs + m.starts[m.n_outputs],
        learner="svc",
    ),
    StageRow(
        NetworkModel,
        "network",
        details=lambda m: _hidden_layers(m.hidden),
        cost=lambda m: _connections([m.n_inputs, *m.hidden, m.n_outputs]),
        learner="mlp",
    ),
    StageRow(
        ByteNetworkModel,
        name=lambda m: "8-bit network" if m.widths[1:-1] else "8-bit linear",
        details=lambda m: _hidden_layers(m.widths[1:-1]),
        cost=lambda m: _connections(m.widths),
        learner=lambda m: "mlp" if m.widths[1:-1] else "logistic",
    ),
    StageRow(ConvolutionalModel, "convolutional", _filters_details, _filters_cost, "cnn"),
    StageRow(ByteConvolutionalModel, "8-bit convolutional", _filters_details, _filters_cost, "cnn"),
    StageRow(NeighborsModel, "neighbors", _neighbors_details, _scan_cost, "knn"),
    StageRow(ByteNeighborsModel, "8-bit neighbors", _neighbors_details, _scan_cost, "knn"),
    StageRow(TreesModel, "trees", _trees_details, _total_depth, "tree"),
    StageRow(ByteTreesModel, "8-bit trees", _trees_details, _total_depth, "tree"),
    StageRow(TreeSumsModel, "summed trees", _trees_details, _total_depth, _sums_learner),
    StageRow(ByteTreeSumsModel, "8-bit summed trees", _trees_details, _total_depth, _sums_learner),
    StageRow(
        ModesModel,
        "anomaly",
        details=lambda m: f"{m.n_modes} mode{'s' * (m.n_modes != 1)}",
        cost=lambda m: m.n_modes * m.n_inputs,
        learner="anomaly",
    ),
    StageRow(
        GaussiansModel,
        "bayes",
        details=lambda m: f"{m.n_classes} classes",
        cost=lambda m: 2 * m.n_classes * m.n_inputs,
        learner="bayes",
    ),
    StageRow(Head, "head", cost=lambda _: 0),
)
_FEATURES = (
    FeatureRow(Stats, cost=lambda f, length: f.n_outputs * length),
    FeatureRow(
        Spectrum,
        details=lambda f: f"{f.n_bands} bands" + f", {f.n_frames} frames" * (f.n_frames > 1),
        cost=_spectrum_cost,
        params={"n_bands": lambda f: f.n_bands, "n_frames": lambda f: f.n_frames},
    ),
    FeatureRow(Shape, lambda f: f"{f.n_points} points", params={"n_points": lambda f: f.n_points}),
    FeatureRow(
        Kernels,
        details=lambda f: f"on {f.bank.length} points",
        cost=lambda f, n: f.n_inputs * n + KERNEL_OPERATIONS * f.n_outputs * f.bank.length,
        params={"n_kernels": lambda f: f.n_outputs},
    ),
)
# By the kind's number in a file, which is how a stage finds the row for its own class:
STAGE_ROWS: dict[int, StageRow[Any]] = {row.stage_class.kind: row for row in _STAGES}
FEATURE_ROWS: dict[int, FeatureRow[Any]] = {row.stage_class.kind: row for row in _FEATURES}


def kind_name(stage: Stage) -> str:
    """What a user calls this kind of stage or feature."""
    name = FEATURES.get(stage.kind) or STAGE_ROWS[stage.kind].name
    return name if isinstance(name, str) else name(stage)


def describe(stage: Stage) -> str:
    """Its kind and its sizes."""
    row = FEATURE_ROWS.get(stage.kind) or STAGE_ROWS[stage.kind]
    facts = [row.details(stage), f"{stage.n_inputs} in", f"{stage.n_outputs} out"]
    return f"{kind_name(stage)} ({', '.join(filter(None, facts))})"


def operations(fitted: Predictor) -> int:
    """About how many multiplications or comparisons one prediction takes, at worst."""
    return sum(STAGE_ROWS[stage.kind].cost(stage) for stage in fitted.stages)


def learner_for(model: Stage) -> str:
    """The --model that usually makes one like it."""
    learner = STAGE_ROWS[model.kind].learner
    return learner if isinstance(learner, str) else learner(model)


def trigger_fields(events: Events) -> dict[str, object]:
    """By the names that --set gives them."""
    trigger = events.trigger
    return {"level": trigger.level, "pause": trigger.pause, "max_length": events.length}


def level_text(events: Events) -> str:
    """The channels' levels, to four digits or else to the nearest whole number."""
    texts = [f"{level:.4g}" if level < 1000 else f"{level:.0f}" for level in events.levels()]
    return texts[0] if len(set(texts)) == 1 else f"its level ({', '.join(texts)})"


def describe_trigger(events: Events) -> str:
    """When an event starts and ends."""
    trigger = events.trigger
    return (
        f"an event starts when a channel swings by over {level_text(events)} within "
        f"{trigger.span:,} samples, and ends after {trigger.pause:,} of rest"
    )
