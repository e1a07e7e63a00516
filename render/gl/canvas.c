#include "render/gl/canvas.h"

#include "render/list/lifetimes.h"
#include "render/support/budget.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    GlBuffer buffer;
    int width, height;
} Target;

/* A plane in host memory. */
typedef struct {
    GlBuffer buffer;
    Image *image; /* NULL until this frame's is read; its pixels are the buffer's */
} ReadBack;

typedef struct {
    Canvas canvas;
    GlThread *thread;
    GlDevice *device;
    ARRAY(Target) targets; /* by surface number; the fixed ones last from frame to frame */
    ReadBack planes[PLANE_MEMORY + 1];
    GlWaves waves;
} GlCanvas;

/* The walk over one list. */
typedef struct {
    GlCanvas *canvas;
    const DrawList *list;
    const DrawOptions *options;
    size_t *last_pass;
    GlForecast forecast;
    GlBatchBuffers buffers;
    size_t pass;
    GlCursor cursor;
    int rows_done; /* of the batch at the cursor */
    size_t wave;   /* the next */
    bool has_begun, ok;
    Error *error;
} Walk;

static size_t plane_bytes(int width, int height) {
    return sizeof(uint32_t) * (size_t)width * (size_t)height;
}

static bool fits(const Target *target, const Surface *surface) {
    return target->buffer.name && target->width == surface->width &&
           target->height == surface->height;
}

static void open_surface(void *context, uint32_t number) {
    Walk *walk = context;
    const Surface *surface = &walk->list->surfaces.items[number];
    Target *target = &walk->canvas->targets.items[number];
    if (!walk->ok || (surface->image && number != SURFACE_MEMORY) || fits(target, surface))
        return;
    *target = (Target){target->buffer, surface->width, surface->height};
    walk->ok = gl_spares_take(&walk->canvas->device->spares, &target->buffer, BUFFER_ON_DEVICE,
                              surface_bytes(surface), walk->error);
    if (walk->ok && (number == SURFACE_PREVIOUS || number == SURFACE_MEMORY))
        glClearNamedBufferData(target->buffer.name, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT,
                               NULL);
}

static void close_surface(void *context, uint32_t number) {
    Walk *walk = context;
    if (number >= SURFACE_FIXED_COUNT && walk->last_pass[number] == walk->pass)
        gl_spares_give(&walk->canvas->device->spares, &walk->canvas->targets.items[number].buffer);
}

static bool begin_frame(Walk *walk) {
    GlCanvas *canvas = walk->canvas;
    const DrawList *list = walk->list;
    size_t most = canvas->device->max_elements;
    if (list->vertices.count > most / 2 || list->indices.count > most ||
        list->stream.count / 16 >= most)
        return FAIL(walk->error, ERROR_TOO_LARGE,
                    "this GL device takes at most %zu vertices and %zu indices in a frame",
                    most / 2, most);
    walk->buffers.frame = ++canvas->device->frames_begun;
    const Image *memory = list->surfaces.items[SURFACE_MEMORY].image;
    if (list->scratch) {
        open_surface(walk, SURFACE_MEMORY);
        open_surface(walk, list->scratch);
        walk->last_pass[list->scratch] = SIZE_MAX;
        walk->buffers.memory = canvas->targets.items[SURFACE_MEMORY].buffer;
        walk->buffers.scratch = canvas->targets.items[list->scratch].buffer;
    }
    if (memory && walk->ok)
        gl_upload(&canvas->device->uploader, canvas->targets.items[SURFACE_MEMORY].buffer.name, 0,
                  memory->pixels, image_bytes(memory));
    return walk->ok &&
           (!list->scratch ||
            gl_device_send(canvas->device, &walk->buffers.transfers, canvas->waves.sorted.items,
                           canvas->waves.sorted.count * sizeof(GlTransfer), walk->error)) &&
           gl_device_send(canvas->device, &walk->buffers.stream, list->stream.items,
                          list->stream.count, walk->error) &&
           gl_device_send(canvas->device, &walk->buffers.vertices, list->vertices.items,
                          list->vertices.count * sizeof(Vertex), walk->error) &&
           gl_device_send(canvas->device, &walk->buffers.indices, list->indices.items,
                          list->indices.count * sizeof(uint32_t), walk->error);
}

static void end_frame(Walk *walk) {
    GlCanvas *canvas = walk->canvas;
    GlDevice *device = canvas->device;
    gl_spares_give(&device->spares, &walk->buffers.vertices);
    gl_spares_give(&device->spares, &walk->buffers.indices);
    gl_spares_give(&device->spares, &walk->buffers.stream);
    gl_spares_give(&device->spares, &walk->buffers.transfers);
    if (walk->list->scratch)
        gl_spares_give(&device->spares, &canvas->targets.items[walk->list->scratch].buffer);
    for (size_t i = SURFACE_FIXED_COUNT; !walk->ok && i < canvas->targets.count; i++)
        gl_spares_give(&device->spares, &canvas->targets.items[i].buffer);
    walk->ok = gl_heap_trim(&device->heap, walk->error) && walk->ok;
    glFlush();
}

