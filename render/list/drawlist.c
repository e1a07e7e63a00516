#include "render/list/drawlist.h"

#include "render/gs/formats.h"

#include <stdlib.h>
#include <string.h>

void drawlist_begin(DrawList *list, const FrameSetup *setup) {
    list->width = setup->width;
    list->height = setup->height;
    list->aspect = (double)setup->width / setup->height;
    list->projection = (Projection){0};
    list->surfaces.count = list->passes.count = list->draws.count = list->transfers.count = 0;
    list->vertices.count = list->indices.count = list->stream.count = 0;
    list->shown_x = list->shown_y = 0;
    list->scratch = 0;
    list->is_partial = list->failed = false;
    for (int i = 0; i < SURFACE_FIXED_COUNT; i++) {
        SurfaceRole role = i == SURFACE_PREVIOUS ? SURFACE_IS_TEXTURE : SURFACE_IS_TARGET;
        drawlist_add_surface(list, i == SURFACE_MEMORY
                                       ? (Surface){role, MEMORY_WIDTH, MEMORY_HEIGHT}
                                       : (Surface){role, list->width, list->height});
    }
    drawlist_add_pass(list,
                      (Pass){
                          .color = SURFACE_COLOR,
                          .depth = SURFACE_DEPTH,
                          .tags = SURFACE_TAGS,
                          .has_depth = true,
                          .has_tags = true,
                          .color_format = setup->color_format,
                          .depth_format = setup->depth_format,
                          .clear = true,
                          .clear_color = setup->clear_color & color_bits(setup->color_format),
                          .clear_depth = depth_encode(setup->depth_format, setup->clear_depth),
                      });
}

void drawlist_free(DrawList *list) {
    free(list->surfaces.items);
    free(list->passes.items);
    free(list->draws.items);
    free(list->transfers.items);
    free(list->vertices.items);
    free(list->indices.items);
    free(list->stream.items);
    *list = (DrawList){0};
}

uint32_t drawlist_add_surface(DrawList *list, Surface surface) {
    if (ARRAY_PUSH(list->surfaces, surface))
        return (uint32_t)list->surfaces.count - 1;
    list->failed = true;
    return 0;
}

uint32_t drawlist_texture(DrawList *list, const Image *image) {
    /* Draws that share a texture come close together, and naming an image twice does no harm. */
    enum { LOOK_BACK = 256 };
    size_t count = list->surfaces.count;
    for (size_t i = count; i > SURFACE_FIXED_COUNT && count - i < LOOK_BACK; i--)
        if (list->surfaces.items[i - 1].image == image)
            return (uint32_t)i - 1;
    return drawlist_add_surface(list, (Surface){.role = SURFACE_IS_TEXTURE,
                                                .width = image->width,
                                                .height = image->height,
                                                .image = image});
}

void drawlist_add_pass(DrawList *list, Pass pass) {
    pass.first_draw = (uint32_t)list->draws.count;
    pass.draw_count = 0;
    list->failed |= !ARRAY_PUSH(list->passes, pass);
}

void drawlist_resume(DrawList *list, size_t pass) {
    if (list->failed)
        return;
    Pass again = list->passes.items[pass];
    again.clear = false;
    if (again.color != list->passes.items[list->passes.count - 1].color)
        drawlist_add_pass(list, again);
}

void drawlist_add_transfer(DrawList *list, const Transfer *transfer) {
    if (rect_is_empty(transfer->area) || list->failed)
        return;
    const uint32_t target = transfer_target(list, transfer);
    const Pass *last = &list->passes.items[list->passes.count - 1];
    if (last->transfer_count == 0 || (target && last->depth))
        drawlist_add_pass(list, (Pass){SURFACE_MEMORY, .internal = true,
                                       .first_transfer = (uint32_t)list->transfers.count});
    if ((list->failed = list->failed || !ARRAY_PUSH(list->transfers, *transfer)))
        return;
    Pass *pass = &list->passes.items[list->passes.count - 1];
    pass->transfer_count++;
    pass->depth |= target;
}

