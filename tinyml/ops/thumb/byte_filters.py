"""`_totals` of viper/byte_filters.py, in instructions that every Cortex-M has.

A multiply-add takes 3.75 of them, and none if its input is 0. The assembler lacks some, such as an
addition to a high register, so those are given as numbers.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.ops.hints import *  # noqa: F403  # the registers, labels and instructions


# r0 is `work`. Its cells hold the patch's address, rows, run, line, count and the weights' address.
@micropython.asm_thumb
def totals(r0):  # type: (Register) -> None
    mov(r4, r8)
    mov(r5, r9)
    mov(r6, r10)
    mov(r7, r11)
    push({r4, r5, r6, r7})

    ldr(r1, [r0, 0])
    ldr(r2, [r0, 4])  # the rows left
    ldr(r5, [r0, 16])
    lsl(r6, r5, 2)
    add(r6, r6, r0)
    add(r6, 32)  # where the next input is listed
    str(r6, [r0, 28])
    lsl(r5, r5, 8)
    mov(r7, 0)  # where its weights start, times 256
    mov(r8, r7)  # the sum of the inputs
    label(ROW)
    ldr(r4, [r0, 8])
    add(r1, r1, r4)
    neg(r4, r4)
    label(TAP)
    data(2, 0x570B)  # ldrsb r3, [r1, r4]
    cmp(r3, 0)
    beq(SKIP)
    data(2, 0x4498, 0xB2DB)  # add r8, r3; uxtb r3, r3
    add(r3, r3, r7)
    data(2, 0xC608)  # stmia r6!, {r3}
    label(SKIP)
    add(r7, r7, r5)
    add(r4, 1)
    bne(TAP)
    ldr(r4, [r0, 8])
    sub(r1, r1, r4)
    ldr(r4, [r0, 12])
    add(r1, r1, r4)
    sub(r2, 1)
    bne(ROW)

    mov(r12, r6)  # the end of the list
    mov(r4, r8)
    lsl(r4, r4, 7)
    neg(r4, r4)
    str(r4, [r0, 24])  # what each total starts from
    ldr(r4, [r0, 20])
    mov(lr, r4)  # the next filter's first weight
    mov(r1, r0)
    add(r1, 32)  # its total
    ldr(r2, [r0, 16])  # the filters left
    label(GROUP)
    push({r0, r1, r2})
    ldr(r4, [r0, 24])
    ldr(r0, [r0, 28])
    cmp(r2, 8)
    blt(SINGLE_LEFT)

    mov(r5, r4)
    mov(r6, r4)
    mov(r7, r4)
    mov(r8, r4)
    mov(r9, r4)
    mov(r10, r4)
    mov(r11, r4)
    b(EIGHT_LEFT)
    label(EIGHT)
    data(2, 0xC804, 0xB251)  # ldmia r0!, {r2}; sxtb r1, r2
    lsr(r2, r2, 8)
    data(2, 0x4472)  # add r2, lr
    ldrb(r3, [r2, 0])
    mul(r3, r1)
    add(r4, r4, r3)
    ldrb(r3, [r2, 1])
    mul(r3, r1)
    add(r5, r5, r3)
    ldrb(r3, [r2, 2])
    mul(r3, r1)
    add(r6, r6, r3)
    ldrb(r3, [r2, 3])
    mul(r3, r1)
    add(r7, r7, r3)
    ldrb(r3, [r2, 4])
    mul(r3, r1)
    data(2, 0x4498)  # add r8, r3
    ldrb(r3, [r2, 5])
    mul(r3, r1)
    data(2, 0x4499)  # add r9, r3
    ldrb(r3, [r2, 6])
    mul(r3, r1)
    data(2, 0x449A)  # add r10, r3
    ldrb(r3, [r2, 7])
    mul(r3, r1)
    data(2, 0x449B)  # add r11, r3
    label(EIGHT_LEFT)
    data(2, 0x4560)  # cmp r0, r12
    bne(EIGHT)
    pop({r0, r1, r2})
    data(2, 0xC1F0)  # stmia r1!, {r4, r5, r6, r7}
    mov(r4, r8)
    mov(r5, r9)
    mov(r6, r10)
    mov(r7, r11)
    data(2, 0xC1F0)
    mov(r3, 8)
    b(NEXT)

    label(SINGLE)
    data(2, 0xC804, 0xB251)
    lsr(r2, r2, 8)
    data(2, 0x4472)
    ldrb(r3, [r2, 0])
    mul(r3, r1)
    add(r4, r4, r3)
    label(SINGLE_LEFT)
    data(2, 0x4560)
    bne(SINGLE)
    pop({r0, r1, r2})
    data(2, 0xC110)  # stmia r1!, {r4}
    mov(r3, 1)

    label(NEXT)
    data(2, 0x449E)  # add lr, r3
    sub(r2, r2, r3)
    bne(GROUP)

    pop({r4, r5, r6, r7})
    mov(r8, r4)
    mov(r9, r5)
    mov(r10, r6)
    mov(r11, r7)
    mov(r0, 0)  # a larger result would be allocated
