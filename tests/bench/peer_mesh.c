#include "tests/bench/peer_mesh.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    PeerMesh *mesh;
    const DrawList *list;
    const Surface *target;
    const Draw *draw;
} Builder;

/* The GS samples at whole coordinates and GL at halves. Row 0 is GL's bottom row, which it reads
 * back first. A w of 1 / Q makes GL's perspective correction the GS's. */
static PeerVertex convert(const Builder *b, Vertex v) {
    const DrawState *state = &b->draw->state;
    float w = state->stq && v.q > 0 ? 1 / v.q : 1;
    PeerVertex out = {{((float)(v.x + 8) / (float)(8 * b->target->width) - 1) * w,
                       ((float)(v.y + 8) / (float)(8 * b->target->height) - 1) * w,
                       (float)v.z * 0x1p-32F * w, w},
                      {v.s * w, v.t * w},
                      v.color,
                      (float)v.fog / 256};
    if (!state->stq && state_is_textured(state)) {
        const Surface *texture = &b->list->surfaces.items[state_sized_surface(state)];
        out.uv[0] /= (float)(16 * texture->width);
        out.uv[1] /= (float)(16 * texture->height);
    }
    return out;
}

static bool add_sprite(const Builder *b, const Vertex *from, const Vertex *to) {
    static const uint32_t order[] = {0, 1, 2, 1, 3, 2};
    uint32_t base = (uint32_t)b->mesh->vertices.count;
    bool ok = true;
    for (int i = 0; i < 4; i++) {
        const Vertex *column = i % 2 ? to : from, *row = i / 2 ? to : from;
        Vertex v = {column->x, row->y, to->z, to->color, column->s, row->t, to->q, to->fog};
        ok = ok && ARRAY_PUSH(b->mesh->vertices, convert(b, v));
    }
    for (size_t i = 0; i < COUNT_OF(order); i++)
        ok = ok && ARRAY_PUSH(b->mesh->indices, base + order[i]);
    return ok;
}

/* The list's vertices keep their numbers, so that those it shares stay shared. */
static bool add_primitive(const Builder *b, uint32_t n) {
    const Vertex *vertices = b->list->vertices.items;
    uint32_t corners[3];
    draw_corners(b->list, b->draw, n, corners);
    if (b->draw->prim == PRIM_SPRITE)
        return add_sprite(b, &vertices[corners[0]], &vertices[corners[1]]);
    for (int i = 0; i < prim_corner_count(b->draw->prim); i++) {
        b->mesh->vertices.items[corners[i]] = convert(b, vertices[corners[i]]);
        if (!ARRAY_PUSH(b->mesh->indices, corners[i]))
            return false;
    }
    return true;
}

static bool continues(const PeerBatch *last, const PeerBatch *next) {
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bytes are all we ask */
    bool same_state = memcmp(last->state, next->state, sizeof(DrawState)) == 0;
    return same_state && last->pass == next->pass && last->mode == next->mode;
}

static bool add_draw(const Builder *b, size_t pass) {
    PeerMesh *mesh = b->mesh;
    Prim prim = b->draw->prim;
    GLenum mode = prim == PRIM_POINTS ? GL_POINTS : prim < PRIM_TRIANGLES ? GL_LINES : GL_TRIANGLES;
    PeerBatch batch = {&b->draw->state, pass, mode, mesh->indices.count};
    for (uint32_t n = 0; n < draw_primitive_count(b->draw); n++)
        if (!add_primitive(b, n))
            return false;
    batch.count = mesh->indices.count - batch.first;
    if (mesh->batches.count == 0 ||
        !continues(&mesh->batches.items[mesh->batches.count - 1], &batch))
        return ARRAY_PUSH(mesh->batches, batch);
    mesh->batches.items[mesh->batches.count - 1].count += batch.count;
    return true;
}

bool peer_mesh_build(PeerMesh *mesh, const DrawList *list) {
    while (mesh->vertices.count < list->vertices.count)
        if (!ARRAY_PUSH(mesh->vertices, (PeerVertex){0}))
            return false;
    for (size_t i = 0; i < list->passes.count; i++) {
        const Pass *pass = &list->passes.items[i];
        Builder b = {mesh, list, &list->surfaces.items[pass->color]};
        for (uint32_t n = 0; n < pass->draw_count; n++) {
            b.draw = &list->draws.items[pass->first_draw + n];
            if (!add_draw(&b, i))
                return false;
        }
    }
    return true;
}

void peer_mesh_free(PeerMesh *mesh) {
    free(mesh->vertices.items);
    free(mesh->indices.items);
    free(mesh->batches.items);
}
