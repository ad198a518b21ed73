/* All is in RAM. The stack grows down from 0x60f00000, and images are loaded from 0x61000000. */
ENTRY(_start)
SECTIONS {
    . = 0x60000000;
    /* nlr_push reaches its tail by a short jump, so those two stay together. */
    .text : { *nlr*.o(.text .text.*) *(.literal .text .literal.* .text.*) }
    .data : { *(.rodata .rodata.* .data .data.*) }
    .bss : { *(.bss .bss.* COMMON) }
}
