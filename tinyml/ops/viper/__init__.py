"""Twins in viper, which MicroPython compiles to machine code. Each is named after its reference.

Viper's pointers read without a sign. A byte b is (b ^ 128) - 128, and a 32-bit value, which is
always within 2**30, takes its sign from bit 30. Viper refuses the annotation None, so a function
with nothing to return returns 0.

Only a function's first two variables get registers, so a hot loop's are its first arguments, even
where the caller has nothing to put in them. A constant subscript costs a fraction of a variable
one, so such a loop is unrolled and moves its pointers. `x = y + x` is shorter than `+=`, and `^`
than `!=`. A call of bytecode with many variables searches the heap for a frame, so even the
functions that only call others are in viper.

Released compilers get two things wrong, so no loop here does them. tests/matrix looks for both.

- 1.26 and 1.27 change `i` in `p[i]`, if `p` is a ptr16 or a ptr32 and `i` has a register. A board
  that compiles the source gives one to each of the first three variables. Write `p[0 + i]`.
- 1.25 for Xtensa stores the wrong value in `p[1] = x`, as at any constant subscript but 0. Move the
  pointer, and store at `p[0]`.

Before 1.20, an attribute must also be given an object, and not one of viper's integers.
"""
