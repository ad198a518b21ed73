// A stand-in for the RP2040's boot ROM: the tables in which the SDK looks up its routines, and
// those that MicroPython calls. Floats are libgcc's, so they take more cycles than a real Pico's.

#include <stdint.h>

uint32_t look_up(const uint16_t *table, uint32_t code) {
    for (; table[0]; table += 2) {
        if (table[0] == code) {
            return table[1];
        }
    }
    return 0;
}

uint32_t count_ones(uint32_t x) { return __builtin_popcount(x); }
uint32_t leading_zeros(uint32_t x) { return x ? __builtin_clz(x) : 32; }
uint32_t trailing_zeros(uint32_t x) { return x ? __builtin_ctz(x) : 32; }

uint32_t reverse_bits(uint32_t x) {
    uint32_t reversed = 0;
    for (int i = 0; i < 32; i++, x >>= 1) {
        reversed = reversed << 1 | (x & 1);
    }
    return reversed;
}

void *fill(char *to, int value, uint32_t n) {
    while (n--) {
        to[n] = value;
    }
    return to;
}

void *copy(char *to, const char *from, uint32_t n) {
    for (uint32_t i = 0; i < n; i++) {
        to[i] = from[i];
    }
    return to;
}

// tests/runtimes/pico.mjs acts on these breakpoints.
void erase_flash(void) { __asm("bkpt 1"); }
void program_flash(void) { __asm("bkpt 2"); }
void missing(void) { __asm("bkpt 3"); }
void nothing(void) {}

// The routines for one type of float, and their table. The ROM rounds to an integer downwards.
#define FLOATS(T, Other)                                                                  \
    T T##_add(T a, T b) { return a + b; }                                                 \
    T T##_subtract(T a, T b) { return a - b; }                                            \
    T T##_multiply(T a, T b) { return a * b; }                                            \
    T T##_divide(T a, T b) { return a / b; }                                              \
    int32_t T##_to_int(T a) { return (int32_t)a - ((int32_t)a > a); }                     \
    uint32_t T##_to_uint(T a) { return a; }                                               \
    int64_t T##_to_int64(T a) { return (int64_t)a - ((int64_t)a > a); }                   \
    uint64_t T##_to_uint64(T a) { return a; }                                             \
    Other T##_to_other(T a) { return a; }                                                 \
    T T##_of_int(int32_t a) { return a; }                                                 \
    T T##_of_uint(uint32_t a) { return a; }                                               \
    T T##_of_int64(int64_t a) { return a; }                                               \
    T T##_of_uint64(uint64_t a) { return a; }                                             \
    void *const T##_table[] = {                                                           \
        [0 ... 30] = missing,                                                             \
        [0] = T##_add, [1] = T##_subtract, [2] = T##_multiply, [3] = T##_divide,          \
        [7] = T##_to_int, [9] = T##_to_uint, [11] = T##_of_int, [13] = T##_of_uint,       \
        [23] = T##_of_int64, [25] = T##_of_uint64, [27] = T##_to_int64,                   \
        [29] = T##_to_uint64, [31] = T##_to_other,                                        \
    };

FLOATS(float, double)
FLOATS(double, float)

// The header, and the two lists that pair a code of two letters with an address.
__asm(
    ".macro entry code, address\n .ascii \"\\code\"\n .hword \\address\n .endm\n"
    ".section .head, \"a\"\n"
    "    .word 0x20041f00, 1, 1, 1\n" // the stack, and three vectors that are never taken
    "    .byte 'M, 'u, 1, 3\n"        // the magic number and the version
    "    .hword routines, tables, look_up + 1\n"
    ".text\n"
    ".align 2\n"
    "routines:\n"
    "    entry P3, count_ones+1\n"
    "    entry L3, leading_zeros+1\n"
    "    entry T3, trailing_zeros+1\n"
    "    entry R3, reverse_bits+1\n"
    "    entry MS, fill+1\n"
    "    entry S4, fill+1\n"
    "    entry MC, copy+1\n"
    "    entry C4, copy+1\n"
    "    entry RE, erase_flash+1\n"
    "    entry RP, program_flash+1\n"
    "    entry IF, nothing+1\n" // these four prepare the flash's bus and cache
    "    entry EX, nothing+1\n"
    "    entry FC, nothing+1\n"
    "    entry CX, nothing+1\n"
    "    .hword 0\n"
    "tables:\n"
    "    entry SF, float_table\n"
    "    entry SD, double_table\n"
    "    .hword 0\n");
