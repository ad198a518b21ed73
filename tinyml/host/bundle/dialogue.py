"""What a bundle's main.py does with each line that it reads: answer it, or learn from it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from tinyml.models.modes import ModesModel
from tinyml.models.picture import Picture
from tinyml.models.predictor import Predictor
from tinyml.anomaly import latest_worst_feature, worst_feature
from tinyml.host.data import feature_names, recipe_of
from tinyml.host.data.recordings.feature_sets import is_sound
from tinyml.host.kinds import describe_frame

MAX_FEATURES_LISTED = 64

PREDICT = """\
        row = {row}
        answer = model.predict_one(row)
        print({answer})"""
ROW_OF_NUMBERS = '[float(cell) for cell in line.split(",")]'
ROW_OF_TIMES = '[int(cell) if cell.strip().isdigit() else float(cell) for cell in line.split(",")]'
BY_NAME_OR = 'json.loads(line) if line[0] == "{" else '
ROW_OF_CELLS = 'json.loads(line if line[0] in "[{" else "[" + line + "]")'
PUSH = """\
        answer = model.push([float(cell) for cell in line.split(",")])
        if answer is not None:
            print({answer})"""
PUSH_BLOCK = """\
        for answer in model.push_block(samples_of(line)):
            print({answer})"""
PUSH_BLOCK_TO_DETECTOR = """\
        answers = model.push_block(samples_of(line))
        for answer in answers[:-1]:  # only the latest one's features are kept
            print(answer)
        for answer in answers[-1:]:
            print({answer})"""
SAVE = """\
        if line == "save":
            try:
                save(model, FILE, resumable=True)
            except OSError as error:  # a read-only or full disk: it still knows what it learned
                print("error: cannot save", FILE, error)
            continue
"""
SPLIT = """\
        line, mark, label = {split}
"""
LESSON = '''

def lesson_in(line):
    """`line.partition("=")`, but for any = within JSON's quotation marks."""
    quoted = escaped = False
    for at, letter in enumerate(line):
        if letter == "=" and not quoted:
            return line[:at], letter, line[at + 1 :]
        if letter == '"' and not escaped:
            quoted = not quoted
        escaped = letter == "\\\\" and not escaped
    return line, "", ""
'''
ONLY_NORMAL = """\
        if mark and label.strip() != "normal":
            raise ValueError("a detector learns only what is normal, so end with =normal")
"""
TEACH_LATEST = """\
        if mark and not line:
            model.learn_latest({label})
            continue
"""
TEACH = """\
        if mark:
            model.learn_one({row}, {label})
            continue
"""
SAMPLES = '''

def samples_of(line):
    """A line holds any number of samples. Those in an array("h") are the quickest by far."""
    numbers = [float(cell) for cell in line.split(",")]
    if all(-32768 <= number <= 32767 and number == int(number) for number in numbers):
        return array("h", [int(number) for number in numbers])
    return numbers
'''
FAULT = '''

def with_fault(answer, j):
    """1 for a normal row, or else -1 and the name of feature j, which is most at fault."""
    if answer == 1:
        return answer
    return "%d %s" % (answer, {names}[j] if {names} else "feature %d" % j)
'''
DIGITS = '''

