"""What `train`, `evaluate` and `predict` do for a model that listens."""

import io
from argparse import Namespace
from collections.abc import Iterator, Sequence

from tinyml.core.hints import Label
from tinyml.models.listening_predictor import ListeningPredictor
from tinyml.models.predictor import as_predictor
from tinyml.models.recipe import NumericColumn
from tinyml.solvers.listening.recordings import Recordings, recordings_in, total_length
from tinyml.host import sizes
from tinyml.host.cli import options
from tinyml.host.cli.console import Report, Status, print_notes
from tinyml.host.data import Recipe
from tinyml.host.data.recordings.file_labels import labels_for_training
from tinyml.host.data.recordings.listening import each_sound, read_sounds, words_in
from tinyml.host.data.settings import Settings, parse_assignments
from tinyml.host.files import check_output, model_bytes, write_file
from tinyml.host.text import grid, listed
from tinyml.host.training.fitting import warnings_heard
from tinyml.host.training.hearing import NOISY_DECIBELS, Hearing, hear, in_noise
from tinyml.modelfile import load
from tinyml.quantization import quantize
from tinyml.sensors import Listener

# The options of `train` that mean nothing beside --listen:
NEEDLESS = (
    "model target events window step series features magnitude scale folds group group_pattern "
    "metric positive normal resumable ignore keep categorical missing one_per_line"
).split()
ENOUGH_SECONDS = 300  # of held-out background, for a threshold
SURE_COUNT = 3  # a rate that would give so many false alarms shows, 19 times in 20


def train(args: Namespace) -> None:
    """Fit, save, and report on the recordings that were held out."""
    for name in NEEDLESS:
        if getattr(args, name):
            raise ValueError(f"--{name.replace('_', '-')} does not go with --listen")
    check_output(args.output, *options.input_files(args.data, *args.more))
    file = options.data_file(args)
    sounds = read_sounds(file, args.rate)
    X = [sound.channels[0] for sound in each_sound(sounds)]
    y = [str(label) for label in labels_for_training(sounds, file, None)]
    listener = Listener(round(sounds.samples.rate or 0), random_state=args.seed)
    if args.false_alarms:
        listener.set_params(false_alarms=args.false_alarms)
    params = parse_assignments(args.set)
    if "rate" in params:
        raise ValueError("give the rate with --rate, which also resamples the files")
    listener.set_params(**params)

    with Status() as status, warnings_heard() as heard:
        taught, held = recordings_in(X, y, listener.rate).split(listener.rate)
        listener.fit(X, y, status.follow("learning, which takes minutes"))
        recordings = held.all_takes() + [("other", sound) for sound in held.background()]
        model = as_predictor(listener)
        if args.int8:
            model = quantize(model, [sound.channels[0] for _, sound in recordings])
        recipe = Recipe([NumericColumn("1", 0)], rate=listener.rate)
        recipe.label_pattern = file.label_pattern or ""
        recipe.settings = Settings(args.set, None, args.seed)
        content = model_bytes(model, recipe.to_bytes())
        write_file(args.output, content)
        saved = ListeningPredictor(load(io.BytesIO(content)).stages)
        follow = status.follow("listening to what was held out")
        hearing = hear(saved, recordings, follow)
        noisy = hear(saved, in_noise(held, 2 * saved.stream.length, args.seed), follow)

    notes = sounds.notes + list(dict.fromkeys(heard))
    if hearing.seconds < ENOUGH_SECONDS:
        notes.append(
            f"{_duration(hearing.seconds)} of held-out background is too little to set a threshold "
            "by; give it 20 minutes or more of speech and noise"
        )
    if not args.int8:
        notes.append("a board can keep up with the sound only in 8 bits: add --int8")
    heap = sizes.heap_to_predict(saved)
    fields: dict[str, object] = {
        "model": "listener",
        "words": sorted(taught.takes),
        "rate": listener.rate,
        "notes": notes,
        "threshold": listener.threshold_,
        "false_alarms_asked": listener.false_alarms,
        **_fields(hearing),
        "misses_in_noise": noisy.misses.total(),
        "file": args.output,
        "file_bytes": len(content),
        "predict_ram_bytes": saved.nbytes(),
        "board_heap_bytes": heap,
    }
    lines = [
        f"Trained a listener{' in 8 bits' * args.int8} on {_describe(taught, listener.rate)}.",
        f"Threshold: {listener.threshold_:.2f}, set on held-out sound for "
        f"--false-alarms {listener.false_alarms:g} an hour.",
        *_miss_lines(hearing, "held-out takes"),
        f"Misses with noise {NOISY_DECIBELS} dB under them: {_share(noisy)}",
        f"{_false_alarm_line(hearing)}, which also set the threshold",
        f"To confirm the rate, evaluate on {_duration(3600 * SURE_COUNT / listener.false_alarms)} "
        "of other background.",
        f"Saved {args.output}: {len(content):,} bytes.",
        f"On a board it takes {sizes.on_a_board(heap, len(content) + sizes.CODE_ON_DISK)}.",
    ]
    Report(fields, lines, notes).show(args.json)


