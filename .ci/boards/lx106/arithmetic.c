// The arithmetic that an ESP8266 has in ROM, and that Debian's libgcc therefore leaves out.
// Floats travel in integer registers, so each is taken and returned as its bits.

#include <stdint.h>

typedef uint32_t u32;
typedef uint64_t u64;

// Defines the function that the compiler calls as __name, with types of our own.
#define RUNTIME(type, name, ...) \
    type name(__VA_ARGS__) __asm("__" #name); \
    type name(__VA_ARGS__)

#define SIGN 0x80000000u
#define INFINITE 0x7f800000u
#define NOT_A_NUMBER 0x7fc00000u

// Integers

static u32 absolute(int32_t a) {
    return a < 0 ? -(u32)a : (u32)a;
}

RUNTIME(u32, udivsi3, u32 a, u32 b) {
    u32 quotient = 0;
    for (int bit = 31; bit >= 0; bit--) {
        if (a >> bit >= b) {
            a -= b << bit;
            quotient |= 1u << bit;
        }
    }
    return quotient;
}

RUNTIME(u32, umodsi3, u32 a, u32 b) {
    return a - udivsi3(a, b) * b;
}

RUNTIME(int32_t, divsi3, int32_t a, int32_t b) {
    u32 quotient = udivsi3(absolute(a), absolute(b));
    return (a ^ b) < 0 ? -quotient : quotient;
}

RUNTIME(u64, muldi3, u64 a, u64 b) {
    u64 product = 0;
    for (; b; b >>= 1, a <<= 1) {
        if (b & 1) {
            product += a;
        }
    }
    return product;
}

// Floats. A finite one is mantissa * 2**exponent, with a sign.

static u32 size_of(u32 a) {
    return a & ~SIGN;
}

static int exponent_of(u32 a) {
    int field = size_of(a) >> 23;
    return (field ? field : 1) - 150;
}

static u64 mantissa_of(u32 a) {
    return (a & 0x7fffff) | (size_of(a) >> 23 ? 0x800000 : 0);
}

// The nearest float, with ties to the even one.
static u32 single_of(u32 sign, int exponent, u64 mantissa) {
    if (!mantissa) {
        return sign;
    }
    int top = 63 - __builtin_clzll(mantissa);
    int field = exponent + top + 127;
    int dropped = top - 23;
    if (field < 1) {
        dropped += 1 - field;
        field = 1;
    }
    if (field > 254) {
        return sign | INFINITE;
    }
    if (dropped > 63) {
        return sign;
    }
    u32 kept = dropped > 0 ? mantissa >> dropped : mantissa << -dropped;
    if (dropped > 0) {
        u64 half = 1ull << (dropped - 1);
        u64 rest = mantissa & (2 * half - 1);
        kept += rest > half || (rest == half && kept & 1);
    }
    return sign | (((field - 1) << 23) + kept);
}

static u64 double_of(u32 sign, int exponent, u64 mantissa) {
    if (!mantissa) {
        return (u64)sign << 32;
    }
    int top = 63 - __builtin_clzll(mantissa);
    return (u64)sign << 32 | (((u64)(exponent + top + 1022) << 52) + (mantissa << (52 - top)));
}

RUNTIME(u32, addsf3, u32 a, u32 b) {
    if (size_of(a) < size_of(b)) {
        return addsf3(b, a);
    }
    if (size_of(a) >= INFINITE) {
        return (a ^ b) == SIGN ? NOT_A_NUMBER : a;
    }
    int gap = exponent_of(a) - exponent_of(b);
    u64 large = mantissa_of(a) << 32;
    u64 small = gap > 32 ? mantissa_of(b) != 0 : mantissa_of(b) << (32 - gap);
    if (!((a ^ b) & SIGN)) {
        return single_of(a & SIGN, exponent_of(a) - 32, large + small);
    }
    return large == small ? 0 : single_of(a & SIGN, exponent_of(a) - 32, large - small);
}

RUNTIME(u32, subsf3, u32 a, u32 b) {
    return addsf3(a, b ^ SIGN);
}

RUNTIME(u32, mulsf3, u32 a, u32 b) {
    if (size_of(a) < size_of(b)) {
        return mulsf3(b, a);
    }
    if (size_of(a) >= INFINITE) {
        return size_of(b) ? a ^ (b & SIGN) : NOT_A_NUMBER;
    }
    int exponent = exponent_of(a) + exponent_of(b);
    return single_of((a ^ b) & SIGN, exponent, mantissa_of(a) * mantissa_of(b));
}

RUNTIME(u32, floatsisf, int32_t a) {
    return single_of(a & SIGN, 0, absolute(a));
}

RUNTIME(u32, floatunsisf, u32 a) {
    return single_of(0, 0, a);
}

RUNTIME(u64, floatsidf, int32_t a) {
    return double_of(a & SIGN, 0, absolute(a));
}

RUNTIME(u64, extendsfdf2, u32 a) {
    if (size_of(a) >= INFINITE) {
        return (u64)(a | 0x7ff00000) << 32;
    }
    return double_of(a & SIGN, exponent_of(a), mantissa_of(a));
}

RUNTIME(u32, truncdfsf2, u64 a) {
    u32 sign = a >> 32 & SIGN;
    int field = a >> 52 & 2047;
    return field ? single_of(sign, field - 1075, (a << 12 >> 12) | 1ull << 52) : sign;
}
