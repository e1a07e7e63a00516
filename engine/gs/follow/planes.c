#include "engine/gs/memory/planner.h"

#include <stdlib.h>

static void note_filling(Planner *p, Filling filling) {
    filling.pass = (uint32_t)p->list->passes.count - 1;
    p->list->failed |= !ARRAY_PUSH(p->following->fillings, filling);
}

uint32_t plane_make(Planner *p, int target, uint32_t word) {
    DrawList *list = p->list;
    const uint32_t plane =
        drawlist_add_surface(list, (Surface){SURFACE_IS_TARGET, list->width, list->height});
    list->failed |=
        target != NO_TARGET && !ARRAY_PUSH(p->following->made, (MadePlane){plane, target});
    drawlist_add_pass(list, (Pass){plane, .clear = true, .clear_color = word, .internal = true});
    note_filling(p, (Filling){.plane = plane});
    return plane;
}

void plane_draw(Planner *p, uint32_t to, uint32_t from, Draw draw, Mask mask) {
    TextureState *texture = &draw.state.texture;
    texture->enabled = texture->use_alpha = from != 0;
    texture->surface = from;
    texture->function = TFX_DECAL;
    draw.state.depth.test = mask.plane ? mask.test : TEST_ALWAYS;
    drawlist_add_pass(p->list,
                      (Pass){to, mask.plane, .has_depth = mask.plane != 0, .internal = true});
    drawlist_add_draw(p->list, &draw);
    p->group.first_draw = p->list->draws.count;
    note_filling(p, (Filling){.plane = to, .reads = {from, mask.plane}});
}

void plane_copy(Planner *p, uint32_t to, uint32_t from, Rect area, int dx, int dy, uint32_t word,
                Mask mask) {
    Draw draw = draw_plain(PRIM_SPRITE);
    draw.first = (uint32_t)p->frame.vertices.count;
    draw.count = 2;
    draw.state.texture.wrap[0].mode = draw.state.texture.wrap[1].mode = WRAP_CLAMP;
    for (int i = 0; i < 2; i++) {
        const int x = i ? area.x1 : area.x0, y = i ? area.y1 : area.y0;
        p->list->failed |= !ARRAY_PUSH(p->frame.vertices,
                                       (Vertex){16 * x, 16 * y, mask.value, word,
                                                (float)(16 * (x + dx)), (float)(16 * (y + dy)), 1});
    }
    if (!rect_is_empty(area))
        plane_draw(p, to, from, draw, mask);
}

size_t plane_read(Planner *p, uint32_t to, Transfer t) {
    if (rect_is_empty(t.area))
        return 0;
    t.surface = to;
    drawlist_add_transfer(p->list, &t);
    note_filling(
        p, (Filling){FILLED_BY_TRANSFER, .transfer = (uint32_t)p->list->transfers.count - 1, to});
    return p->list->failed ? 0 : p->list->transfers.count;
}

BufferPlanes *planes_settle(Planner *p, int target) {
    BufferPlanes *b = &p->following->of[target];
    planner_end_group(p);
    if (!b->tags) {
        b->tags = b->own ? b->own : plane_make(p, target, TAG_NOTHING);
        b->depth = b->z ? b->z : plane_make(p, target, 0);
    } else if (b->own) {
        const Rect extent = p->following->targets.items[target].extent;
        const Mask drawn = {b->own, TEST_NOTEQUAL, TAG_NOTHING};
        if (b->z)
            plane_copy(p, b->depth, b->z, extent, 0, 0, 0, drawn);
        plane_copy(p, b->tags, b->own, extent, 0, 0, 0, drawn);
    }
    b->own = b->z = 0;
    b->z_read = 0;
    return b;
}

static void size_planes(const Following *f, DrawList *list) {
    for (const MadePlane *made = f->made.items; made < ARRAY_END(f->made); made++) {
        const Rect all =
            rect_joined(f->targets.items[made->target].extent, f->of[made->target].room);
        const Rect whole =
            rect_rounded_out(rect_joined(all, (Rect){0, 0, 1, 1}), TILE_WIDTH, TILE_HEIGHT);
        list->surfaces.items[made->surface] = (Surface){SURFACE_IS_TARGET, whole.x1, whole.y1};
    }
}

static void empty_transfer(Transfer *t) {
    *t = (Transfer){TRANSFER_NONE, t->layout};
}

static void empty_filling(const Filling *filling, DrawList *list) {
    Pass *pass = &list->passes.items[filling->pass];
    if (filling->how == FILLED_BY_TRANSFER) {
        empty_transfer(&list->transfers.items[filling->transfer]);
        pass->depth = 0;
    } else if (filling->how == FILLED_AS_TAGS) {
        pass->has_tags = false;
    } else {
        *pass = (Pass){SURFACE_COLOR, .internal = true};
    }
}

/* Returns how many of the passes before `first_showing` the picture needs. */
static size_t prune(const Following *f, DrawList *list, bool *is_live, size_t first_showing) {
    size_t needed = f->shown_passes;
    is_live[SURFACE_TAGS] = is_live[SURFACE_DEPTH] = true;
    for (size_t i = f->fillings.count; i-- > 0;) {
        const Filling *filling = &f->fillings.items[i];
        if (!is_live[filling->plane]) {
            empty_filling(filling, list);
            continue;
        }
        is_live[filling->reads[0]] = is_live[filling->reads[1]] = true;
        if (filling->how == FILLED_BY_TRANSFER && !list->transfers.items[filling->transfer].pitch) {
            Transfer *t = &list->transfers.items[filling->transfer];
            t->pitch = (uint32_t)list->surfaces.items[filling->plane].width;
            t->first = (uint32_t)t->area.y0 * t->pitch + (uint32_t)t->area.x0;
        }
        if (filling->pass < first_showing && filling->pass >= needed)
            needed = filling->pass + 1;
    }
    return needed;
}

/* Most often these draw the next picture. Its draws stay, empty, for their numbers. */
static void empty_passes(DrawList *list, size_t first, size_t end) {
    for (const Pass *pass = list->passes.items + first; pass < list->passes.items + end; pass++) {
        list->is_partial |= pass->draw_count || pass->transfer_count;
        for (uint32_t i = 0; i < pass->draw_count; i++)
            list->draws.items[pass->first_draw + i].count = 0;
        for (uint32_t i = 0; i < pass->transfer_count; i++)
            empty_transfer(&list->transfers.items[pass->first_transfer + i]);
    }
}

void planes_finish(Planner *p, size_t first_showing) {
    DrawList *list = p->list;
    bool *is_live = calloc(list->surfaces.count, sizeof *is_live);
    if (!(list->failed |= !is_live)) {
        size_planes(p->following, list);
        const size_t needed = prune(p->following, list, is_live, first_showing);
        if (p->frame.view->is_only_drawn && needed < first_showing)
            empty_passes(list, needed, first_showing);
    }
    free(is_live);
}
