/* Writing a dump: its header, and GIF packets. */
#pragma once

#include "engine/gs/gs.h"

typedef struct {
    uint16_t x, y;
    uint32_t z, fog, uv;
    uint64_t rgbaq, st;
} VertexRegisters;

typedef struct {
    Buffer *out;
    uint64_t registers[REGISTER_COUNT]; /* as the GS will have them */
} DumpWriter;

/* Starts a version 8 dump, with memory and registers all zero. */
DumpWriter writer_begin(Buffer *out);

/* Writes nothing if the register already has the value. */
void writer_set(DumpWriter *w, uint32_t address, uint64_t value);
/* Takes each vertex's `uv` or `st`, as PRIM says. */
void writer_primitive(DumpWriter *w, const VertexRegisters *vertices, int count);
void writer_upload(DumpWriter *w, Layout to, int width, int height, const uint32_t *words);

/* Ends the dump with the buffer on show. */
void writer_show(DumpWriter *w, Layout layout, int width, int height);

/* A value at its place in a register. */
static inline uint64_t bits_at(uint64_t value, int first) {
    return value << first;
}
