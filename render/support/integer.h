/* Integer helpers. Throughout refshot, >> on a negative value floors, as gcc and clang define. */
#pragma once

#include <stdint.h>

static inline int min_int(int a, int b) {
    return a < b ? a : b;
}

static inline int max_int(int a, int b) {
    return a > b ? a : b;
}

static inline int clamp_int(int value, int low, int high) {
    return min_int(max_int(value, low), high);
}

/* Division that rounds down. The divisor is positive. */
static inline int64_t floor_div(int64_t dividend, int64_t divisor) {
    return dividend / divisor - (dividend % divisor < 0);
}

/* The remainder in 0..divisor - 1. */
static inline int floor_mod(int dividend, int divisor) {
    int remainder = dividend % divisor;
    return remainder < 0 ? remainder + divisor : remainder;
}
