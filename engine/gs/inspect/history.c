/* Which pixels the answer may depend on follows from geometry alone. So those are found first, and
 * watched while the frame is drawn once. Then it is known which carries really got through. */
#include "engine/gs/inspect/history.h"

#include "engine/gs/follow/roles.h"
#include "render/reference/reference.h"
#include "render/reference/sampler.h"
#include "render/reference/transfer.h"

#include <stdlib.h>

enum { MOST_PROBES = 64 };

/* A pixel of memory, up to some op. */
typedef struct {
    Layout layout;
    int x, y;
    size_t until; /* that op, which carries it to: */
    int parent;
    ARRAY(Moment) moments;
} Probe;

typedef struct {
    const MemoryFrame *frame;
    Probe probes[MOST_PROBES];
    int count;
    ARRAY(const MemoryOp *) draws;
    size_t draws_begun, fragments;
    Probe *probe; /* in hand */
    bool failed;
} Tracer;

typedef struct {
    int x, y;
} Point;

/* The pixels of another view that share bits with the probe's, and lie in the area. */
static int find_aliases(const Probe *probe, const Layout *layout, Rect area, Point found[2]) {
    const uint32_t word = layout_word(&probe->layout, probe->x, probe->y),
                   bits = layout_word_mask(&probe->layout, probe->x, probe->y);
    const uint32_t block = word / BLOCK_WORDS ^ (psm_is_z(layout->psm) ? 24 : 0);
    const int page = (int)((block - layout->base) / PAGE_BLOCKS % MEMORY_PAGES),
              across = max_int(1, layout_pages_across(layout));
    const int left = page % across * layout_page_width(layout),
              top = page / across * layout_page_height(layout);
    const bool is_same = layout->base == probe->layout.base &&
                         layout->width == probe->layout.width &&
                         (layout->psm ^ probe->layout.psm) <= 1;
    area = rect_intersect(area, is_same ? (Rect){probe->x, probe->y, probe->x + 1, probe->y + 1}
                                        : (Rect){left, top, left + layout_page_width(layout),
                                                 top + layout_page_height(layout)});
    int count = 0;
    for (int y = area.y0; y < area.y1; y++)
        for (int x = area.x0; x < area.x1 && count < 2; x++)
            if (layout_word(layout, x, y) == word && layout_word_mask(layout, x, y) & bits)
                found[count++] = (Point){x, y};
    return count;
}

static int add_probe(Tracer *t, const Layout *layout, int x, int y, size_t until, int parent) {
    if (t->count == MOST_PROBES)
        return -1;
    t->probes[t->count] = (Probe){*layout, x, y, until, parent};
    return t->count++;
}

static void keep_fragment(void *out, const Fragment *fragment) {
    *(Fragment *)out = *fragment;
}

/* Of the draw's last fragment there, if it has one. */
static bool find_texel(const MemoryFrame *frame, const MemoryDraw *op, Point pixel, Point *texel) {
    const DrawList list = {.surfaces = {&(Surface){.width = op->texels.width, op->texels.height}},
                           .vertices = {frame->vertices.items},
                           .indices = {frame->indices.items}};
    Fragment last = {-1};
    for (uint32_t n = 0, corners[3]; n < draw_primitive_count(&op->draw); n++) {
        draw_corners(&list, &op->draw, n, corners);
        coverage_scan(&list, &op->draw, corners, (Rect){pixel.x, pixel.y, pixel.x + 1, pixel.y + 1},
                      keep_fragment, &last);
    }
    *texel = (Point){sampler_heaviest(&op->draw.state.texture, 0, op->texels.width, last.u),
                     sampler_heaviest(&op->draw.state.texture, 1, op->texels.height, last.v)};
    return last.x >= 0;
}

static void add_moment(Tracer *t, Probe *probe, Moment moment) {
    if (t->fragments++ <= LIMIT_PIXEL_FRAGMENTS)
        t->failed |= !ARRAY_PUSH(probe->moments, moment);
}

/* Notes the transfers that write it, and adds a probe for each pixel that may be carried to it. */
static void look_back(Tracer *t, int index) {
    Probe *probe = &t->probes[index];
    size_t draws = t->draws.count;
    for (size_t i = t->frame->ops.count; i-- > 0;) {
        const MemoryOp *op = &t->frame->ops.items[i];
        const MemoryCopy *copy = &op->copy;
        Point at[2], texel;
        draws -= op->kind == OP_DRAW;
        if (i >= probe->until)
            continue;
        if (op->kind == OP_DRAW && op->carries && op->draw.draw.state.texture.enabled &&
            find_aliases(probe, &op->draw.frame, op->draw.draw.state.scissor, at) &&
            find_texel(t->frame, &op->draw, at[0], &texel))
            add_probe(t, &op->draw.texels.levels[0], texel.x, texel.y, i, index);
        if (!(op->kind == OP_UPLOAD &&
              find_aliases(probe, &op->transfer.layout, op->transfer.area, at)) &&
            !(op->kind == OP_COPY &&
              find_aliases(probe, &copy->to, copy_destination(copy, copy->area), at)))
            continue;
        add_moment(t, probe, (Moment){op, draws, at->x, at->y});
        if (op->kind == OP_COPY)
            add_probe(t, &copy->from, at->x - copy->x + copy->area.x0,
                      at->y - copy->y + copy->area.y0, i, index);
    }
}

static void note_fragment(void *context, size_t number, const Draw *draw, const PixelTrace *trace) {
    (void)draw;
    Tracer *t = context;
    const MemoryOp *op = t->draws.items[number];
    if (op < t->frame->ops.items + t->probe->until)
        add_moment(t, t->probe, (Moment){op, number, trace->fragment.x, trace->fragment.y, *trace});
}