def in_full(x):
    """An answer with all its digits. In single precision, `print` shows only seven of nine."""
    if isinstance(x, list):
        return "[" + ", ".join(in_full(value) for value in x) + "]"
    if not isinstance(x, float) or not math.isfinite(x) or x + x * 1e-9 != x:
        return str(x)
    fraction, power = math.frexp(abs(x))
    places = max(1, 9 - power * 3 // 10)
    exact = int(fraction * 2**24) * 10**places << max(power, 0)  # so no float is rounded
    scaled = ((exact >> (23 - min(power, 0))) + 1) // 2
    whole, part = divmod(scaled, 10**places)
    decimals = str(10**places + part)[1:].rstrip("0") or "0"
    return ("-" if x < 0 else "") + str(whole) + "." + decimals
'''


@dataclass
class Dialogue:
    """The pieces of main.py that depend on what the model takes and gives."""

    handling: str = ""  # of a line
    answer: str = ""  # the expression that is printed
    about: str = ""  # for the docstring
    constants: str = ""
    functions: str = ""
    standard_imports: list[str] = field(default_factory=lambda: ["import sys"])
    used: list[Callable[..., object]] = field(default_factory=list)  # what it imports of ours


def dialogue_for(fitted: Predictor, teaches: bool) -> Dialogue:
    """If it `teaches`, the model is a pipeline that can learn."""
    recipe, stream = recipe_of(fitted), fitted.stream
    dialogue = Dialogue(constants=_listing("FEATURES", recipe.features()))
    answering, is_detector = PUSH if stream else PREDICT, isinstance(fitted.model, ModesModel)
    row, in_blocks = ROW_OF_NUMBERS, bool(stream) and is_sound(recipe.rate)
    if fitted.takes_all_digits and not stream:
        row = ROW_OF_TIMES
    if in_blocks:
        answering = PUSH_BLOCK_TO_DETECTOR if is_detector else PUSH_BLOCK
        dialogue.about = (
            f"\nThe model expects {recipe.rate:g} samples a second. Read a microphone into an "
            'array("h"),\nas with machine.I2S.readinto, and pass that to `model.push_block`.'
        )
        dialogue.standard_imports.append("from array import array")
        dialogue.functions += SAMPLES
    elif stream:
        dialogue.about = '\nA sample in an array("h") goes through `model.push` far more quickly.'
    elif fitted.takes_cells:
        row = ROW_OF_CELLS
        dialogue.about = "\nA line is a row in JSON: text has quotation marks, and a gap is null."
        dialogue.standard_imports.insert(0, "import json")
    elif isinstance(first := fitted.stages[0], Picture):
        dialogue.about = f"\nFrom a camera, pass `model.predict_one`\n{describe_frame(first)}."
    elif fitted.recipe_json:
        row = BY_NAME_OR + row
        dialogue.about = "\nA line may also be a JSON object, with a table's cells by column name."
        dialogue.standard_imports.insert(0, "import json")
    if teaches:
        _add_teaching(dialogue, fitted, row, in_blocks)
    answer = _with_fault(dialogue, fitted) if is_detector else _plain_answer(dialogue, fitted)
    dialogue.answer = answer
    dialogue.handling += answering.format(row=row, answer=answer)
    return dialogue


def _add_teaching(dialogue: Dialogue, fitted: Predictor, row: str, in_blocks: bool) -> None:
    stream, word = fitted.stream, "LABEL"
    are_events = bool(stream and stream.takes_recordings)
    takes_json = "import json" in dialogue.standard_imports
    split = "lesson_in(line)" if takes_json else 'line.partition("=")'
    dialogue.handling += SAVE + SPLIT.format(split=split)
    dialogue.functions += LESSON if takes_json else ""
    if isinstance(fitted.model, ModesModel):
        label, word = "1", "normal"
        dialogue.handling += ONLY_NORMAL
    else:
        label = f"{type(fitted.classes_[0]).__name__ if fitted.head else 'float'}(label.strip())"
    if stream:
        dialogue.handling += TEACH_LATEST.format(label=label)
        thing = "event" if are_events else "window"
        dialogue.about += f'\nThe line "={word}" teaches the latest {thing}.'
    if not (in_blocks or are_events):
        dialogue.handling += TEACH.format(row=row, label=label)
        dialogue.about += f'\nThe line "NUMBERS={word}" teaches those numbers.'
        dialogue.about += f'\nA row in JSON, followed by "={word}", does so too.' * takes_json
    dialogue.about += '\nThe line "save" keeps what it learned.'


def _with_fault(dialogue: Dialogue, fitted: Predictor) -> str:
    """The expression that prints a detector's answer. What it needs is added to the dialogue."""
    if not fitted.stream:
        dialogue.used.append(worst_feature)
        dialogue.functions += FAULT.format(names="FEATURES")
        return "with_fault(answer, worst_feature(model, [row])[0])"
    dialogue.used.append(latest_worst_feature)
    dialogue.functions += FAULT.format(names="DERIVED")
    dialogue.constants += _listing("DERIVED", feature_names(fitted))
    return "with_fault(answer, latest_worst_feature(model))"


def _plain_answer(dialogue: Dialogue, fitted: Predictor) -> str:
    """The same for any other model."""
    if not _has_many_digits(fitted):
        return "answer"
    dialogue.standard_imports.insert(0, "import math")
    dialogue.functions += DIGITS
    return "in_full(answer)"


def _listing(constant: str, names: list[str]) -> str:
    value = ascii(tuple(names)) if len(names) <= MAX_FEATURES_LISTED else "()  # see tinyml info"
    return f"{constant} = {value}\n"


def _has_many_digits(fitted: Predictor) -> bool:
    """Whether an answer can be a float that seven digits do not give."""
    return not fitted.head or any(
        isinstance(label, float) and float(f"{label:.7g}") != label for label in fitted.classes_
    )
