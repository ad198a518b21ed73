// Starting, stopping and the serial port, by calls to QEMU's simulator.

#include <stddef.h>

enum { EXIT = 1, READ = 3, WRITE = 4 };
enum { INPUT, OUTPUT };

__asm(
    ".text\n"
    ".literal_position\n"
    ".align 4\n"
    ".global _start\n"
    "_start:\n"
    "    movi a1, 0x60f00000\n" // the stack
    "    call0 main\n");

static int simcall(int request, int first, int second, int third) {
    register int a2 __asm("a2") = request;
    register int a3 __asm("a3") = first;
    register int a4 __asm("a4") = second;
    register int a5 __asm("a5") = third;
    // This assembler has no name for the instruction.
    __asm volatile(".byte 0x00, 0x51, 0x00" : "+r"(a2), "+r"(a3) : "r"(a4), "r"(a5) : "memory");
    return a2;
}

void exit(int status) {
    for (;;) {
        simcall(EXIT, status, 0, 0);
    }
}

int uart_rx_chr(void) {
    unsigned char byte;
    return simcall(READ, INPUT, (int)&byte, 1) == 1 ? byte : -1;
}

void uart_tx_strn(const char *text, size_t length) {
    simcall(WRITE, OUTPUT, (int)text, length);
}
