"""`round_row` of rounding.py, for a list or tuple of floats and integers, and levels of one byte.

Asking MicroPython for a number takes longer than rounding it, so this reads the objects themselves.
A small integer n is the word 2n + 1. A float is the address of two words: its type, and its bits.
Some builds differ, so each call first looks at two numbers that it knows.

The arithmetic is that of `_exact_level` in viper/rounding.py. With `step` for the scale's 24
digits, a number is counted in units of which the scale has 2 * step. That count may need 51 bits,
so it is kept twice: `high` is all but its last 20 bits, and `low` is its last 32. A Cortex-M0 has
no division. So `high` gives a guess at the level, and `low` an exact remainder, which corrects it.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.ops.hints import *  # noqa: F403  # the registers, labels and instructions


# r0 is the row's items, r1 those of (1.0, 1), and r3 the width. r2 is five cells, of which the
# first three hold the addresses of the centres, the scales and the levels. It returns 0 if it gives
# up: at any other object, and at a value or a centre that is over 2 ** 25 steps from zero.
@micropython.asm_thumb
def byte_levels(r0, r1, r2, r3):  # type: (Register, Register, Register, Register) -> None
    ldr(r4, [r1, 4])
    cmp(r4, 3)
    bne(GIVE_UP)
    ldr(r4, [r1, 0])
    lsl(r5, r4, 30)
    bne(GIVE_UP)
    ldr(r5, [r4, 4])
    mov(r6, 127)
    lsl(r6, r6, 23)  # the bits of 1.0
    cmp(r5, r6)
    bne(GIVE_UP)
    ldr(r4, [r4, 0])
    mov(r12, r4)  # the type of a float
    lsl(r3, r3, 2)  # 4 * the column, from the last down
    b(NEXT)

    # A subroutine. From a float's bits in r4, it makes `high` in r4 and `low` in r5.
    label(COUNT)
    lsl(r5, r4, 1)
    beq(ZERO)
    lsr(r6, r5, 24)
    sub(r6, 1)
    lsl(r6, r6, 24)
    sub(r5, r5, r6)
    lsl(r5, r5, 5)  # its digits, times 64
    lsl(r6, r4, 1)  # its sign falls into the carry
    bcc(SIGNED)
    neg(r5, r5)
    label(SIGNED)
    lsr(r6, r6, 24)
    sub(r6, r7, r6)
    bmi(GIVE_UP)  # as at an infinity or a NaN
    label(SHIFT)  # a second way in, with digits in r5 that `high` has r6 places to the right
    mov(r4, r5)
    asr(r4, r6)
    sub(r6, 20)
    bmi(LARGE)
    asr(r5, r6)
    bx(lr)
    label(LARGE)
    neg(r6, r6)
    lsl(r5, r6)
    bx(lr)
    label(ZERO)
    mov(r4, 0)
    bx(lr)

    label(GIVE_UP)
    mov(r0, 0)
    b(END)

    label(INTEGER)
    asr(r5, r4, 1)
    asr(r4, r5, 24)
    add(r4, 1)
    cmp(r4, 1)
    bhi(GIVE_UP)  # a float might not hold it exactly
    mov(r6, r7)
    sub(r6, 156)
    bpl(ALIGNED)
    neg(r6, r6)
    mov(r4, r5)
    lsl(r5, r6)
    mov(r7, r5)
    asr(r7, r6)
    cmp(r7, r4)
    bne(GIVE_UP)
    mov(r6, 0)
    label(ALIGNED)
    bl(SHIFT)
    b(GAP)

    label(COLUMN)
    ldr(r4, [r2, 4])
    data(2, 0x58E1)  # ldr r1, [r4, r3]
    lsr(r7, r1, 23)
    sub(r4, r7, 1)
    lsl(r5, r4, 23)
    sub(r1, r1, r5)  # `step`
    add(r7, 25)  # the largest exponent that fits
    sub(r4, 31)
    lsr(r4, r4, 7)
    bne(GIVE_UP)  # the scale is not from 2 ** -95 to 2 ** 33

    ldr(r4, [r2, 0])
    data(2, 0x58E4)  # ldr r4, [r4, r3]
    bl(COUNT)
    str(r4, [r2, 12])
    str(r5, [r2, 16])

    data(2, 0x58C4)  # ldr r4, [r0, r3]
    lsl(r5, r4, 31)  # bit 0 becomes the sign, and bit 1 the carry
    bmi(INTEGER)
    bcs(GIVE_UP)
    ldr(r5, [r4, 0])
    data(2, 0x4565)  # cmp r5, r12
    bne(GIVE_UP)
    ldr(r4, [r4, 4])
    bl(COUNT)

    label(GAP)  # the value less the centre
    ldr(r6, [r2, 12])
    sub(r4, r4, r6)
    bvs(GIVE_UP)
    asr(r6, r4, 12)
    add(r6, 1)
    cmp(r6, 1)
    bhi(SATURATE)
    ldr(r6, [r2, 16])
    sub(r5, r5, r6)
    add(r5, r5, r1)  # and half a level

    lsr(r6, r1, 17)  # from 1/2 to 1, 1 / m is within 7% of (3/2 - m) * 15/8
    mov(r7, 192)
    sub(r7, r7, r6)
    mul(r4, r7)
    asr(r6, r4, 4)
    sub(r4, r4, r6)
    asr(r4, r4, 11)  # the guess
    add(r1, r1, r1)
    mov(r6, r1)
    mul(r6, r4)
    sub(r5, r5, r6)  # the remainder
    label(UP)
    add(r4, 1)
    sub(r5, r5, r1)
    bpl(UP)
    label(DOWN)
    sub(r4, 1)
    add(r5, r5, r1)
    bmi(DOWN)

    data(2, 0xB266)  # sxtb r6, r4
    cmp(r6, r4)
    beq(STORE)
    label(SATURATE)
    lsr(r4, r4, 31)
    add(r4, 127)  # as a byte, 128 is -128
    label(STORE)
    ldr(r6, [r2, 8])
    lsr(r7, r3, 2)
    data(2, 0x55F4)  # strb r4, [r6, r7]
    label(NEXT)
    sub(r3, 4)
    bpl(COLUMN)
    mov(r0, 1)
    label(END)