static void watch_pass(void *context, const HostPass *pass) {
    Tracer *t = context;
    if (pass->pass->internal)
        return;
    for (t->probe = t->probes; pass->color.layout && t->probe < t->probes + t->count; t->probe++) {
        Point at[2];
        for (int i = 0, count = find_aliases(t->probe, pass->color.layout, pass->area, at);
             i < count; i++)
            reference_try_pixel(pass, t->draws_begun,
                                &(PixelProbe){at[i].x, at[i].y, note_fragment, t});
    }
    for (uint32_t i = 0; i < pass->pass->draw_count; i++)
        t->draws_begun += !pass->list->draws.items[pass->pass->first_draw + i].continues;
}

/* By op; the fragments of one draw stay in their order. */
static void sort_moments(Probe *probe) {
    Moment *all = probe->moments.items;
    for (size_t i = 1; i < probe->moments.count; i++) {
        const Moment moment = all[i];
        size_t place = i;
        for (; place > 0 && all[place - 1].op > moment.op; place--)
            all[place] = all[place - 1];
        all[place] = moment;
    }
}

/* The probe whose pixel a moment carried here, or -1. */
static int source_of(const Tracer *t, int index, const Moment *m) {
    const Shares shares = m->op->kind == OP_DRAW ? blend_shares(&m->op->draw.draw.state.blend,
                                                                (int)(m->trace.fogged >> 24))
                                                 : (Shares){1};
    if (m->trace.verdict != VERDICT_WRITTEN ||
        (m->op->carries == CARRIES_BY_ALPHA && shares.source <= shares.stored))
        return -1;
    for (int i = index + 1; i < t->count; i++)
        if (t->probes[i].parent == index && t->frame->ops.items + t->probes[i].until == m->op)
            return i;
    return -1;
}

/* Works back from the colour that the circuit reads, and then turns the moments round. A transfer's
 * colour is the one that whatever came next found there. */
static void gather(Tracer *t, int index, CircuitHistory *out) {
    uint32_t color = out->color;
    while (index >= 0) {
        Probe *probe = &t->probes[index];
        int source = -1;
        sort_moments(probe);
        for (size_t i = probe->moments.count; source < 0 && i-- > 0;) {
            Moment m = probe->moments.items[i];
            source = source_of(t, index, &m);
            if (m.op->kind == OP_DRAW)
                color = source < 0 ? m.trace.color_before : m.trace.texel;
            else
                m.trace.color_after = color;
            t->failed |= !ARRAY_PUSH(out->moments, m);
        }
        index = source;
    }
    for (Moment *a = out->moments.items, *b = ARRAY_END(out->moments); a && a + 1 < b; a++, b--) {
        const Moment first = *a;
        *a = b[-1], b[-1] = first;
    }
}

static int probe_circuit(Tracer *t, const Circuit *c, int x, int y, CircuitHistory *out) {
    out->x = x + c->area.x0 - c->x;
    out->y = y + c->area.y0 - c->y;
    out->is_on = rect_holds(c->area, (Rect){out->x, out->y, out->x + 1, out->y + 1});
    return out->is_on ? add_probe(t, &c->layout, out->x, out->y, t->frame->ops.count, -1) : -1;
}

static uint32_t circuit_color(const Circuit *c, const CircuitHistory *at, const Image *memory) {
    if (!at->is_on)
        return 0;
    Transfer t = circuit_colors(c, 1, 1);
    uint32_t color;
    t.area = (Rect){at->x, at->y, at->x + 1, at->y + 1};
    t.first = 0;
    transfer_plainly(&(HostTransfer){&t, memory->pixels, &color}, t.area);
    return color;
}

bool history_trace(PixelHistory *h, const MemoryFrame *frame, const DrawList *list, Canvas *canvas,
                   int x, int y, Error *error) {
    const Display *display = &frame->display;
    Tracer t = {frame, .failed = frame->failed};
    for (size_t i = 0; i < frame->ops.count; i++)
        t.failed |=
            frame->ops.items[i].kind == OP_DRAW && !ARRAY_PUSH(t.draws, &frame->ops.items[i]);
    const int front = probe_circuit(&t, &display->front, x, y, &h->front),
              back = probe_circuit(&t, &display->back, x, y, &h->back);
    for (int i = 0; i < t.count && !t.failed; i++)
        look_back(&t, i);
    const bool is_drawn =
        !t.failed &&
        canvas_draw(canvas, list, &(DrawOptions){true, true, .watch = watch_pass, &t}, error);
    if (is_drawn) {
        const Image *memory = canvas_read(canvas, PLANE_MEMORY, error);
        h->front.color = circuit_color(&display->front, &h->front, memory);
        h->back.color = circuit_color(&display->back, &h->back, memory);
        h->weight = display->weight == MERGE_BY_PIXEL
                        ? (uint32_t)min_int(255, 2 * channel_of(h->front.color, 3))
                        : display->weight;
        gather(&t, front, &h->front);
        gather(&t, back, &h->back);
    }
    for (int i = 0; i < t.count; i++)
        free(t.probes[i].moments.items);
    free(t.draws.items);
    if (t.fragments > LIMIT_PIXEL_FRAGMENTS)
        return fail_too_many_fragments(error);
    return t.failed ? error_no_memory(error) : is_drawn;
}

void history_free(PixelHistory *history) {
    free(history->front.moments.items);
    free(history->back.moments.items);
}