def evaluate(listener: ListeningPredictor, args: Namespace) -> None:
    """Report the misses in the words' files, and the false alarms in the others."""
    if args.metric or args.positive or args.target:
        raise ValueError("a model that listens is judged by its misses and false alarms alone")
    file = options.data_file(args)
    sounds = read_sounds(file, listener.stream.rate)
    labels, notes = words_in(sounds, file, listener), sounds.notes
    with Status() as status:
        hearing = hear(listener, zip(labels, each_sound(sounds)), status.follow("listening"))
    lines = _miss_lines(hearing, "takes") if hearing.takes else []
    if not hearing.seconds:
        notes.append("there is no background to judge false alarms by: add a folder named other")
    else:
        lines.append(_false_alarm_line(hearing))
        if hearing.n_false_alarms < SURE_COUNT and hearing.seconds < 3600:
            notes.append(
                f"{_duration(hearing.seconds)} of background is too little to judge by: a rate of "
                f"{3600 * (SURE_COUNT + 1.7 * hearing.n_false_alarms) / hearing.seconds:,.0f} an "
                "hour could give so few false alarms"
            )
    Report({"notes": notes, **_fields(hearing)}, lines, notes).show(args.json)


def predictions(listener: ListeningPredictor, args: Namespace) -> Iterator[Sequence[object]]:
    """A header, and a line for each word that is heard, with the samples that were judged."""
    if args.probabilities:
        raise ValueError("a model that listens has a threshold, and no probabilities")
    stream = listener.stream
    sounds = read_sounds(options.data_file(args), stream.rate)
    lag = (stream.n_averaged + 1) * stream.step // 2  # from the middle of those at the peak
    yield ["file", "start", "end", "prediction"]
    with Status() as status:
        for recording, sound in zip(sounds.recordings, each_sound(sounds)):
            status.show(f"listening to {recording.path}")
            for end, _, word in listener.follow(sound.channels[0]):
                if word is not None:
                    ends = (
                        min(max(end - lag - back, 0), sound.length) for back in (stream.length, 0)
                    )
                    places = [recording.place(recording.start + at) for at in ends]
                    yield [recording.path, *places, word]
    print_notes(sounds.notes)


def _describe(taught: Recordings, rate: int) -> str:
    seconds = total_length(taught.background()) / rate
    return (
        f"{len(taught.all_takes()):,} takes of {listed(sorted(taught.takes), 5)} and "
        f"{_duration(seconds)} of background, at {rate:,} samples a second"
    )


def _fields(hearing: Hearing) -> dict[str, object]:
    return {
        "takes": hearing.takes.total(),
        "misses": hearing.misses.total(),
        "misses_by_word": {word: hearing.misses[word] for word in hearing.takes},
        "extra_reports": hearing.n_extra,
        "background_seconds": hearing.seconds,
        "false_alarms": hearing.n_false_alarms,
        "false_alarms_an_hour": hearing.per_hour(),
    }


def _miss_lines(hearing: Hearing, things: str) -> list[str]:
    lines = [f"Misses in a stream of {things}: {_share(hearing)}"]
    if len(hearing.takes) > 1:
        rows: list[tuple[Label, object, object]] = [("word", "takes", "misses")]
        rows += [(word, count, hearing.misses[word]) for word, count in hearing.takes.items()]
        lines.append(grid(rows))
    if hearing.n_extra:
        lines.append(f"Wrong or repeated words in them: {hearing.n_extra:,}")
    return lines


def _share(hearing: Hearing) -> str:
    n_misses, n_takes = hearing.misses.total(), hearing.takes.total()
    return f"{n_misses:,} of {n_takes:,} ({n_misses / n_takes:.0%})"


def _false_alarm_line(hearing: Hearing) -> str:
    return (
        f"False alarms: {hearing.per_hour():,.1f} an hour, from {hearing.n_false_alarms:,} in "
        f"{_duration(hearing.seconds)} of background"
    )


def _duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 7200 else f"{seconds / 3600:,.0f} hours"
