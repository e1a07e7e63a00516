#include "engine/diff/meaning.h"

#include "engine/diff/corners.h"
#include "engine/gs/drawing.h"
#include "engine/gs/inspect/registers.h"
#include "engine/gs/memory/layout_json.h"
#include "engine/input/words.h"

#include <stdio.h>
#include <xxhash.h>

#define PART(member)                                                                               \
    { offsetof(MemoryDraw, member), sizeof(((MemoryDraw *)NULL)->member) }
#define TEXTURE                                                                                    \
    { 1, 0 }
#define NOTHING                                                                                    \
    { 0, 0 }
#define ASPECT(id, field, is_used, value, ...) {field, __VA_ARGS__},
const AspectRow aspect_rows[] = {
#include "engine/diff/meaning.def"
};
#undef ASPECT

/* A test that the GS lacks has a number past its own. */
#define place_of(test, tests) place_among(test, tests, COUNT_OF(tests))

static int64_t place_among(Test test, const Test *tests, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (tests[i] == test)
            return (int64_t)i;
    return 8 + test;
}

static int64_t wrap_number(WrapMode mode) {
    return (const int[]){0, 1, 4, 2, 3}[mode];
}

/* Formats that differ only in where their pixels lie are one. */
static int64_t format_of(uint32_t bits) {
    return bits == 32   ? PSM_CT32
           : bits == 24 ? PSM_CT24
           : bits == 16 ? PSM_CT16
           : bits == 8  ? PSM_T8
                        : PSM_T4;
}

static uint32_t stored_bits(uint32_t bits) {
    return bits == 32 ? UINT32_MAX : bits == 24 ? 0xffffff : 0x80f8f8f8;
}

static int64_t dither_bits(const int32_t matrix[16]) {
    int64_t bits = 0;
    for (int i = 0; i < 16; i++)
        bits |= (int64_t)(matrix[i] & 7) << 4 * i;
    return bits;
}

static int64_t log2_of(int side) {
    return side > 1 ? 32 - __builtin_clz((unsigned)side - 1) : 0;
}

/* NOLINTNEXTLINE(readability-function-cognitive-complexity,readability-function-size): a table */
Meaning meaning_of(const Transcript *transcript, const Stroke *stroke) {
    const MemoryDraw *op = &stroke->op;
    const DrawState *s = &op->draw.state;
    const TextureState *t = s->texture.enabled ? &s->texture : &(TextureState){0};
    const bool in_memory = transcript_has_memory(transcript),
               tests_alpha = s->alpha_test.test != TEST_ALWAYS,
               blends = s->blend.enabled && !(s->blend.a == s->blend.b && s->blend.d == BLEND_SRC),
               is_indexed = t->enabled && layout_is_indexed(&op->texels.levels[0]),
               expands = t->use_alpha && (is_indexed ? op->texels.palette.is_16_bit
                                                     : op->texels.levels[0].bits < 32);
    Meaning m = {0};
#define ASPECT(id, field, is_used, value, ...)                                                     \
    m.values[ASPECT_##id] = (value);                                                               \
    m.used |= (Aspects)((is_used) != 0) << ASPECT_##id;
#include "engine/diff/meaning.def"
#undef ASPECT
    return m;
}

uint64_t meaning_hash(const Transcript *transcript, const Stroke *stroke) {
    const Meaning m = meaning_of(transcript, stroke);
    uint64_t hash = 0;
    for (Aspect a = 0; a < ASPECT_COUNT; a++)
        if (m.used >> a & 1 && aspect_rows[a].occasion == ALWAYS)
            hash += mixed(a, (uint64_t)m.values[a]);
    return hash;
}

Change change_behind(const Transcript transcripts[2], const Stroke *const strokes[2],
                     const Meaning meanings[2], Aspect aspect) {
    Change own = {.was = meanings[0].values[aspect], meanings[1].values[aspect]};
    snprintf(own.field, sizeof own.field, "%s", aspect_rows[aspect].field);
    EventRegisters registers[2];
    for (int side = 0; side < 2; side++) {
        if (!transcripts[side].frame.has_details || strokes[side]->kind != STROKE_DRAW)
            return own;
        registers[side] =
            registers_of(&transcripts[side].frame,
                         &transcripts[side].frame.ops.items[strokes[side]->first_place], (Rect){0});
    }
    const char *rest = aspect_rows[aspect].suspects;
    Change change = own;
    do {
        change.was = register_field(&registers[0], change.field);
        change.is = register_field(&registers[1], change.field);
    } while (change.was == change.is && next_word(&rest, change.field, sizeof change.field));
    return change.was != change.is ? change : own;
}

json_t *field_value_json(const char *field, int64_t value) {
    return strstr(field, "PSM") && psm_name((uint32_t)value)
               ? json_string(psm_name((uint32_t)value))
           : strcmp(field, "DIMX") == 0 || strcmp(field, "FRAME.FBMSK") == 0
               ? json_sprintf("0x%llx", (unsigned long long)value)
               : json_integer(value);
}

json_t *meaning_json(const Meaning *m) {
    json_t *json = json_object();
    for (Aspect a = 0; a < ASPECT_COUNT; a++)
        if (m->used >> a & 1 && (a < ASPECT_FOG || m->values[a]))
            json_object_set_new(json, aspect_rows[a].field,
                                field_value_json(aspect_rows[a].field, m->values[a]));
    return json;
}
