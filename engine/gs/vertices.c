/* From kicked vertices to a draw's. */
#include "engine/gs/gs.h"

#include "render/support/integer.h"

#include <stdlib.h>

void gs_restart_queue(Gs *gs) {
    static const uint8_t corners[] = {1, 2, 2, 3, 3, 3, 2, 1}, steps[] = {1, 2, 1, 3, 1, 0, 2, 1};
    const int type = int_of(gs->state.registers[PRIM], 0, 2);
    Staging *s = &gs->staging;
    s->oldest = s->count;
    s->corners = corners[type];
    s->step = steps[type];
    s->draws = type != GS_NOTHING;
}

static float float_of(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

enum { EXPONENT_OF_ONE = 127, TAME_EXPONENT = 30, MODEST_EXPONENT = 16 };

/* Whether it is 2^-most or more in size, and below 2^most. */
static int is_within(uint32_t bits, uint32_t most) {
    return (bits << 1) - ((EXPONENT_OF_ONE - most) << 24) < 2 * most << 24;
}

/* The GS has no infinities or NaNs: they are merely very large. */
static float tame_bits(uint32_t bits, float scale) {
    return tame(float_of((bits & 0x7f800000) == 0x7f800000 ? bits - 0x00800000 : bits) * scale);
}

/* S or T keeps at most 14 bits of its mantissa, and fewer if it is smaller than Q. */
static uint32_t shortened(uint32_t coordinate, uint32_t q) {
    int lost = min_int(23, 9 + max_int(0, int_of(q, 23, 30) - int_of(coordinate, 23, 30)));
    return coordinate >> lost << lost;
}

/* A draw's vertices are being made. */
typedef struct {
    Vertex *vertices;
    uint32_t count;
    int32_t x, y; /* XYOFFSET */
    float st_scale[2];
    bool stq;
} Maker;

static inline Vertex *add_vertex(Maker *m, const GsVertex *from) {
    Vertex *v = &m->vertices[m->count++];
    v->x = (int32_t)(from->xy & 0xffff) - m->x;
    v->y = (int32_t)(from->xy >> 16) - m->y;
    v->z = from->z;
    v->color = from->color;
    v->fog = from->fog;
    if (m->stq) {
        v->s = float_of(from->s);
        v->t = float_of(from->t);
        v->q = float_of(from->q);
    } else {
        v->s = (float)int_of(from->uv, 0, 13);
        v->t = (float)int_of(from->uv, 16, 29);
        v->q = 1;
    }
    return v;
}

/* Whether its S, T and Q can be used as they are. */
static inline bool is_ordinary(const GsVertex *v) {
    return is_within(v->q, MODEST_EXPONENT) & (is_within(v->s, TAME_EXPONENT) | !v->s) &
           (is_within(v->t, TAME_EXPONENT) | !v->t);
}

/* Only S/Q and T/Q matter, so a primitive whose Qs are all far from 1, or one of them far above, is
 * scaled by a power of two. The level of detail stays past the same end, unless K is as far out. */
static float q_scale(const DrawState *state, const GsVertex *const corners[3], int count) {
    const TextureState *t = &state->texture;
    const int most = t->max_level && !t->lod_fixed && abs(t->lod_k) >= 8 * MODEST_EXPONENT
                         ? TAME_EXPONENT - 1
                         : MODEST_EXPONENT;
    int exponent = 0;
    for (int i = 0; i < count; i++)
        exponent = max_int(exponent, int_of(corners[i]->q, 23, 30));
    if (exponent == 0 || exponent == 255)
        return 1;
    exponent -= EXPONENT_OF_ONE;
    return float_of((uint32_t)(EXPONENT_OF_ONE + clamp_int(exponent, -most, most) - exponent)
                    << 23);
}

/* For a primitive whose coordinates depend on all its corners, which therefore it cannot share. */
static void add_own_vertices(Maker *m, const Draw *draw, const GsVertex *const corners[3],
                             int count) {
    const uint32_t last_q = corners[count - 1]->q;
    const bool is_sprite = draw->prim == PRIM_SPRITE,
               has_one_q =
                   is_sprite || (corners[0]->q == last_q && corners[count / 2]->q == last_q);
    const float scale = m->stq ? q_scale(&draw->state, corners + is_sprite, count - is_sprite) : 1;
    for (int i = 0; i < count; i++) {
        const GsVertex *from = corners[i];
        Vertex *v = add_vertex(m, from);
        if (!m->stq)
            continue;
        v->s = tame(tame_bits(has_one_q ? shortened(from->s, last_q) : from->s, scale) *
                    m->st_scale[0]);
        v->t = tame(tame_bits(has_one_q ? shortened(from->t, last_q) : from->t, scale) *
                    m->st_scale[1]);
        v->q = tame_bits(has_one_q ? last_q & ~255U : from->q, scale);
    }
}

/* Each vertex is made once, when a triangle first needs it. Returns the end of the indices. */
static uint32_t *add_triangles(Maker *maker, const Draw *draw, const Staging *s,
                               uint32_t *indices) {
    enum { UNMADE = -1 };
    int32_t places[STAGED_VERTICES];
    Maker m = *maker;
    const bool is_scaled = m.st_scale[0] != 1 || m.st_scale[1] != 1;
    uint32_t last_odd = 0; /* one more than the place of the last vertex that is not ordinary */
    for (uint32_t last = 0; last < s->count; last++) {
        const GsVertex *c = &s->vertices[last];
        places[last] = UNMADE;
        last_odd = m.stq && (is_scaled | !is_ordinary(c)) ? last + 1 : last_odd;
        if (!c->opener)
            continue;
        const uint32_t numbers[3] = {c->opener - 1U, last - 1, last};
        const GsVertex *a = &s->vertices[numbers[0]];
        if (m.stq && (last_odd > numbers[0] || (a->q == c->q && c[-1].q == c->q))) {
            for (uint32_t i = 0; i < 3; i++)
                *indices++ = m.count + i;
            *maker = m;
            add_own_vertices(maker, draw, (const GsVertex *const[]){a, c - 1, c}, 3);
            m.count += 3;
            continue;
        }
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): all staged */
            if (i == 2 || places[numbers[i]] == UNMADE) {
                places[numbers[i]] = (int32_t)m.count;
                add_vertex(&m, &s->vertices[numbers[i]]);
            }
            *indices++ = (uint32_t)places[numbers[i]];
        }
    }
    maker->count = m.count;
    return indices;
}

