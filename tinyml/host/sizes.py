"""What a model takes of a board's heap and disk, with its bundle's code.

The figures for the code are round, and a little above what the 32-bit interpreter needs, with the
code in RAM. tests/boards/test_bundle.py holds them to that.
"""

from tinyml.models.listening import Listening
from tinyml.models.predictor import Predictor
from tinyml.host.data.recordings.feature_names import summary_of

KB = 1024
PICO_HEAP = 220 * KB  # what its stock firmware leaves free
CODE_ON_DISK = 64 * KB
CODE_TO_PREDICT = 38 * KB
CODE_FOR_RAW_ROWS, CODE_FOR_A_SENSOR, CODE_FOR_A_FEATURE = 16 * KB, 10 * KB, 9 * KB  # besides
CODE_FOR_INTEGERS = 8 * KB  # likewise: machine code is bulky
CODE_TO_TRAIN = 90 * KB  # for a pipeline


def heap_to_predict(fitted: Predictor) -> int:
    """The model's buffers, and the code that loads and runs it."""
    if isinstance(fitted.stream, Listening):
        extra = CODE_FOR_A_SENSOR + CODE_FOR_A_FEATURE
    elif fitted.stream:
        extra = CODE_FOR_A_SENSOR + CODE_FOR_A_FEATURE * len(summary_of(fitted.stream).features)
    else:
        extra = CODE_FOR_RAW_ROWS if fitted.takes_cells or fitted.recipe_json else 0
    if fitted.model and fitted.model.integer:
        extra += CODE_FOR_INTEGERS
    return CODE_TO_PREDICT + extra + fitted.nbytes()


def heap_to_import(fitted: Predictor, file_size: int, march: str | None) -> int:
    """That of an exported .mpy. An 8-bit model in machine code uses its numbers where they lie.

    Any other makes arrays of them, and loaded bytecode is up to twice as large as its file.
    """
    in_place = fitted.model.nbytes() if march and fitted.model and fitted.model.integer else 0
    buffers = fitted.stream.nbytes() if fitted.stream else 0
    return 2 * file_size - min(in_place, file_size) + buffers + 8 * KB


def on_a_board(heap: int, disk: int) -> str:
    """In words, with a warning if that is too much for a Pico."""
    words = f"about {in_kb(heap)} of heap and {in_kb(disk)} of disk, with its code"
    if heap > PICO_HEAP:
        words += (
            f". That is too big for a Pico, which has {in_kb(PICO_HEAP)} of heap: "
            "try --int8, or `tinyml tune --max-bytes`"
        )
    return words


def in_kb(size: int) -> str:
    """Rounded up."""
    return f"{-(-size // KB):,} KB"
