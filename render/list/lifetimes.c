#include "render/list/lifetimes.h"

#include <stdlib.h>

void lifetimes_visit(const DrawList *list, const Pass *pass,
                     void (*visit)(void *context, uint32_t surface), void *context) {
    visit(context, drawlist_holder(list, pass->color));
    if (pass->has_depth)
        visit(context, drawlist_holder(list, pass->depth));
    if (pass->has_tags)
        visit(context, pass->tags);
    if (pass->transfer_count || !rect_is_empty(pass->area))
        visit(context, list->scratch);
    for (uint32_t i = 0; i < pass->transfer_count; i++) {
        const Transfer *t = &list->transfers.items[pass->first_transfer + i];
        if (transfer_has_surface(t) && t->surface != list->scratch)
            visit(context, t->surface);
    }
    for (uint32_t i = 0; rect_is_empty(pass->area) && i < pass->draw_count; i++) {
        const DrawState *state = &list->draws.items[pass->first_draw + i].state;
        if (state->texture.enabled)
            visit(context, state->texture.surface);
        if (state->z_texture.op != ZTEX_DISABLE)
            visit(context, state->z_texture.surface);
    }
}

typedef struct {
    size_t *last_pass;
    size_t pass;
} Walk;

static void note_use(void *context, uint32_t surface) {
    Walk *walk = context;
    walk->last_pass[surface] = walk->pass;
}

size_t *lifetimes_of_surfaces(const DrawList *list) {
    Walk walk = {calloc(list->surfaces.count, sizeof(size_t)), 0};
    for (; walk.last_pass && walk.pass < list->passes.count; walk.pass++)
        lifetimes_visit(list, &list->passes.items[walk.pass], note_use, &walk);
    return walk.last_pass;
}

typedef struct {
    const DrawList *list;
    const size_t *last_pass;
    size_t *freed; /* by pass: the bytes of those that it is the last to need */
    bool *is_open;
    size_t bytes;
} Tenancy;

static void move_in(void *context, uint32_t number) {
    Tenancy *t = context;
    const Surface *surface = &t->list->surfaces.items[number];
    if (t->is_open[number] || surface->image || surface->role == SURFACE_IN_MEMORY ||
        surface->role == SURFACE_IN_SCRATCH)
        return;
    const size_t bytes = sizeof(uint32_t) * (size_t)surface->width * (size_t)surface->height;
    t->is_open[number] = true;
    t->bytes += bytes;
    if (number >= SURFACE_FIXED_COUNT)
        t->freed[t->last_pass[number]] += bytes;
}

size_t lifetimes_peak_bytes(const DrawList *list, const size_t *last_pass) {
    Tenancy t = {list, last_pass, calloc(list->passes.count + 1, sizeof *t.freed),
                 calloc(list->surfaces.count, sizeof *t.is_open)};
    size_t peak = 0;
    for (size_t i = 0; t.freed && t.is_open && i < list->passes.count; t.bytes -= t.freed[i++]) {
        lifetimes_visit(list, &list->passes.items[i], move_in, &t);
        peak = t.bytes > peak ? t.bytes : peak;
    }
    free(t.freed);
    free(t.is_open);
    return peak;
}
