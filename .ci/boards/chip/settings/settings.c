// Two settings that a test chooses at boot, so that one firmware serves for all. QEMU writes them
// to the start of the board's second RAM, which the port leaves unused: see tests/runtimes/chip.py.
// Without them that RAM is zero, and the firmware behaves as the plain port does.
//
// The linker sends each call of f to __wrap_f, and names the original __real_f.

#include <stdint.h>

#include "py/reader.h"

typedef struct {
    uint32_t heap_bytes;
    uint32_t copy_code;
} settings_t;

#define SETTINGS ((const settings_t *)0x20000000)
#define HEAP ((char *)0x20001000)

void __real_gc_init(void *start, void *end);

void __wrap_gc_init(void *start, void *end) {
    if (SETTINGS->heap_bytes) {
        start = HEAP;
        end = HEAP + SETTINGS->heap_bytes;
    }
    __real_gc_init(start, end);
}

const uint8_t *__real_mp_reader_try_read_rom(mp_reader_t *reader, size_t length);

// When this gives NULL, an import copies the bytecode and strings to the heap, as from littlefs.
const uint8_t *__wrap_mp_reader_try_read_rom(mp_reader_t *reader, size_t length) {
    return SETTINGS->copy_code ? NULL : __real_mp_reader_try_read_rom(reader, length);
}
