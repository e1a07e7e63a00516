#include "render/gl/batch.h"

#include "render/gl/shaders.h"
#include "render/support/simd.h"

#include <stdlib.h>

static bool has_source(const GlBatch *batch, uint32_t surface) {
    uint32_t source = batch->source_of.items[surface];
    return source < batch->surfaces.count && batch->surfaces.items[source] == surface;
}

/* Lists the surfaces that a draw samples from the heap, and returns how many. */
static int sampled_surfaces(const DrawList *list, const DrawState *state, uint32_t surfaces[2]) {
    int count = 0;
    if (state->texture.enabled &&
        list->surfaces.items[state->texture.surface].role != SURFACE_IN_SCRATCH)
        surfaces[count++] = state->texture.surface;
    if (state->z_texture.op != ZTEX_DISABLE)
        surfaces[count++] = state->z_texture.surface;
    return count;
}

static bool has_room_for_sources(const GlBatch *batch, const DrawList *list, const Draw *draw,
                                 size_t limit) {
    uint32_t surfaces[2];
    size_t more = 0;
    for (int i = sampled_surfaces(list, &draw->state, surfaces); i-- > 0;)
        more +=
            has_source(batch, surfaces[i]) ? 0 : surface_bytes(&list->surfaces.items[surfaces[i]]);
    return more == 0 || batch->draws.count == 0 || batch->source_bytes + more <= limit;
}

static bool add_sources(GlBatch *batch, const DrawList *list, const Draw *draw) {
    uint32_t surfaces[2];
    for (int i = sampled_surfaces(list, &draw->state, surfaces); i-- > 0;) {
        if (has_source(batch, surfaces[i]))
            continue;
        const Surface *surface = &list->surfaces.items[surfaces[i]];
        GlSource source = {.image = surface->image, .bytes = surface_bytes(surface)};
        batch->source_of.items[surfaces[i]] = (uint32_t)batch->sources.count;
        batch->source_bytes += source.bytes;
        if (!ARRAY_PUSH(batch->sources, source) || !ARRAY_PUSH(batch->surfaces, surfaces[i]))
            return false;
    }
    return true;
}

static bool add_draw(GlBatch *batch, const DrawList *list, const Draw *draw, uint32_t skipped) {
    GlDraw part = {.state = draw->state,
                   .prim = draw->prim,
                   .indexed = draw->indexed,
                   .first = draw->first,
                   .id = draw->id,
                   .skipped = skipped,
                   .start = batch->header.primitive_count};
    if (state_is_textured(&draw->state)) {
        const Surface *sized = &list->surfaces.items[state_sized_surface(&draw->state)];
        part.st_scale[0] = (float)(16 * sized->width);
        part.st_scale[1] = (float)(16 * sized->height);
    } else {
        part.state.stq = false;
    }
    return ARRAY_PUSH(batch->draws, part) && add_sources(batch, list, draw);
}

enum { FEW = 64 };

/* The pixels that three coordinates span, generously. The three distances add up to twice that. */
static inline uint32_t span(int32_t a, int32_t b, int32_t c, int side) {
    const uint32_t pixels = (uint32_t)(abs(a - b) + abs(b - c) + abs(c - a)) / 32 + 1;
    return pixels < (uint32_t)side ? pixels : (uint32_t)side;
}

static WIDE(find_box_sizes,
            (const DrawList *list, const Draw *draw, uint32_t first, uint32_t count, Rect area,
             uint32_t *restrict sizes),
            (list, draw, first, count, area, sizes)) {
    const CornerFinder finder = corner_finder(list, draw);
    const Vertex *vertices = list->vertices.items;
    int32_t places[3][FEW][2];
    for (uint32_t n = 0; n < count; n++) {
        uint32_t corners[3];
        corners_by(&finder, first + n, corners);
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++)
            memcpy(places[i][n], &vertices[corners[i]], sizeof places[i][n]);
    }
    for (size_t n = 0; n < count; n++) {
        const int32_t *a = places[0][n], *b = places[1][n], *c = places[2][n];
        sizes[n] =
            span(a[0], b[0], c[0], area.x1 - area.x0) * span(a[1], b[1], c[1], area.y1 - area.y0);
    }
}

/* Adds up the work of primitives from `first`, until `end` or the limit. Returns where it stopped.
 * A dispatch cannot be interrupted, so this is what bounds the time until a stop is noticed. */
static uint32_t weigh(const DrawList *list, const Draw *draw, Rect area, uint32_t first,
                      uint32_t end, uint64_t limit, uint64_t *sum) {
    uint64_t work = *sum;
    while (first < end && work < limit) {
        const uint32_t count = end - first < FEW ? end - first : FEW;
        uint32_t sizes[FEW], n = 0;
        find_box_sizes(list, draw, first, count, area, sizes);
        while (n < count && work < limit)
            work += sizes[n++];
        first += n;
    }
    *sum = work;
    return first;
}

