# A board for MicroPython's qemu port: the Xtensa LX106 of an ESP8266, in QEMU's simulator.
QEMU_ARCH = xtensa
QEMU_MACHINE = sim
CROSS_COMPILE = xtensa-lx106-elf-

CFLAGS += -mlongcalls -mtext-section-literals
CFLAGS += -DMICROPY_HW_MCU_NAME='"lx106"' -DMICROPY_EMIT_XTENSA=1 -DMICROPY_GCREGS_SETJMP=1
CFLAGS_EXTRA += -Wno-error
LDSCRIPT = $(BOARD_DIR)/memory.ld
LDFLAGS += -nostdlib
LIBS = -lc -lgcc

vpath %.c $(BOARD_DIR)
SRC_BOARD_O = simulator.o arithmetic.o shared/runtime/gchelper_generic.o
