/* Files built into the program. The Makefile lists each as a prerequisite of the object. */
#pragma once

#include "render/support/memory.h"

/* Defines `static Bytes name(void)`, the content of the file at `path`, with a zero byte after it.
 * Its labels are hidden, or arm64's linker would give them all one entry in the offset table. */
#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n" #name "_start: .incbin \"" path "\"\n" #name "_end:\n"        \
            ".byte 0\n.popsection");                                                               \
    static Bytes name(void) {                                                                      \
        __attribute__((visibility("hidden"))) extern const uint8_t name##_start[], name##_end[];   \
        return (Bytes){name##_start, (uintptr_t)name##_end - (uintptr_t)name##_start};             \
    }
