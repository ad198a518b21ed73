"""Running the C library on the emulated Cortex-M3, and counting as instructions.py does."""

import subprocess
import tempfile
from pathlib import Path

from tests.runtimes.chip import TIMEOUT
from tests.runtimes.tools import GET_BOARDS, program
from tinyml.host.bundle.c_library import c_bundle

FLAGS = (
    "-std=c99 -O2 -Wall -Wextra -Werror -mcpu=cortex-m3 -mthumb --specs=rdimon.specs "
    "-Wl,--section-start=.vectors=0"
)
QEMU_OPTIONS = (
    "-machine mps2-an385 -display none -monitor none -serial none -semihosting -icount shift=0"
)
MAIN = r"""
#include <stdio.h>

#include "model.h"
#include "rows.h"
#include "tinyml.h"

#define TIMER ((volatile uint32_t *)0x40000000)
enum { CONTROL, VALUE, RELOAD, INSTRUCTIONS_PER_TICK = 40, WORK_WORDS = 4096 };

void _start(void);
__attribute__((section(".vectors"), used)) static void (*const vectors[])(void) = {
    (void (*)(void))0x00400000, _start};

int main(void) {
    static tml_word work[WORK_WORDS];
    tml_model model;
    if (tml_open(&model, tml_model_data, sizeof tml_model_data)) return 1;
    if (model.work_words > WORK_WORDS) return 2;
    for (size_t r = 0; r < sizeof rows / sizeof rows[0]; r++) {
        int c;
        TIMER[RELOAD] = UINT32_MAX, TIMER[CONTROL] = 1, TIMER[VALUE] = UINT32_MAX;
        tml_status status = tml_predict_quantized(&model, rows[r], work, NULL, &c);
        unsigned long ticks = UINT32_MAX - TIMER[VALUE];
        if (status) return 3;
        printf("%d %lu\n", c, INSTRUCTIONS_PER_TICK * ticks);
    }
    return 0;
}
"""


def predict(content, rows):
    """For an 8-bit model's file and rows of bytes: each row's class number, and instructions."""
    values = str([list(row) for row in rows]).replace("[", "{").replace("]", "}")
    table = f"#include <stdint.h>\nstatic const int8_t rows[][{len(rows[0])}] = {values};\n"
    files = {**c_bundle(content).files, "main.c": MAIN.encode(), "rows.h": table.encode()}
    compiler = program("arm-none-eabi-gcc", GET_BOARDS)
    qemu = program("qemu-system-arm", GET_BOARDS)
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_bytes(text)
        sources = [name for name in files if name.endswith(".c")]
        build = [compiler, *FLAGS.split(), *sources, "-lm", "-o", "main.elf"]
        subprocess.run(build, cwd=folder, check=True)
        boot = [qemu, *QEMU_OPTIONS.split(), "-kernel", "main.elf"]
        printed = subprocess.check_output(boot, cwd=folder, timeout=TIMEOUT, text=True)
    numbers = [int(word) for word in printed.split()]
    return numbers[0::2], numbers[1::2]