static void add_others(Maker *maker, const Draw *draw, const Staging *s) {
    const int count = prim_corner_count(draw->prim);
    Maker m = *maker;
    for (const GsVertex *last = s->vertices; last < s->vertices + s->count; last++) {
        if (last->opener && m.stq) {
            add_own_vertices(maker, draw, (const GsVertex *const[]){last + 1 - count, last, NULL},
                             count);
        } else if (last->opener) {
            if (count == 2)
                add_vertex(&m, last - 1);
            add_vertex(&m, last);
        }
    }
    maker->count = m.stq ? maker->count : m.count;
}

static void watch_primitives(Gs *gs, uint32_t first) {
    MemoryFrame *frame = gs->frame;
    MemoryDraw *op = &gs->draw->draw;
    const DrawList list = {.indices = {frame->indices.items}};
    for (uint32_t n = first, c[3]; n < draw_primitive_count(&op->draw); n++) {
        draw_corners(&list, &op->draw, n, c);
        const Vertex *v = frame->vertices.items;
        if (watch_primitive(&gs->watch, op, (const Vertex *const[]){v + c[0], v + c[1], v + c[2]},
                            gs->is_connected)) {
            frame->failed |= !ARRAY_PUSH(frame->snapshots, n);
            op->snapshot_count++;
        }
    }
}

static void add_primitives(Gs *gs) {
    MemoryFrame *frame = gs->frame;
    const Staging *s = &gs->staging;
    Draw *draw = &gs->draw->draw.draw;
    if ((frame->failed |= !ARRAY_RESERVE(frame->vertices, 3 * (size_t)s->count) ||
                          !ARRAY_RESERVE(frame->indices, 3 * (size_t)s->count)))
        return;
    const uint32_t before = gs->watch.watches == WATCH_NOTHING ? 0 : draw_primitive_count(draw);
    Maker m = {frame->vertices.items,
               (uint32_t)frame->vertices.count,
               int_of(gs->xy_offset, 0, 15),
               int_of(gs->xy_offset, 32, 47),
               {gs->stated.scales[0], gs->stated.scales[1]},
               draw->state.stq};
    if (draw->indexed)
        frame->indices.count =
            (size_t)(add_triangles(&m, draw, s, frame->indices.items + frame->indices.count) -
                     frame->indices.items);
    else
        add_others(&m, draw, s);
    frame->vertices.count = m.count;
    gs->draw->draw.vertex_count = m.count - gs->draw->draw.first_vertex;
    draw->count = (uint32_t)(draw->indexed ? frame->indices.count : m.count) - draw->first;
    if (gs->watch.watches != WATCH_NOTHING)
        watch_primitives(gs, before);
}

