"""The sums over rows of integer.py, for `row_sums` and `nearest`.

A multiply-add takes 6 instructions here, and about 15 in viper. An assembler function has only
four arguments, so its caller leaves the others in the buffers that it is about to fill. The
assembler has no loads or stores with a register as the offset, so those are given as numbers.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.ops.hints import *  # noqa: F403  # the registers, labels and instructions


# r0 is the rows, and r1 the query. Each cell at r2 holds where a row starts, and gets that row's
# sum. The last has its bits inverted. r3 is (width - 1) << 1 | squared.
@micropython.asm_thumb
def sums(r0, r1, r2, r3):  # type: (Register, Register, Register, Register) -> None
    mov(r12, r0)
    label(ROW)
    mov(r0, r12)
    ldr(r4, [r2, 0])
    asr(r5, r4, 31)
    eor(r4, r5)
    add(r0, r0, r4)
    mov(r5, 0)  # the sum
    lsr(r4, r3, 1)  # the column, from the last down; `squared` falls into the carry
    bcs(SQUARE)
    label(PRODUCT)
    data(2, 0x5706, 0x570F)  # ldrsb r6, [r0, r4]; ldrsb r7, [r1, r4]
    mul(r6, r7)
    add(r5, r5, r6)
    sub(r4, 1)
    bpl(PRODUCT)
    b(STORE)
    label(SQUARE)
    data(2, 0x5706, 0x570F)
    sub(r6, r6, r7)
    mul(r6, r6)
    add(r5, r5, r6)
    sub(r4, 1)
    bpl(SQUARE)
    label(STORE)
    ldr(r4, [r2, 0])
    data(2, 0xC220)  # stmia r2!, {r5}
    cmp(r4, 0)
    bge(ROW)


# r0 is the rows, and r1 the query. r2 and r3 are `found` and `far`, which come holding the number
# of rows, and (k - 1) << 14 | width.
@micropython.asm_thumb
def nearest(r0, r1, r2, r3):  # type: (Register, Register, Register, Register) -> None
    ldr(r6, [r2, 0])
    ldr(r4, [r3, 0])
    lsr(r7, r4, 14)
    lsl(r7, r7, 2)  # where the last of the k is, in bytes
    push({r2, r3, r6, r7})
    mov(r5, 0)
    mvn(r5, r5)
    lsr(r5, r5, 2)  # farther than any row
    label(CLEAR)
    data(2, 0x51DD)  # str r5, [r3, r7]
    sub(r7, 4)
    bpl(CLEAR)
    mov(r12, r5)  # the bound, which a row must be within
    lsl(r3, r4, 18)
    lsr(r3, r3, 18)  # the width
    mov(r2, r6)  # the rows left

    label(ROW)
    mov(r5, r12)  # the bound, less the distance so far
    sub(r4, r3, 1)
    label(SQUARE)
    data(2, 0x5706, 0x570F)  # ldrsb r6, [r0, r4]; ldrsb r7, [r1, r4]
    sub(r6, r6, r7)
    mul(r6, r6)
    sub(r5, r5, r6)
    ble(NEXT)
    sub(r4, 1)
    bpl(SQUARE)

    mov(r4, r12)
    sub(r5, r4, r5)  # the row's distance
    mov(r4, sp)
    push({r2, r3})
    ldr(r6, [r4, 8])
    sub(r6, r6, r2)  # its number
    ldr(r2, [r4, 0])
    ldr(r3, [r4, 4])
    ldr(r7, [r4, 12])
    push({r3, r7})
    label(INSERT)
    data(2, 0x51D6, 0x51DD)  # str r6, [r2, r7]; str r5, [r3, r7]
    sub(r7, 4)
    bmi(PLACED)
    data(2, 0x59DC)  # ldr r4, [r3, r7]
    cmp(r5, r4)
    bge(PLACED)
    add(r7, 4)  # the one before it is farther, and moves back
    data(2, 0x51DC)  # str r4, [r3, r7]
    add(r4, r2, r7)
    sub(r4, 4)
    ldr(r4, [r4, 0])
    data(2, 0x51D4)  # str r4, [r2, r7]
    sub(r7, 4)
    b(INSERT)
    label(PLACED)
    pop({r3, r7})
    data(2, 0x59DC)  # ldr r4, [r3, r7]
    mov(r12, r4)
    pop({r2, r3})

    label(NEXT)
    add(r0, r0, r3)
    sub(r2, 1)
    bne(ROW)
    pop({r2, r3, r6, r7})
