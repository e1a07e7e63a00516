#include "render/host_canvas.h"

#include "render/lifetimes.h"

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

static bool has_size(const Image *image, int width, int height) {
    return image && image->width == width && image->height == height;
}

static bool fit(Image **image, int width, int height) {
    if (!has_size(*image, width, height)) {
        image_release(*image);
        *image = image_create(width, height, 1);
    }
    return *image != NULL;
}

static void open_surface(void *context, uint32_t number) {
    Walk *walk = context;
    const Surface *surface = &walk->list->surfaces.items[number];
    Image **target = &walk->canvas->targets.items[number];
    if (!surface->image && !has_size(*target, surface->width, surface->height)) {
        walk->failed |= !fit(target, surface->width, surface->height);
        if (*target && number == SURFACE_PREVIOUS)
            memset((*target)->pixels, 0, image_bytes(*target));
    }
    walk->canvas->surfaces.items[number] = surface->image ? surface->image : *target;
}

static void close_surface(void *context, uint32_t number) {
    Walk *walk = context;
    if (number >= SURFACE_FIXED_COUNT && walk->last_pass[number] == walk->pass) {
        image_release(walk->canvas->targets.items[number]);
        walk->canvas->targets.items[number] = NULL;
    }
}

static bool run_pass(Walk *walk, const DrawOptions *options, Error *error) {
    HostCanvas *canvas = walk->canvas;
    const Pass *pass = &walk->list->passes.items[walk->pass];
    if (!pass->clear && pass->draw_count == 0)
        return true;
    lifetimes_visit(walk->list, pass, open_surface, walk);
    if (walk->failed)
        return error_no_memory(error);
    HostPass run = {
        .list = walk->list,
        .pass = pass,
        .surfaces = canvas->surfaces.items,
        .color = canvas->targets.items[pass->color],
        .depth = pass->has_depth ? canvas->targets.items[pass->depth] : NULL,
        .tags = options->tags && pass->color == SURFACE_COLOR ? canvas->tags : NULL,
        .keep_depth = pass->has_depth && (walk->last_pass[pass->depth] > walk->pass ||
                                          (options->depth && pass->depth == SURFACE_DEPTH)),
        .deadline = options->deadline,
    };
    bool ok = canvas->run_pass(canvas, &run, error) && deadline_check(options->deadline, error);
    lifetimes_visit(walk->list, pass, close_surface, walk);
    return ok;
}

static bool draw(Canvas *base, const DrawList *list, const DrawOptions *options, Error *error) {
    HostCanvas *canvas = (HostCanvas *)base;
    while (canvas->targets.count < list->surfaces.count)
        if (!ARRAY_PUSH(canvas->targets, NULL))
            return error_no_memory(error);
    if (!ARRAY_RESERVE(canvas->surfaces, list->surfaces.count) ||
        (options->tags && !fit(&canvas->tags, list->width, list->height)))
        return error_no_memory(error);

    if (drawlist_reads_previous(list)) {
        Image **targets = canvas->targets.items;
        Image *last = targets[SURFACE_COLOR];
        targets[SURFACE_COLOR] = targets[SURFACE_PREVIOUS];
        targets[SURFACE_PREVIOUS] = last;
    }

    Walk walk = {.canvas = canvas, .list = list, .last_pass = lifetimes_of_surfaces(list)};
    bool ok = walk.last_pass || error_no_memory(error);
    for (; ok && walk.pass < list->passes.count; walk.pass++)
        ok = run_pass(&walk, options, error);
    free(walk.last_pass);
    return ok;
}

static const Image *read_plane(Canvas *base, Plane plane, Error *error) {
    (void)error;
    HostCanvas *canvas = (HostCanvas *)base;
    if (plane == PLANE_TAG)
        return canvas->tags;
    return canvas->targets.items[plane == PLANE_COLOR ? SURFACE_COLOR : SURFACE_DEPTH];
}

void host_canvas_init(HostCanvas *canvas) {
    canvas->canvas.draw = draw;
    canvas->canvas.read = read_plane;
}

void host_canvas_release(HostCanvas *canvas) {
    for (size_t i = 0; i < canvas->targets.count; i++)
        image_release(canvas->targets.items[i]);
    image_release(canvas->tags);
    free(canvas->targets.items);
    free(canvas->surfaces.items);
}