/* One large primitive can be more work than a step should do. It is then drawn in bands of rows,
 * for each of which the batch is planned again. */
static void narrow_to_band(Walk *walk, GlCursor start) {
    const uint64_t most = 2 * walk->canvas->device->limits.work;
    GlBatch *batch = &walk->canvas->device->batch;
    Rect *area = &batch->header.area;
    const int height = area->y1 - area->y0,
              bands = 1 + (int)((batch->work + (uint64_t)rect_size(*area)) / most),
              rows = (height / bands / TILE_SIDE + 1) * TILE_SIDE;
    area->y0 += walk->rows_done;
    batch->work /= (uint64_t)bands;
    walk->rows_done = walk->rows_done + rows < height ? walk->rows_done + rows : 0;
    if (walk->rows_done) {
        area->y1 = area->y0 + rows;
        walk->cursor = start;
    }
}

static bool run_batch(Walk *walk, const Pass *pass) {
    GlDevice *device = walk->canvas->device;
    GlBatch *batch = &device->batch;
    const Target *targets = walk->canvas->targets.items;
    const GlCursor start = walk->cursor;
    if (!gl_batch_plan(batch, &walk->forecast, pass, &walk->cursor, device->limits))
        return error_no_memory(walk->error);
    if (!batch->header.clear && batch->header.primitive_count == 0)
        return true;
    narrow_to_band(walk, start);
    for (size_t i = 0; i < batch->sources.count; i++)
        batch->sources.items[i].buffer = targets[batch->surfaces.items[i]].buffer.name;
    if (!gl_heap_place(&device->heap, &device->uploader, batch->sources.items, batch->sources.count,
                       walk->error))
        return false;
    gl_batch_link(batch, walk->list);

    GlBuffer *planes = walk->buffers.planes, none = {0};
    planes[PLANE_COLOR] = targets[drawlist_holder(walk->list, pass->color)].buffer;
    walk->buffers.samples_scratch = !rect_is_empty(pass->area);
    planes[PLANE_DEPTH] =
        pass->has_depth ? targets[drawlist_holder(walk->list, pass->depth)].buffer : none;
    planes[PLANE_TAG] = pass->has_tags && walk->options->tags ? targets[pass->tags].buffer : none;
    return gl_device_run_batch(device, &walk->buffers, walk->error);
}

/* True once the pass's are all done. */
static bool run_waves(Walk *walk) {
    enum { WAVES_IN_A_STEP = 256 };
    const GlWaves *waves = &walk->canvas->waves;
    const Target *targets = walk->canvas->targets.items;
    const size_t left = waves->ends.items[walk->pass] - walk->wave,
                 count = left < WAVES_IN_A_STEP ? left : WAVES_IN_A_STEP;
    GlBuffer *planes = walk->buffers.planes, scratch = walk->buffers.scratch;
    planes[PLANE_COLOR] = targets[SURFACE_COLOR].buffer;
    const uint32_t target = walk->list->passes.items[walk->pass].depth;
    planes[PLANE_DEPTH] = targets[target ? target : SURFACE_DEPTH].buffer;
    planes[PLANE_TAG] = scratch;
    gl_device_run_waves(walk->canvas->device, &walk->buffers, waves->waves.items + walk->wave,
                        count);
    walk->wave += count;
    return count == left;
}

static void advance(Walk *walk) {
    const Pass *pass = &walk->list->passes.items[walk->pass];
    if (walk->cursor.draw == 0 && walk->cursor.primitive == 0 && !walk->rows_done)
        lifetimes_visit(walk->list, pass, open_surface, walk);
    if (walk->ok && pass->transfer_count && !run_waves(walk))
        return;
    walk->ok = walk->ok && (pass->transfer_count || run_batch(walk, pass));
    if (walk->cursor.draw == pass->draw_count && !walk->rows_done) {
        lifetimes_visit(walk->list, pass, close_surface, walk);
        walk->pass++;
        walk->cursor = (GlCursor){0};
    }
}

static bool draw_step(void *context) {
    Walk *walk = context;
    GlDevice *device = walk->canvas->device;
    walk->ok = !device->is_lost && (walk->has_begun || begin_frame(walk));
    walk->has_begun = true;
    if (walk->ok)
        advance(walk);
    walk->ok = gl_device_check(device, walk->error) && walk->ok && job_check(walk->error);
    if (walk->ok && walk->pass < walk->list->passes.count)
        return true;
    if (!device->is_lost)
        end_frame(walk);
    return false;
}

static bool forecast_step(void *context) {
    return gl_forecast_step(&((Walk *)context)->forecast);
}

