"""Sums over 32-bit floats, worked out in integers and rounded at each step as IEEE 754 has it.

So they are those of Python's loops, to the last bit. But each float that Python makes comes from
the heap, so its term takes some 2,000 instructions, even with a floating-point unit. Here it
takes about 130. A float is a sign, 8 bits of exponent, and the last 23 of its 24 digits.
"""

from array import array

from tinyml.core import platform

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Row
    from tinyml.ops.hints import *  # noqa: F403  # the registers, labels and instructions


def suits(data: "Floats", query: "Row") -> bool:
    """Whether the assembler would give Python's sums. A board does not tell an array's typecode."""
    if platform.SINGLE and isinstance(data, array) and len(data) and len(query):
        return isinstance(data[0], float) and len(bytes(data[:1])) == 4
    return False


def with_cell(query: "Row") -> "Floats":
    """As `total` takes it."""
    return array("f", tuple(query) + (0,))


# r0 is the rows. r1 is a query of r2 > 0 numbers, and after them a cell for the sum. r3 is where
# the row starts, times 2; plus 1 for the sum of squared gaps, and 0 for the dot product.
# It returns 0 if it gives up: at an infinity or a NaN, and near the ends of a float's range.
@micropython.asm_thumb
def total(r0, r1, r2, r3):  # type: (Register, Register, Register, Register) -> None
    lsl(r2, r2, 2)
    add(r1, r1, r2)
    add(r0, r0, r2)
    lsr(r4, r3, 1)
    lsl(r4, r4, 2)
    add(r0, r0, r4)
    neg(r2, r2)  # r0 and r1 are now the two ends, and r2 counts up to them
    mov(r4, 0)  # the sum
    lsr(r3, r3, 1)
    bcs(SQUARE)
    label(PRODUCT)
    mov(r12, r4)
    data(2, 0x588C, 0x5885)  # ldr r4, [r1, r2]; ldr r5, [r0, r2]
    bl(MULTIPLY)
    mov(r5, r4)
    mov(r4, r12)
    bl(ADD)
    add(r2, 4)
    bne(PRODUCT)
    b(STORE)
    label(SQUARE)
    mov(r12, r4)
    data(2, 0x588C, 0x5885)
    mov(r6, 1)
    lsl(r6, r6, 31)
    eor(r5, r6)
    bl(ADD)
    mov(r5, r4)
    bl(MULTIPLY)
    mov(r5, r4)
    mov(r4, r12)
    bl(ADD)
    add(r2, 4)
    bne(SQUARE)
    label(STORE)
    str(r4, [r1, 0])
    b(END)  # r0 is an address, so it is not 0

    # A subroutine: r4 += r5.
    label(SWAP)
    mov(r3, r4)
    mov(r4, r5)
    mov(r5, r3)
    label(ADD)
    lsl(r6, r4, 1)
    lsl(r7, r5, 1)
    beq(RETURN)
    cmp(r6, r7)
    bcc(SWAP)  # so that r4 is the larger
    lsr(r6, r6, 24)
    lsr(r7, r7, 24)
    beq(GIVE_UP)
    cmp(r6, 254)
    bcs(GIVE_UP)
    sub(r7, r6, r7)  # how far apart the exponents are
    cmp(r7, 26)
    bcs(RETURN)
    mov(r6, 1)
    lsl(r6, r6, 23)  # the first digit
    mov(r3, r5)
    lsl(r5, r5, 9)
    lsr(r5, r5, 9)
    add(r5, r5, r6)
    eor(r3, r4)
    bpl(SIGNED)
    neg(r5, r5)
    label(SIGNED)
    mov(r3, r5)
    asr(r3, r7)
    neg(r7, r7)
    add(r7, 32)
    lsl(r5, r7)
    lsr(r7, r4, 23)
    lsl(r4, r4, 9)
    lsr(r4, r4, 9)
    add(r4, r4, r6)
    add(r4, r4, r3)
    b(PACK)

    label(ZERO)
    mov(r4, 0)
    label(RETURN)
    bx(lr)
    label(GIVE_UP)
    mov(r0, 0)
    b(END)

    # A subroutine: r4 *= r5.
    label(MULTIPLY)
    lsl(r6, r4, 1)
    lsr(r6, r6, 24)
    cmp(r6, 255)
    beq(GIVE_UP)
    lsl(r3, r5, 1)
    beq(ZERO)
    lsr(r7, r3, 24)
    beq(GIVE_UP)
    cmp(r7, 255)
    beq(GIVE_UP)
    lsl(r3, r4, 1)
    beq(ZERO)
    cmp(r6, 0)
    beq(GIVE_UP)
    add(r7, r7, r6)
    sub(r7, 128)
    cmp(r7, 253)
    bcs(GIVE_UP)
    add(r7, 1)  # the exponent
    mov(r6, r4)
    eor(r6, r5)
    lsr(r6, r6, 31)
    lsl(r6, r6, 8)
    add(r7, r7, r6)  # and the sign
    mov(r6, 1)
    lsl(r6, r6, 23)
    lsl(r4, r4, 9)
    lsr(r4, r4, 9)
    add(r4, r4, r6)
    lsl(r5, r5, 9)
    lsr(r5, r5, 9)
    add(r5, r5, r6)
    mov(r3, r4)
    mul(r3, r5)  # the last 32 of the product's 48 bits
    data(2, 0xB2E6)  # uxtb r6, r4
    mul(r6, r5)
    lsr(r6, r6, 16)
    lsr(r4, r4, 8)
    lsr(r5, r5, 8)
    mul(r4, r5)
    add(r4, r4, r6)  # its first 32, or up to 65,535 less
    lsl(r6, r4, 16)
    sub(r6, r3, r6)
    lsr(r6, r6, 16)
    add(r4, r4, r6)  # and now exactly
    lsr(r4, r4, 7)
    lsl(r5, r3, 9)

    # Both end here, with up to 25 digits in r4, their fraction in r5, and the rest in r7.
    label(PACK)
    lsr(r3, r4, 24)
    beq(UP)
    lsl(r3, r4, 31)
    lsr(r5, r5, 1)
    add(r5, r5, r3)
    lsr(r4, r4, 1)
    add(r7, 1)
    label(UP)
    lsr(r3, r4, 23)
    bne(ROUND)
    mov(r3, r4)
    orr(r3, r5)
    beq(RETURN)
    add(r5, r5, r5)
    adc(r4, r4)
    sub(r7, 1)
    lsl(r3, r7, 24)
    bne(UP)
    b(GIVE_UP)
    label(ROUND)
    sub(r7, 1)  # which the first digit makes good
    lsl(r7, r7, 23)
    add(r4, r4, r7)
    mov(r6, 0)
    mvn(r3, r6)
    lsr(r3, r3, 1)  # just under a half
    lsr(r7, r4, 1)  # the last digit falls into the carry, so that a tie goes to even
    adc(r5, r3)
    adc(r4, r6)
    bx(lr)
    label(END)