void drawlist_add_draw(DrawList *list, const Draw *draw) {
    if (!list->failed && ARRAY_PUSH(list->draws, *draw))
        list->passes.items[list->passes.count - 1].draw_count++;
    else
        list->failed = true;
}

void drawlist_add(DrawList *list, Draw draw, const Vertex *vertices, size_t count) {
    if (!ARRAY_RESERVE(list->vertices, count + 1)) {
        list->failed = true;
        return;
    }
    draw.indexed = false;
    draw.first = (uint32_t)list->vertices.count;
    draw.count = (uint32_t)count;
    memcpy(list->vertices.items + draw.first, vertices, count * sizeof *vertices);
    list->vertices.count += count;
    drawlist_add_draw(list, &draw);
}

void drawlist_add_indexed(DrawList *list, Draw draw, const Vertex *vertices, size_t count,
                          const uint32_t *indices) {
    if (!ARRAY_RESERVE(list->vertices, count + 1) || !ARRAY_RESERVE(list->indices, draw.count)) {
        list->failed = true;
        return;
    }
    draw.indexed = true;
    draw.first = (uint32_t)list->indices.count;
    for (uint32_t i = 0; i < draw.count; i++)
        list->indices.items[list->indices.count++] = (uint32_t)list->vertices.count + indices[i];
    memcpy(list->vertices.items + list->vertices.count, vertices, count * sizeof *vertices);
    list->vertices.count += count;
    drawlist_add_draw(list, &draw);
}

void drawlist_truncate(DrawList *list, size_t count) {
    if (drawlist_draw_count(list) <= count)
        return;
    for (size_t i = 0; i < list->passes.count; i++) {
        Pass *pass = &list->passes.items[i];
        if (pass->internal)
            continue;
        if (pass->draw_count >= count) {
            pass->draw_count = (uint32_t)count;
            list->passes.count = i + 1;
            list->draws.count = pass->first_draw + count;
            return;
        }
        count -= pass->draw_count;
    }
}

size_t drawlist_draw_count(const DrawList *list) {
    size_t count = 0;
    for (const Pass *pass = list->passes.items; pass < ARRAY_END(list->passes); pass++)
        for (uint32_t i = 0; !pass->internal && i < pass->draw_count; i++)
            count += !list->draws.items[pass->first_draw + i].continues;
    return count;
}

bool drawlist_reads_previous(const DrawList *list) {
    for (size_t i = 0; !list->scratch && i < list->draws.count; i++) {
        const TextureState *texture = &list->draws.items[i].state.texture;
        if (texture->enabled && texture->surface == SURFACE_PREVIOUS)
            return true;
    }
    return false;
}

Draw draw_plain(Prim prim) {
    return (Draw){.prim = prim,
                  .state = {.scissor = {0, 0, TARGET_MAX_SIDE, TARGET_MAX_SIDE}, .gouraud = true}};
}

TexelRows surface_texel_rows(const Surface *surface) {
    TexelRows rows = {
        .pitch = surface->width, .least_pitch = 1, .end = surface->width * surface->height};
    if (surface->image) {
        memcpy(rows.origins, surface->image->offsets, sizeof rows.origins);
        rows.end = surface->image->offsets[surface->image->levels];
    } else if (surface->role == SURFACE_IN_SCRATCH) {
        rows.pitch = surface->area.x1 - surface->area.x0;
        rows.least_pitch = column_width(surface->layout.stored_bits);
        rows.end = 0;
        for (int level = 0; level <= surface->last_level; level++) {
            rows.origins[level] = rows.end;
            rows.end += (int32_t)rect_size(scratch_area(surface, level));
        }
        rows.origins[0] = -surface->area.y0 * rows.pitch - surface->area.x0;
    }
    return rows;
}
