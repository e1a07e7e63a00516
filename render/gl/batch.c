#include "render/gl/batch.h"

#include "render/gl/shaders.h"

#include <stdlib.h>

static bool has_source(const GlRound *round, uint32_t surface) {
    uint32_t source = round->source_of.items[surface];
    return source < round->surfaces.count && round->surfaces.items[source] == surface;
}

/* Lists the surfaces that a draw samples, and returns how many. */
static int sampled_surfaces(const DrawState *state, uint32_t surfaces[2]) {
    int count = 0;
    if (state->texture.enabled)
        surfaces[count++] = state->texture.surface;
    if (state->z_texture.op != ZTEX_DISABLE)
        surfaces[count++] = state->z_texture.surface;
    return count;
}

static bool has_room_for_sources(const GlRound *round, const DrawList *list, const Draw *draw,
                                 size_t limit) {
    uint32_t surfaces[2];
    size_t more = 0;
    for (int i = sampled_surfaces(&draw->state, surfaces); i-- > 0;)
        more +=
            has_source(round, surfaces[i]) ? 0 : surface_bytes(&list->surfaces.items[surfaces[i]]);
    return more == 0 || round->draws.count == 0 || round->source_bytes + more <= limit;
}

static bool add_sources(GlRound *round, const DrawList *list, const Draw *draw) {
    uint32_t surfaces[2];
    for (int i = sampled_surfaces(&draw->state, surfaces); i-- > 0;) {
        if (has_source(round, surfaces[i]))
            continue;
        const Surface *surface = &list->surfaces.items[surfaces[i]];
        GlSource source = {.image = surface->image, .bytes = surface_bytes(surface)};
        round->source_of.items[surfaces[i]] = (uint32_t)round->sources.count;
        round->source_bytes += source.bytes;
        if (!ARRAY_PUSH(round->sources, source) || !ARRAY_PUSH(round->surfaces, surfaces[i]))
            return false;
    }
    return true;
}

static bool add_draw(GlRound *round, const DrawList *list, const Draw *draw, uint32_t skipped) {
    GlDraw part = {.state = draw->state,
                   .prim = draw->prim,
                   .indexed = draw->indexed,
                   .first = draw->first,
                   .id = draw->id,
                   .skipped = skipped,
                   .start = round->header.primitive_count};
    if (state_is_textured(&draw->state)) {
        const Surface *sized = &list->surfaces.items[state_sized_surface(&draw->state)];
        part.st_scale[0] = (float)(16 * sized->width);
        part.st_scale[1] = (float)(16 * sized->height);
    } else {
        part.state.stq = false;
    }
    return ARRAY_PUSH(round->draws, part) && add_sources(round, list, draw);
}

/* The pixels that three coordinates span, generously. The three distances add up to twice that. */
static uint64_t span(int a, int b, int c) {
    return (uint64_t)(abs(a - b) + abs(b - c) + abs(c - a)) / 32 + 1;
}

static const Vertex *vertex_at(const DrawList *list, const uint32_t *indices, uint32_t corner) {
    return &list->vertices.items[indices ? indices[corner] : corner];
}

/* Adds up the work of primitives from `first`, until `end` or the limit. Returns where it stopped.
 * A dispatch cannot be interrupted, so this is what bounds the time until a deadline is noticed. */
static uint32_t weigh(GlRound *round, const DrawList *list, const Draw *draw, uint32_t first,
                      uint32_t end, uint64_t limit) {
    const uint64_t target = (uint64_t)round->header.width * (uint64_t)round->header.height;
    uint64_t work = round->work;
    /* As draw_corners, whose choices would double the time if they were made for each primitive. */
    const uint32_t count = (uint32_t)prim_corner_count(draw->prim);
    const uint32_t stride = prim_shares_vertices(draw->prim) ? 1 : count;
    const uint32_t hub_stride = draw->prim == PRIM_FAN ? 0 : stride;
    const uint32_t *indices = draw->indexed ? list->indices.items : NULL;
    uint32_t n = first;
    for (; n < end && work < limit; n++) {
        uint32_t start = draw->first + n * stride;
        const Vertex *a = vertex_at(list, indices, draw->first + n * hub_stride);
        const Vertex *b = vertex_at(list, indices, start + (count > 1));
        const Vertex *c = vertex_at(list, indices, start + count - 1);
        uint64_t box = span(a->x, b->x, c->x) * span(a->y, b->y, c->y);
        work += box < target ? box : target;
    }
    round->work = work;
    return n;
}

static bool begin(GlRound *round, const DrawList *list, const Pass *pass, bool is_first) {
    const Surface *target = &list->surfaces.items[pass->color];
    round->header = (GlRoundHeader){.width = target->width,
                                    .height = target->height,
                                    .color_format = pass->color_format,
                                    .depth_format = pass->depth_format,
                                    .has_depth = pass->has_depth,
                                    .clear = pass->clear && is_first,
                                    .clear_color = pass->clear_color,
                                    .clear_depth = pass->has_depth ? pass->clear_depth : 0};
    round->work = round->source_bytes = 0;
    round->draws.count = round->sources.count = round->surfaces.count = 0;
    while (round->source_of.count < list->surfaces.count)
        if (!ARRAY_PUSH(round->source_of, 0))
            return false;
    return true;
}

bool gl_round_plan(GlRound *round, const DrawList *list, const Pass *pass, GlCursor *cursor,
                   GlRoundLimits limits) {
    if (!begin(round, list, pass, cursor->draw == 0 && cursor->primitive == 0))
        return false;
    for (; cursor->draw < pass->draw_count; *cursor = (GlCursor){cursor->draw + 1, 0}) {
        const Draw *draw = &list->draws.items[pass->first_draw + cursor->draw];
        uint32_t first = cursor->primitive, count = draw_primitive_count(draw);
        uint32_t room = ROUND_PRIMITIVES - round->header.primitive_count;
        if (count == 0)
            continue;
        if (room == 0 || round->work >= limits.work ||
            !has_room_for_sources(round, list, draw, limits.source_bytes))
            break;
        if (!add_draw(round, list, draw, first))
            return false;
        uint32_t end = count - first > room ? first + room : count;
        cursor->primitive = weigh(round, list, draw, first, end, limits.work);
        round->header.primitive_count += cursor->primitive - first;
        if (cursor->primitive < count)
            break;
    }
    round->header.draw_count = (uint32_t)round->draws.count;
    return true;
}

static GlPlacement placement_of(const GlRound *round, const DrawList *list, uint32_t number) {
    const Surface *surface = &list->surfaces.items[number];
    const Image *image = surface->image;
    size_t start = round->sources.items[round->source_of.items[number]].offset / sizeof(uint32_t);
    GlPlacement placement = {surface->width, surface->height};
    for (int level = 0; level < (image ? image->levels : surface->last_level + 1); level++)
        placement.level_starts[level] = (uint32_t)(start + surface_level_start(surface, level));
    return placement;
}

void gl_round_link(GlRound *round, const DrawList *list) {
    for (size_t i = 0; i < round->draws.count; i++) {
        GlDraw *draw = &round->draws.items[i];
        if (draw->state.texture.enabled)
            draw->textures[0] = placement_of(round, list, draw->state.texture.surface);
        if (draw->state.z_texture.op != ZTEX_DISABLE)
            draw->textures[1] = placement_of(round, list, draw->state.z_texture.surface);
    }
}

void gl_round_free(GlRound *round) {
    free(round->draws.items);
    free(round->sources.items);
    free(round->surfaces.items);
    free(round->source_of.items);
}