static void forget_planes(GlCanvas *canvas) {
    for (Plane plane = 0; plane <= PLANE_MEMORY; plane++) {
        image_release(canvas->planes[plane].image);
        canvas->planes[plane].image = NULL;
    }
}

static bool draw(Canvas *base, const DrawList *list, const DrawOptions *options, Error *error) {
    GlCanvas *canvas = (GlCanvas *)base;
    while (canvas->targets.count < list->surfaces.count)
        if (!ARRAY_PUSH(canvas->targets, (Target){0}))
            return error_no_memory(error);
    forget_planes(canvas);

    if (drawlist_reads_previous(list)) {
        Target *targets = canvas->targets.items, last = targets[SURFACE_COLOR];
        targets[SURFACE_COLOR] = targets[SURFACE_PREVIOUS];
        targets[SURFACE_PREVIOUS] = last;
    }

    if (!gl_waves_sort(&canvas->waves, list))
        return error_no_memory(error);
    Walk walk = {
        canvas,
        list,
        options,
        lifetimes_of_surfaces(list),
        {list, calloc(list->draws.count + 1, sizeof *walk.forecast.works), list->passes.count},
        .error = error};
    walk.ok = (walk.last_pass && walk.forecast.works) || error_no_memory(error);
    /* A software driver's buffers are our memory, and the GL thread cannot make room for them. */
    if (walk.ok && canvas->device->context.is_software && !list->scratch)
        budget_make_room(lifetimes_peak_bytes(list, walk.last_pass));
    if (walk.ok)
        gl_thread_run_beside(canvas->thread, draw_step, forecast_step, &walk);
    free(walk.last_pass);
    free((void *)walk.forecast.works);
    return walk.ok;
}

typedef struct {
    GlDevice *device;
    const Target *from;
    ReadBack *to;
    Error *error;
} Reading;

static bool copy_to_host(const Reading *r) {
    const size_t padding = 2 * sizeof(uint32_t); /* as every image has */
    size_t bytes = plane_bytes(r->from->width, r->from->height);
    GlBuffer *buffer = &r->to->buffer;
    if (!gl_spares_take(&r->device->spares, buffer, BUFFER_MAPPED, bytes + padding, r->error))
        return false;
    glCopyNamedBufferSubData(r->from->buffer.name, buffer->name, 0, 0, (GLsizeiptr)bytes);
    gl_device_finish(r->device);
    memset((char *)buffer->mapped + bytes, 0, padding);
    r->device->planes_read_back++;
    return true;
}

/* Copying a large plane out of the mapped buffer would take longer than drawing it did. */
static Image *view_of(const Target *target, uint32_t *pixels, Error *error) {
    Image *view = image_create(1, 1, 1);
    if (!view) {
        error_no_memory(error);
        return NULL;
    }
    view->width = target->width;
    view->height = target->height;
    view->offsets[1] = target->width * target->height;
    view->pixels = pixels;
    return view;
}

static bool read_step(void *context) {
    const Reading *r = context;
    bool is_copied = !r->device->is_lost && copy_to_host(r);
    if (gl_device_check(r->device, r->error) && is_copied)
        r->to->image = view_of(r->from, r->to->buffer.mapped, r->error);
    return false;
}

static const Image *read_plane(Canvas *base, Plane plane, Error *error) {
    GlCanvas *canvas = (GlCanvas *)base;
    Reading reading = {canvas->device,
                       plane < canvas->targets.count ? &canvas->targets.items[plane]
                                                     : &(Target){.width = 0},
                       &canvas->planes[plane], error};
    if (!reading.from->buffer.name)
        error_set(error, ERROR_INTERNAL, "that plane was not drawn");
    else if (!reading.to->image)
        gl_thread_run(canvas->thread, read_step, &reading);
    return reading.to->image;
}

static bool close_step(void *context) {
    GlCanvas *canvas = context;
    GlSpares *spares = &canvas->device->spares;
    if (!canvas->device->is_lost) {
        for (size_t i = 0; i < canvas->targets.count; i++)
            gl_spares_give(spares, &canvas->targets.items[i].buffer);
        for (Plane plane = 0; plane <= PLANE_MEMORY; plane++)
            gl_spares_give(spares, &canvas->planes[plane].buffer);
    }
    gl_device_release(canvas->device);
    return false;
}

static void close_canvas(Canvas *base) {
    GlCanvas *canvas = (GlCanvas *)base;
    gl_thread_run(canvas->thread, close_step, canvas);
    forget_planes(canvas);
    gl_waves_free(&canvas->waves);
    free(canvas->targets.items);
    free(canvas);
}

Canvas *gl_canvas_open(GlThread *thread, GlDevice *device) {
    GlCanvas *canvas = calloc(1, sizeof *canvas);
    if (!canvas)
        return NULL;
    canvas->canvas = (Canvas){draw, read_plane, close_canvas};
    canvas->thread = thread;
    canvas->device = device;
    device->references++;
    return &canvas->canvas;
}
