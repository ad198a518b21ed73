"""Cases made from a user's own model and rows. They expect the answers of this package.

A port rounds differently, and near a threshold or a tie that changes an answer by much. So each
row is also nudged by a few roundings, and a port may go as far astray as those copies do.
"""

import io
import random
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from tinyml.core.buffers import packed
from tinyml.models import probabilities
from tinyml.models.head import NO_LINK, SHARES
from tinyml.models.kinds import version_for
from tinyml.models.predictor import Predictor
from tinyml.models.stage import Stream
from tinyml.host.conformance.suite import Case
from tinyml.host.data import Dataset
from tinyml.host.data.recordings.samples import Cuts
from tinyml.modelfile import save

ROWS_A_CASE = 20
NUDGE = 2.0**-20  # of each value: 8 to 16 roundings in single precision
N_NUDGED = 4  # copies
OUTPUT_SLACK = 1e-4  # of the largest output in a case
FEATURE_SLACK = 1e-3  # of a feature's largest value in a recording, since they sum many samples
MAX_STREAM_VALUES = 200_000  # from the start of each recording
MODEL_PROFILES = {1: "predict", 2: "models-2", 3: "models-3"}  # by the format's version
STREAM_PROFILES = {1: "predict", 2: "signals", 3: "signals-3"}

Row: TypeAlias = list[float]
Step: TypeAlias = Callable[[Row], Sequence[float]]


def cases_for(fitted: Predictor, data: Dataset) -> list[Case]:
    """`data` holds the rows as the model takes them, and behind a stream their samples too."""
    maker = _Maker(fitted)
    cases: list[Case] = []
    if fitted.stream and data.cuts:
        cases += maker.streams(fitted.stream, data.cuts)
    for start in range(0, len(data.X), ROWS_A_CASE):
        numbers = range(start, min(start + ROWS_A_CASE, len(data.X)))
        cases += maker.predictions([list(data.X[i]) for i in numbers], f"{start}-{numbers[-1]}")
    return cases


class _Maker:
    def __init__(self, fitted: Predictor) -> None:
        self.fitted = fitted
        self.chance = random.Random(0)
        file = io.BytesIO()
        save(fitted, file)
        self.file = {"bytes": file.getvalue().hex()}
        stages = [stage for stage in fitted.stages if stage is not fitted.stream]
        self.profile = MODEL_PROFILES[version_for([stage.kind for stage in stages])]

    def streams(self, stream: Stream, cuts: Cuts) -> Iterator[Case]:
        profile = STREAM_PROFILES[version_for([stream.kind])]
        for number, recording in enumerate(cuts.recordings):
            stop = min(recording.stop, recording.start + MAX_STREAM_VALUES // stream.n_inputs)
            samples = [list(map(float, row)) for row in cuts.samples.rows(recording.start, stop)]
            found = list(map(stream.fresh().push, samples))
            nudged = list(map(stream.fresh().push, map(self._nudged, samples)))
            largest = [max(map(abs, column)) for column in zip(*filter(None, found))]
            slack = [FEATURE_SLACK * value for value in largest]
            expected = [
                row and _within([row, other or row], slack) for row, other in zip(found, nudged)
            ]
            subject = f"the features of the samples from {recording.path}"
            yield self._case("stream", str(number), profile, subject, samples, expected)

    def predictions(self, rows: list[Row], name: str) -> Iterator[Case]:
        fitted, model, head = self.fitted, self.fitted.model, self.fitted.head
        copies = [[row] + [self._nudged(row) for _ in range(N_NUDGED)] for row in rows]
        seen = [[list(fitted.features_of(row, 0)) for row in each] for each in copies]

        def case(op: str, subject: str, expected: list[object]) -> Case:
            return self._case(op, name, self.profile, subject, rows, expected)

        if model and model.integer:
            yield from self._integers(rows, seen, name)
        elif fitted.transforms:
            yield case("transform", "the rows as the model sees them", _near(seen, list))
        if model:
            yield case("outputs", "the model's outputs", _near(seen, fitted.outputs_of))
        if head:
            labels = [dict.fromkeys(map(fitted.answer_for, each)) for each in seen]
            yield case("label", "the labels", [{"one_of": list(each)} for each in labels])
        if head and (head.rule == SHARES or head.link != NO_LINK):
            chances = _near(
                seen, lambda row: probabilities.of_classes(head, fitted.outputs_of(row))
            )
            yield case("proba", "the probabilities", chances)

    def _integers(self, rows: list[Row], seen: list[list[Row]], name: str) -> Iterator[Case]:
        fitted, model = self.fitted, self.fitted.model
        assert model
        profile = "8-bit" if self.profile == "predict" else self.profile
        expected = [_within(each, [0.0] * model.n_inputs) for each in seen]
        yield self._case("levels", name, profile, "the rows as bytes", rows, expected)
        in_bytes = [[int(level) for level in each[0]] for each in seen]
        expected = []
        for row in in_bytes:
            label = fitted.predict_quantized(row) if fitted.head else None
            shared = model.apply(packed("b", row))
            expected.append([[model.output(shared, m) for m in range(model.n_outputs)], label])
        yield self._case("sums", name, profile, "the integer outputs", in_bytes, expected)

    def _nudged(self, row: Row) -> Row:
        return [value * (1 - self.chance.choice((-NUDGE, NUDGE))) for value in row]

    def _case(
        self,
        op: str,
        name: str,
        profile: str,
        subject: str,
        rows: Sequence[Sequence[float]],
        expected: Sequence[object],
    ) -> Case:
        return Case(
            op=op,
            profile=profile,
            id=f"{op}/{name}",
            rule="",
            catches=f"a difference from Python in {subject}",
            source="tinyml",
            args=[self.file, rows],
            expect=expected,
        )


def _near(seen: list[list[Row]], step: Step) -> list[object]:
    """What the step may give for each row, which `seen` lists before its nudged copies."""
    results = [[list(step(row)) for row in copies] for copies in seen]
    largest = max(abs(value) for own, *_ in results for value in own)
    return [_within(each, [OUTPUT_SLACK * largest] * len(each[0])) for each in results]


def _within(results: list[Row], slack: Row) -> object:
    """Near the first result: as far as the others lie from it, and the slack beyond."""
    bounds = [
        extra + max(abs(value - values[0]) for value in values)
        for values, extra in zip(zip(*results), slack)
    ]
    return {"near": results[0], "within": bounds}
