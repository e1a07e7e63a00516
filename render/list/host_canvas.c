#include "render/list/host_canvas.h"

#include "render/list/lifetimes.h"
#include "render/support/budget.h"

#include <stdlib.h>
#include <string.h>

/* The walk over one list. */
typedef struct {
    HostCanvas *canvas;
    const DrawList *list;
    size_t *last_pass;
    size_t pass;
    bool failed;
} Walk;

static bool fits(const Image *image, const Surface *surface) {
    return image && image->width == surface->width && image->height == surface->height;
}

static Image *take_spare(HostCanvas *canvas, size_t index) {
    Image *image = canvas->spares.items[index];
    canvas->spare_bytes -= image_bytes(image);
    memmove(canvas->spares.items + index, canvas->spares.items + index + 1,
            (--canvas->spares.count - index) * sizeof(Image *));
    return image;
}

static Image *image_for(HostCanvas *canvas, const Surface *surface) {
    for (size_t i = canvas->spares.count; i-- > 0;)
        if (fits(canvas->spares.items[i], surface))
            return take_spare(canvas, i);
    return image_create(surface->width, surface->height, 1);
}

static void keep_as_spare(HostCanvas *canvas, Image *image) {
    enum { MOST_SPARES = 512 };
    if (!ARRAY_PUSH(canvas->spares, image)) {
        image_release(image);
        return;
    }
    canvas->spare_bytes += image_bytes(image);
    while (canvas->spare_bytes > HOST_SPARE_BYTES || canvas->spares.count > MOST_SPARES)
        image_release(take_spare(canvas, 0));
}

static void open_surface(void *context, uint32_t number) {
    Walk *walk = context;
    const Surface *surface = &walk->list->surfaces.items[number];
    Image **target = &walk->canvas->targets.items[number];
    bool is_own = !surface->image || number == SURFACE_MEMORY;
    if (is_own && !fits(*target, surface)) {
        image_release(*target);
        walk->failed |= !(*target = image_for(walk->canvas, surface));
        if (*target && (number == SURFACE_PREVIOUS || number == SURFACE_MEMORY))
            memset((*target)->pixels, 0, image_bytes(*target));
    }
    walk->canvas->surfaces.items[number] = is_own ? *target : surface->image;
}

static void close_surface(void *context, uint32_t number) {
    Walk *walk = context;
    Image **target = &walk->canvas->targets.items[number];
    if (number >= SURFACE_FIXED_COUNT && walk->last_pass[number] == walk->pass && *target) {
        keep_as_spare(walk->canvas, *target);
        *target = NULL;
    }
}

static bool start_memory(Walk *walk, Error *error) {
    const Image *start = walk->list->surfaces.items[SURFACE_MEMORY].image;
    if (start)
        open_surface(walk, SURFACE_MEMORY);
    if (start && !walk->failed)
        memcpy(walk->canvas->targets.items[SURFACE_MEMORY]->pixels, start->pixels,
               image_bytes(start));
    return !walk->failed || error_no_memory(error);
}

static HostPlane plane_of(const Walk *walk, uint32_t number) {
    const Surface *surface = &walk->list->surfaces.items[number];
    return (HostPlane){walk->canvas->targets.items[drawlist_holder(walk->list, number)]->pixels,
                       surface->role == SURFACE_IN_MEMORY ? &surface->layout : NULL,
                       surface_rows(surface)};
}

HostTexture host_texture(const HostPass *pass, uint32_t number) {
    const Surface *surface = &pass->list->surfaces.items[number];
    const uint32_t *words = pass->surfaces[drawlist_holder(pass->list, number)]->pixels;
    const bool is_indexed =
        surface->role == SURFACE_IN_SCRATCH && layout_is_indexed(&surface->layout);
    return (HostTexture){words + surface->start,
                         surface->width,
                         surface->height,
                         surface_texel_rows(surface),
                         is_indexed ? surface->layout.bits : 0,
                         words + surface->colors,
                         surface->role == SURFACE_IN_SCRATCH};
}

static bool run_pass(Walk *walk, const DrawOptions *options, Error *error) {
    HostCanvas *canvas = walk->canvas;
    const Pass *pass = &walk->list->passes.items[walk->pass];
    if (!pass->clear && pass->draw_count == 0 && pass->transfer_count == 0 && !pass->mark)
        return true;
    if (walk->list->scratch)
        open_surface(walk, SURFACE_MEMORY);
    lifetimes_visit(walk->list, pass, open_surface, walk);
    if (walk->failed)
        return error_no_memory(error);
    HostPass run = {
        .list = walk->list,
        .pass = pass,
        .surfaces = canvas->surfaces.items,
        .color = plane_of(walk, pass->color),
        .depth = pass->has_depth ? plane_of(walk, pass->depth) : (HostPlane){0},
        .tags = options->tags && pass->has_tags ? plane_of(walk, pass->tags) : (HostPlane){0},
        .area = pass_area(walk->list, pass),
        .keep_depth = pass->has_depth &&
                      (walk->last_pass[pass->depth] > walk->pass || !rect_is_empty(pass->area) ||
                       (options->depth && pass->depth == SURFACE_DEPTH)),
        .tally = options->tally,
        .memory = walk->list->scratch ? canvas->targets.items[SURFACE_MEMORY]->pixels : NULL,
    };
    if (options->watch && (pass->draw_count || pass->mark))
        options->watch(options->context, &run);
    bool ok = canvas->run_pass(canvas, &run, error) && job_check(error);
    lifetimes_visit(walk->list, pass, close_surface, walk);
    return ok;
}

static bool draw(Canvas *base, const DrawList *list, const DrawOptions *options, Error *error) {
    HostCanvas *canvas = (HostCanvas *)base;
    while (canvas->targets.count < list->surfaces.count)
        if (!ARRAY_PUSH(canvas->targets, NULL))
            return error_no_memory(error);
    if (!ARRAY_RESERVE(canvas->surfaces, list->surfaces.count))
        return error_no_memory(error);
    /* A pass in local memory does not open what it samples. */
    for (size_t i = 0; i < list->surfaces.count; i++)
        canvas->surfaces.items[i] = list->surfaces.items[i].image;

    if (drawlist_reads_previous(list)) {
        Image **targets = canvas->targets.items;
        Image *last = targets[SURFACE_COLOR];
        targets[SURFACE_COLOR] = targets[SURFACE_PREVIOUS];
        targets[SURFACE_PREVIOUS] = last;
    }

    Walk walk = {.canvas = canvas, .list = list, .last_pass = lifetimes_of_surfaces(list)};
    bool ok = (walk.last_pass || error_no_memory(error)) &&
              (list->scratch || budget_expect(lifetimes_peak_bytes(list, walk.last_pass), error)) &&
              start_memory(&walk, error);
    for (; ok && walk.pass < list->passes.count; walk.pass++)
        ok = run_pass(&walk, options, error);
    free(walk.last_pass);
    return ok;
}

static const Image *read_plane(Canvas *base, Plane plane, Error *error) {
    (void)error;
    return ((HostCanvas *)base)->targets.items[plane];
}

void host_canvas_init(HostCanvas *canvas) {
    canvas->canvas.draw = draw;
    canvas->canvas.read = read_plane;
}

void host_canvas_release(HostCanvas *canvas) {
    for (size_t i = 0; i < canvas->targets.count; i++)
        image_release(canvas->targets.items[i]);
    for (size_t i = 0; i < canvas->spares.count; i++)
        image_release(canvas->spares.items[i]);
    free(canvas->spares.items);
    free(canvas->targets.items);
    free(canvas->surfaces.items);
}
