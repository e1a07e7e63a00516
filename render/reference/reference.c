#include "render/reference/reference.h"

#include "render/reference/transfer.h"

#include <stdlib.h>

typedef struct {
    HostCanvas host;
    PixelProbe probe;
    size_t draws_begun;
    const HostPass *pass;
    const Draw *draw;
    HostTexture textures[2];
} Reference;

static void fill(const HostPass *pass, const HostPlane *plane, uint32_t word) {
    for (int64_t i = 0; plane->words && i < rect_size(pass->area); i++)
        plane->words[i] = word;
}

static void take_fragment(void *context, const Fragment *fragment) {
    const Reference *r = context;
    RowMask skip = r->draw->state.skip_rows;
    if (skip == (fragment->y & 1 ? SKIP_ODD_ROWS : SKIP_EVEN_ROWS))
        return;
    PixelTrace trace = pixel_shade(r->pass, r->draw, r->textures, fragment);
    const DrawList *list = r->pass->list;
    if (r->probe.report && r->pass->pass->has_tags && fragment->x == r->probe.x + list->shown_x &&
        fragment->y == r->probe.y + list->shown_y)
        r->probe.report(r->probe.context, r->draws_begun - 1, r->draw, &trace);
}

static bool run_pass(HostCanvas *canvas, const HostPass *pass, Error *error) {
    Reference *r = (Reference *)canvas;
    const DrawList *list = pass->list;
    for (uint32_t i = 0; i < pass->pass->transfer_count; i++) {
        const HostTransfer ends = host_transfer(pass, i);
        transfer_plainly(&ends, ends.transfer->area);
        if (!deadline_check(pass->deadline, error))
            return false;
    }
    if (pass->pass->clear) {
        fill(pass, &pass->color, pass->pass->clear_color);
        fill(pass, &pass->depth, pass->pass->clear_depth);
        fill(pass, &pass->tags, TAG_NOTHING);
    }
    Rect area = pass->area;
    if (r->probe.report && pass->pass->color == SURFACE_COLOR &&
        pass->pass == &list->passes.items[list->passes.count - 1])
        area = rect_intersect(area, (Rect){r->probe.x, r->probe.y, r->probe.x + 1, r->probe.y + 1});

    r->pass = pass;
    for (uint32_t i = 0; i < pass->pass->draw_count; i++) {
        r->draw = &list->draws.items[pass->pass->first_draw + i];
        r->draws_begun += !pass->pass->internal && !r->draw->continues;
        const DrawState *state = &r->draw->state;
        if (state->texture.enabled)
            r->textures[0] = host_texture(pass, state->texture.surface);
        if (state->z_texture.op != ZTEX_DISABLE)
            r->textures[1] = host_texture(pass, state->z_texture.surface);
        Rect clip = rect_intersect(area, state->scissor);
        for (uint32_t n = 0; n < draw_primitive_count(r->draw); n++) {
            uint32_t corners[3];
            draw_corners(list, r->draw, n, corners);
            coverage_scan(list, r->draw, corners, clip, take_fragment, r);
            if (!deadline_check(pass->deadline, error))
                return false;
        }
    }
    return true;
}

static void close_canvas(Canvas *canvas) {
    host_canvas_release((HostCanvas *)canvas);
    free(canvas);
}

Canvas *reference_open(const PixelProbe *probe) {
    Reference *r = calloc(1, sizeof *r);
    if (!r)
        return NULL;
    host_canvas_init(&r->host);
    r->host.canvas.close = close_canvas;
    r->host.run_pass = run_pass;
    if (probe)
        r->probe = *probe;
    return &r->host.canvas;
}
