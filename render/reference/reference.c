#include "render/reference/reference.h"

#include "render/list/geometry.h"
#include "render/reference/transfer.h"

#include <stdlib.h>

typedef struct {
    HostCanvas host;
    PixelProbe probe;
    size_t draws_begun;
} Reference;

/* A pass's draws, over some of its pixels. */
typedef struct {
    const HostPass *pass;
    PixelProbe probe; /* in the pass's own coordinates */
    size_t draws_begun;
    const Draw *draw;
    HostTexture textures[2];
} Drawing;

static void fill(const HostPass *pass, const HostPlane *plane, uint32_t word) {
    for (int64_t i = 0; plane->words && i < rect_size(pass->area); i++)
        plane->words[i] = word;
}

static void take_fragment(void *context, const Fragment *fragment) {
    const Drawing *d = context;
    RowMask skip = d->draw->state.skip_rows;
    if (skip == (fragment->y & 1 ? SKIP_ODD_ROWS : SKIP_EVEN_ROWS))
        return;
    PixelTrace trace = pixel_shade(d->pass, d->draw, d->textures, fragment);
    if (trace.verdict == VERDICT_WRITTEN && pass_tallies(d->pass, d->draw))
        d->pass->tally.fragments[d->draw->id - d->pass->tally.first_id]++;
    if (d->probe.report && fragment->x == d->probe.x && fragment->y == d->probe.y)
        d->probe.report(d->probe.context, d->draws_begun - 1, d->draw, &trace);
}

/* False if the time ran out. */
static bool draw_area(Drawing *d, Rect area) {
    const HostPass *pass = d->pass;
    const DrawList *list = pass->list;
    for (uint32_t i = 0; i < pass->pass->draw_count; i++) {
        d->draw = &list->draws.items[pass->pass->first_draw + i];
        d->draws_begun += !pass->pass->internal && !d->draw->continues;
        const DrawState *state = &d->draw->state;
        if (state->texture.enabled)
            d->textures[0] = host_texture(pass, state->texture.surface);
        if (state->z_texture.op != ZTEX_DISABLE)
            d->textures[1] = host_texture(pass, state->z_texture.surface);
        Rect clip = rect_intersect(area, state->scissor);
        for (uint32_t n = 0; n < draw_primitive_count(d->draw); n++) {
            uint32_t c[3];
            draw_corners(list, d->draw, n, c);
            const Vertex *v = list->vertices.items;
            if (rect_is_empty(
                    rect_intersect(clip, primitive_bounds(d->draw, v + c[0], v + c[1], v + c[2]))))
                continue;
            coverage_scan(list, d->draw, c, clip, take_fragment, d);
            if (!job_check(&(Error){0}))
                return false;
        }
    }
    return true;
}

static uint32_t *word_of(const HostPlane *plane, int x, int y) {
    return plane->words + (plane->layout
                               ? (ptrdiff_t)layout_word(plane->layout, x, y)
                               : plane->rows.origin + (ptrdiff_t)y * plane->rows.pitch + x);
}

void reference_try_pixel(const HostPass *pass, size_t draws_before, const PixelProbe *probe) {
    HostPass quiet = *pass;
    quiet.tags = (HostPlane){0};
    quiet.tally = (Tally){0};
    uint32_t *color = word_of(&pass->color, probe->x, probe->y),
             *depth = pass->depth.words ? word_of(&pass->depth, probe->x, probe->y) : color;
    const uint32_t before[2] = {*color, *depth};
    draw_area(&(Drawing){&quiet, *probe, draws_before},
              (Rect){probe->x, probe->y, probe->x + 1, probe->y + 1});
    *color = before[0], *depth = before[1];
}

static bool run_pass(HostCanvas *canvas, const HostPass *pass, Error *error) {
    Reference *r = (Reference *)canvas;
    const DrawList *list = pass->list;
    for (uint32_t i = 0; i < pass->pass->transfer_count; i++) {
        const HostTransfer ends = host_transfer(pass, i);
        transfer_plainly(&ends, ends.transfer->area);
        if (!job_check(error))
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
    Drawing d = {pass,
                 {r->probe.x + list->shown_x, r->probe.y + list->shown_y,
                  pass->pass->has_tags ? r->probe.report : NULL, r->probe.context},
                 r->draws_begun};
    const bool is_done = draw_area(&d, area);
    r->draws_begun = d.draws_begun;
    return is_done || job_check(error);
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