void gs_flush_vertices(Gs *gs) {
    Staging *s = &gs->staging;
    if (gs->draw && s->count && !gs->skims)
        add_primitives(gs);
    /* A fan's queue is its first vertex and its last. */
    const uint32_t queued = s->count - s->oldest < 2 ? s->count - s->oldest : 2;
    gs_count_vertices(gs, s->count - queued);
    for (uint32_t i = 0; i < queued; i++) {
        s->vertices[i] = s->vertices[i ? s->count - 1 : s->oldest];
        s->vertices[i].opener = 0;
    }
    s->count = queued;
    s->oldest = 0;
}

void gs_end_draw(Gs *gs) {
    if (!gs->draw)
        return;
    gs_flush_vertices(gs);
    Draw *draw = &gs->draw->draw.draw;
    const uint32_t draws = gs->totals.events[OP_DRAW],
                   id = gs->names && draws > gs->name_count ? gs->name_count : draws;
    draw->id = gs->first_id + id;
    draw->name = gs->names ? gs->names[id - 1] : NULL;
    draw->steps_back = gs->steps_back;
    draw_fit_regions(&gs->draw->draw, gs->frame, &gs->stated);
    gs_emit(gs, gs->draw, gs->draw->event);
    gs->draw = NULL;
    gs->is_drawing = false;
}

static bool has_same_state(const MemoryDraw *a, const MemoryDraw *b) {
    return a->draw.prim == b->draw.prim && states_are_alike(&a->draw.state, &b->draw.state) &&
           memcmp(&a->frame, &b->frame, sizeof a->frame) == 0 &&
           memcmp(&a->z, &b->z, sizeof a->z) == 0 &&
           memcmp(&a->texels, &b->texels, sizeof a->texels) == 0;
}

static void keep_registers(const Gs *gs, MemoryDraw *op) {
    MemoryFrame *frame = gs->frame;
    op->first_register = (uint32_t)frame->registers.count;
    if ((frame->failed |= !ARRAY_RESERVE(frame->registers, REGISTER_COUNT)))
        return;
    memcpy(frame->registers.items + op->first_register, gs->state.registers,
           sizeof gs->state.registers);
    frame->registers.count += REGISTER_COUNT;
}

/* Primitives join the draw before them if nothing has come between, and its state is theirs. */
void gs_begin_draw(Gs *gs) {
    const uint64_t *registers = gs->state.registers;
    const int type = int_of(registers[PRIM], 0, 2);
    gs_flush_vertices(gs);
    gs_send_pixels(gs);
    MemoryOp *next = &gs->ops[gs->draw == gs->ops];
    memset(next, 0, sizeof *next);
    StatedSize stated = {0};
    draw_from_registers(&gs->state, &next->draw, &stated);
    gs->xy_offset = registers[XYOFFSET + bit_of(registers[PRIM], CTXT)];
    gs->is_connected = type == GS_STRIP || type == GS_FAN;
    if (!gs->draw || !has_same_state(&gs->draw->draw, &next->draw)) {
        gs_end_draw(gs);
        MemoryDraw *op = &next->draw;
        op->draw.indexed = op->draw.prim == PRIM_TRIANGLES;
        op->draw.first =
            (uint32_t)(op->draw.indexed ? gs->frame->indices.count : gs->frame->vertices.count);
        op->first_vertex = (uint32_t)gs->frame->vertices.count;
        op->shares_snapshots = true;
        op->first_snapshot = (uint32_t)gs->frame->snapshots.count;
        watch_begin(&gs->watch, op);
        gs->draw = next;
        next->event = gs_begin_event(gs, OP_DRAW);
        if (gs->frame->has_details)
            keep_registers(gs, op);
    }
    gs->stated = stated;
    gs->is_drawing = true;
}
