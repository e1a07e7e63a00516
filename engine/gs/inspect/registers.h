/* Registers by the GS's own names. */
#pragma once

#include "engine/gs/gs.h"

/* What an event was done with, by address; for a draw, of the context that it used. */
typedef struct {
    uint64_t values[REGISTER_COUNT];
    OpKind kind;
} EventRegisters;

/* The frame has details. `area` is a transfer's. */
EventRegisters registers_of(const MemoryFrame *frame, const MemoryOp *op, Rect area);

/* {"TEX0": {"raw": "0x...", "TBP0": 14000, ...}, ...} */
json_t *registers_json(const EventRegisters *registers);

/* Of a name such as ALPHA.FIX; 0 if there is none such. */
int64_t register_field(const EventRegisters *registers, const char *name);

/* Such as TEX0.TBP0=14000, or ALPHA=0x44. */
typedef struct {
    const struct Register *in;
    uint64_t mask, value;
} RegisterTest;

bool register_test_read(const char *text, RegisterTest *test, Error *error);
bool register_test_holds(const RegisterTest *test, const EventRegisters *registers);

/* Such as "(Cs - Cd) * As + Cd". A negative `fix` is left as FIX. */
typedef struct {
    char text[40];
} Formula;

Formula blend_formula(const BlendState *blend);