bool gl_forecast_step(GlForecast *f) {
    enum { FEWEST = 256, MOST = 4 * BATCH_PRIMITIVES, GREAT_WORK = 1 << 24 };
    for (; f->pass > 0; f->pass--, f->draws_done = 0) {
        const Pass *pass = &f->list->passes.items[f->pass - 1];
        while (f->draws_done < pass->draw_count) {
            const size_t number = pass->first_draw + pass->draw_count - ++f->draws_done;
            const Draw *draw = &f->list->draws.items[number];
            const uint32_t count = draw_primitive_count(draw);
            if (count < FEWEST || count > MOST)
                continue;
            uint64_t work = 0;
            weigh(f->list, draw, pass_area(f->list, pass), 0, count, GREAT_WORK, &work);
            f->works[number] = work < GREAT_WORK ? (uint32_t)work : 0;
            return true;
        }
    }
    return false;
}

static GlTarget target_of(const DrawList *list, uint32_t number) {
    const Surface *surface = &list->surfaces.items[number];
    return surface->role == SURFACE_IN_MEMORY ? (GlTarget){surface->layout}
                                              : (GlTarget){.rows = surface_rows(surface)};
}

static bool begin(GlBatch *batch, const DrawList *list, const Pass *pass, bool is_first) {
    batch->header = (GlBatchHeader){
        target_of(list, pass->color),       target_of(list, pass->depth),
        target_of(list, pass->tags),        pass_area(list, pass),
        .color_format = pass->color_format, .depth_format = pass->depth_format,
        .has_depth = pass->has_depth,       .clear = pass->clear && is_first,
        .clear_color = pass->clear_color,   .clear_depth = pass->has_depth ? pass->clear_depth : 0};
    batch->work = batch->source_bytes = 0;
    batch->draws.count = batch->sources.count = batch->surfaces.count = 0;
    while (batch->source_of.count < list->surfaces.count)
        if (!ARRAY_PUSH(batch->source_of, 0))
            return false;
    return true;
}

bool gl_batch_plan(GlBatch *batch, const GlForecast *forecast, const Pass *pass, GlCursor *cursor,
                   GlBatchLimits limits) {
    const DrawList *list = forecast->list;
    if (!begin(batch, list, pass, cursor->draw == 0 && cursor->primitive == 0))
        return false;
    for (; cursor->draw < pass->draw_count; *cursor = (GlCursor){cursor->draw + 1, 0}) {
        const Draw *draw = &list->draws.items[pass->first_draw + cursor->draw];
        uint32_t first = cursor->primitive, count = draw_primitive_count(draw);
        uint32_t room = BATCH_PRIMITIVES - batch->header.primitive_count;
        if (count == 0)
            continue;
        if (room == 0 || batch->work >= limits.work ||
            !has_room_for_sources(batch, list, draw, limits.source_bytes))
            break;
        if (!add_draw(batch, list, draw, first))
            return false;
        uint32_t end = count - first > room ? first + room : count;
        /* Any part of a draw is taken for as much as all of it. */
        const uint32_t known = forecast->works[pass->first_draw + cursor->draw];
        if (known && batch->work + known < limits.work) {
            batch->work += known;
            cursor->primitive = end;
        } else {
            cursor->primitive =
                weigh(list, draw, batch->header.area, first, end, limits.work, &batch->work);
        }
        batch->header.primitive_count += cursor->primitive - first;
        if (cursor->primitive < count)
            break;
    }
    batch->header.draw_count = (uint32_t)batch->draws.count;
    return true;
}

static GlPlacement placement_of(const GlBatch *batch, const DrawList *list, uint32_t number) {
    const Surface *surface = &list->surfaces.items[number];
    const bool is_in_scratch = surface->role == SURFACE_IN_SCRATCH,
               is_indexed = is_in_scratch && layout_is_indexed(&surface->layout);
    const size_t start =
        is_in_scratch
            ? surface->start
            : batch->sources.items[batch->source_of.items[number]].offset / sizeof(uint32_t);
    const TexelRows rows = surface_texel_rows(surface);
    GlPlacement placement = {surface->width, surface->height, {0}, rows.pitch, rows.least_pitch,
                             is_indexed,     surface->colors};
    for (int level = 0; level < IMAGE_MAX_LEVELS; level++)
        placement.origins[level] =
            (int32_t)(start * (is_indexed ? sizeof(uint32_t) : 1)) + rows.origins[level];
    return placement;
}

void gl_batch_link(GlBatch *batch, const DrawList *list) {
    for (size_t i = 0; i < batch->draws.count; i++) {
        GlDraw *draw = &batch->draws.items[i];
        if (draw->state.texture.enabled)
            draw->textures[0] = placement_of(batch, list, draw->state.texture.surface);
        if (draw->state.z_texture.op != ZTEX_DISABLE)
            draw->textures[1] = placement_of(batch, list, draw->state.z_texture.surface);
    }
}

void gl_batch_free(GlBatch *batch) {
    free(batch->draws.items);
    free(batch->sources.items);
    free(batch->surfaces.items);
    free(batch->source_of.items);
}
