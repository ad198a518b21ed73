"""Which files go to a board, and how a program there opens the model."""

import os
import shutil
import sysconfig
from collections.abc import Sequence
from dataclasses import dataclass

from tinyml.models.predictor import Predictor
from tinyml.host.board.firmware import Firmware
from tinyml.host.board.link import GET_EXTRA
from tinyml.host.bundle import Build, micropython_bundle
from tinyml.host.bundle.program import program_for, program_for_export, reading_sensor
from tinyml.host.export.py_files import compiled_module
from tinyml.host.export.py_wiring import Needs

LEAST_CODE_HEAP = 24 * 1024  # what the smallest bundle's modules take, once they are loaded
WORKINGS = """
from tinyml.models.predictor import as_predictor

def workings(row):
    predictor = as_predictor(model)
    features = predictor.features_of(row, 0)
    return list(features), predictor.outputs_of(features)
"""


@dataclass(frozen=True)
class Payload:
    """`opening` is code that defines `model`, as main.py does, and `workings(row)`.

    That gives the model's inputs and outputs. The model's file is sought beside `__file__`.
    """

    files: dict[str, bytes]
    opening: str
    least_heap: int
    notes: Sequence[str]


def exported_payload(fitted: Predictor, firmware: Firmware, *, reads_sensor: bool) -> Payload:
    """The model as one module that only predicts, compiled for this board."""
    by_name = fitted.takes_cells or (
        bool(fitted.recipe_json) and not (reads_sensor or fitted.stream)
    )
    needs = Needs(True, firmware.march, by_name, workings=True)
    module = compiled_module(fitted, "model", needs, firmware.mpy_version)
    program = program_for_export(fitted)
    main = reading_sensor(fitted, program) if reads_sensor else program.text
    files = {"model.mpy": module, "main.py": main.encode()}
    return Payload(files, program.opening + "\nworkings = model.workings\n", len(module), ())


def bundled_payload(
    fitted: Predictor, content: bytes, firmware: Firmware, *, learn: bool, reads_sensor: bool
) -> Payload:
    """A bundle of the model file's content, compiled for this board."""
    bundle = micropython_bundle(fitted, content, build_for(firmware), learn)
    program = program_for(fitted, content, learn)
    files = bundle.on_board()
    if reads_sensor:
        files["main.py"] = reading_sensor(fitted, program).encode()
    least_heap = LEAST_CODE_HEAP + fitted.nbytes()
    return Payload(files, program.opening + WORKINGS, least_heap, program.notes)


def build_for(firmware: Firmware) -> Build:
    """Compiled, with machine code if the board runs that."""
    return Build(march=firmware.march, mpy_version=firmware.mpy_version)


def require_compiler() -> None:
    """Have mpy-cross on the PATH. pip puts it beside the `tinyml` command, which need not be."""
    if not shutil.which("mpy-cross"):
        os.environ["PATH"] = os.environ.get("PATH", "") + os.pathsep + sysconfig.get_path("scripts")
    if not shutil.which("mpy-cross"):
        raise ValueError(f"this needs mpy-cross, so {GET_EXTRA}")
