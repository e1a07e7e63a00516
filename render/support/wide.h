/* WIDE compiles a function, with all that it calls, once for each width of x86 vector; the loader
 * takes the CPU's best. It is for plain loops, which the compiler turns into vectors. Every copy
 * gives the same results, since nothing is reordered or fused. */
#pragma once

#if defined(__x86_64__) && __GNUC__ >= 12 && !defined(__SANITIZE_THREAD__)
#define WIDE __attribute__((flatten, target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define WIDE
#endif
