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

/* All that comes before the packets. `privileged` may be NULL for zeros. */
void writer_start_file(Buffer *out, Bytes state, const uint8_t *privileged);
/* Starts a dump with a version 8 state, which every PCSX2 since 2022 reads. */
DumpWriter writer_begin_at(Buffer *out, const GsState *state, const uint32_t *memory,
                           const uint8_t *privileged);
/* The same, with memory and registers all zero. */
DumpWriter writer_begin(Buffer *out);

void writer_write(DumpWriter *w, uint32_t address, uint64_t value);
/* Writes nothing if the register already has the value. */
void writer_set(DumpWriter *w, uint32_t address, uint64_t value);
/* Up to four vertices. It takes each one's `uv` or `st`, as PRIM says. */
void writer_primitive(DumpWriter *w, const VertexRegisters *vertices, int count);
/* To the corner that TRXPOS has. */
void writer_upload(DumpWriter *w, Layout to, int width, int height, const void *pixels);

/* Ends a step with the buffer on show. */
void writer_show(DumpWriter *w, Layout layout, int width, int height, int field);

/* A value at its place in a register. */
static inline uint64_t bits_at(uint64_t value, int first) {
    return value << first;
}
