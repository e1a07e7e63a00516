#include "engine/kinds/dump/events/events.h"

#include <stdlib.h>

static Rect area_of(const MemoryOp *op) {
    return op->kind == OP_COPY ? op->copy.area : transfer_pixels(&op->transfer);
}

static const uint64_t *registers_of_draw(const StepEvents *all, const MemoryOp *op) {
    const uint64_t *r = all->frame.registers.items + op->draw.first_register;
    return r + bit_of(r[PRIM], CTXT);
}

/* With no load at hand, it is taken to have come from where TEX0 says. */
static Touch palette_of(const StepEvents *all, const Event *e) {
    const Transfer load =
        e->load ? e->load->transfer
                : palette_from_registers(all->frame.registers.items + e->op->draw.first_register,
                                         registers_of_draw(all, e->op)[TEX0]);
    return (Touch){USE_PALETTE, load.layout, transfer_pixels(&load)};
}

static int draw_touches(const StepEvents *all, const Event *e, Touch *out) {
    const MemoryDraw *op = &e->op->draw;
    const TextureState *texture = &op->draw.state.texture;
    int count = 0;
    out[count++] = (Touch){USE_FRAME, op->frame, e->area};
    if (state_uses_z(&op->draw.state))
        out[count++] = (Touch){USE_Z, op->z, e->area};
    for (int level = 0; texture->enabled && level <= (texture->mip ? texture->max_level : 0);
         level++)
        out[count++] = (Touch){USE_TEXTURE, op->texels.levels[level],
                               level ? (Rect){0, 0, image_level_side(op->texels.width, level),
                                              image_level_side(op->texels.height, level)}
                                     : e->texels};
    if (texture->enabled && layout_is_indexed(&op->texels.levels[0]))
        out[count++] = palette_of(all, e);
    return count;
}

int event_touches(const StepEvents *all, const Event *e, Touch out[MOST_TOUCHES]) {
    const MemoryOp *op = e->op;
    if (op->kind == OP_DRAW)
        return draw_touches(all, e, out);
    if (op->kind == OP_COPY) {
        out[0] = (Touch){USE_SOURCE, op->copy.from, e->area};
        out[1] = (Touch){USE_DESTINATION, op->copy.to, copy_destination(&op->copy, e->area)};
        return 2;
    }
    out[0] = (Touch){op->kind == OP_UPLOAD    ? USE_DESTINATION
                     : op->kind == OP_PALETTE ? USE_PALETTE
                                              : USE_SOURCE,
                     op->transfer.layout, e->area};
    return 1;
}

Rect event_box(const Event *e) {
    const OpKind kind = e->op->kind;
    const Rect box = kind == OP_COPY ? copy_destination(&e->op->copy, e->area) : e->area;
    return e->placement.is_known ? placement_box(&e->placement, box)
           : kind == OP_DRAW     ? box
                                 : (Rect){0};
}

static Links *links_for(Event *e, Use use) {
    return use == USE_TEXTURE || use == USE_SOURCE ? &e->source_writers
           : use != USE_PALETTE                    ? NULL
           : e->op->kind == OP_DRAW                ? &e->palette_writers
                                                   : &e->source_writers;
}

/* Fills in the links that are still empty. Those that then are add their pages to `missing`. */
static void link_event(const StepEvents *all, Event *e, const Writers *writers,
                       Pages missing[BYTE_PARTS]) {
    Touch touches[MOST_TOUCHES];
    const bool had[2] = {e->source_writers.count > 0,
                         e->palette_writers.count > 0 || (e->load && !missing)};
    const int count = event_touches(all, e, touches);
    for (const Touch *t = touches; t < touches + count; t++) {
        Links *links = links_for(e, t->use);
        if (links && writers && !had[links == &e->palette_writers])
            writers_of_area(writers, &t->layout, t->area, links);
        for (BytePart part = 0; links && !links->count && missing && part < BYTE_PARTS; part++)
            if (layout_has_part(&t->layout, part))
                pages_add_area(&missing[part], &t->layout, t->area);
    }
}

/* The walk over a frame's ops. */
typedef struct {
    StepEvents *all;
    const Placement *placements;
    const MemoryOp *loads[PALETTE_GROUPS];
    Links load_writers[PALETTE_GROUPS];
    uint32_t draws, listed;
} Walk;

static void find_load(const Walk *w, Event *e) {
    for (uint32_t left = palette_groups_read(&e->op->draw.texels); left; left &= left - 1) {
        const int group = __builtin_ctz(left);
        if (w->loads[group] && (!e->load || w->loads[group] > e->load))
            e->load = w->loads[group], e->palette_writers = w->load_writers[group];
    }
}

static bool take_op(Walk *w, const MemoryOp *op) {
    StepEvents *all = w->all;
    Event *last = all->events.count ? &all->events.items[all->events.count - 1] : NULL;
    const Bounds bounds = op->kind == OP_DRAW
                              ? bounds_of(&all->frame, &op->draw, 0, op->draw.draw.count)
                              : (Bounds){area_of(op)};
    Event e = {op,
               1,
               w->draws,
               w->listed,
               bounds.pixels,
               bounds.texels,
               w->placements[op - all->frame.ops.items]};
    if (op->kind == OP_DRAW && op->draw.draw.state.texture.enabled)
        find_load(w, &e);
    if (op->steps_back == 0 || op->kind == OP_PALETTE)
        link_event(all, &e, all->writers, NULL);
    for (uint32_t left = op->kind == OP_PALETTE ? palette_groups_loaded(&op->transfer) : 0; left;
         left &= left - 1)
        w->loads[__builtin_ctz(left)] = op, w->load_writers[__builtin_ctz(left)] = e.source_writers;
    w->listed += op->kind == OP_DRAW;
    w->draws += op->kind == OP_DRAW && op->steps_back == 0;
    const bool continues = last && last->op->event == op->event;
    if (continues) {
        last->op_count++;
        last->area = rect_union(last->area, e.area);
    }
    return writers_note(all->writers, op, all->step - op->steps_back, e.area) &&
           (continues || op->steps_back || ARRAY_PUSH(all->events, e));
}

bool events_find(StepEvents *all, const DumpMap *map, const View *asked, Error *error) {
    const View view = {.step = asked->step,
                       .width = asked->width,
                       .height = asked->height,
                       .event = asked->event,
                       .has_event = asked->has_event,
                       .is_traced = true};
    *all = (StepEvents){map,
                        view.step,
                        {.has_details = true},
                        .writers = calloc(1, sizeof(Writers)),
                        map_first_step(&map->map, &view)};
    map_fill_frame(&map->map, &view, &all->frame);
    all->frame.view = NULL;
    Walk w = {all, all->frame.failed ? NULL : placements_find(&all->frame)};
    bool ok = all->writers && w.placements;
    for (size_t i = 0; ok && i < all->frame.ops.count; i++)
        ok = take_op(&w, &all->frame.ops.items[i]);
    free((void *)w.placements);
    return ok || error_no_memory(error);
}

static void free_writers(Writers *writers) {
    free(writers ? writers->events.items : NULL);
    free(writers);
}

void events_free(StepEvents *all) {
    memory_frame_free(&all->frame);
    free(all->events.items);
    free_writers(all->writers);
}

const Event *events_draw(const StepEvents *all, uint32_t number, Error *error) {
    for (const Event *e = all->events.items; e < ARRAY_END(all->events); e++)
        if (e->op->kind == OP_DRAW && e->draw == number)
            return e;
    const uint32_t count = all->map->steps.items[all->step].totals.events[OP_DRAW];
    if (count)
        error_set(error, ERROR_INVALID, "draw: %u is past the end; step %d has draws 0 to %u",
                  number, all->step, count - 1);
    else
        error_set(error, ERROR_INVALID, "draw: step %d has no draws", all->step);
    return NULL;
}

/* The search through earlier steps. Each is parsed only if loading saw it near the missing pages.
 * What it saw of draws is loose, so fewer are parsed for those. */
typedef struct {
    MemoryFrame frame;
    const DumpMap *map;
    int step;
    int for_draws, for_transfers; /* that may still be parsed */
    Writers *writers;             /* of the step that was last */
} Earlier;

static void note_earlier(MemoryFrame *frame, const MemoryOp *op) {
    Earlier *e = (Earlier *)frame;
    const Rect box = op->kind == OP_DRAW
                         ? bounds_of(frame, &op->draw, 0, op->draw.draw.count).pixels
                         : (Rect){0};
    frame->failed |= !writers_note(e->writers, op, e->step, box);
}

static bool meets_any(const Pages a[BYTE_PARTS], const Pages b[BYTE_PARTS]) {
    return pages_meet(&a[LOW_BYTES], &b[LOW_BYTES]) || pages_meet(&a[TOP_BYTE], &b[TOP_BYTE]);
}

static bool parse_earlier(Earlier *e, const Pages missing[BYTE_PARTS]) {
    while (--e->step >= 0 && !e->frame.failed) {
        const DumpStep *step = &e->map->steps.items[e->step];
        if (!(meets_any(step->sent, missing) && e->for_transfers-- > 0) &&
            !(meets_any(step->drawn, missing) && e->for_draws-- > 0))
            continue;
        free_writers(e->writers);
        if ((e->frame.failed = !(e->writers = calloc(1, sizeof(Writers)))))
            break;
        Gs gs;
        e->frame.vertices.count = e->frame.indices.count = e->frame.stream.count =
            e->frame.snapshots.count = 0;
        dump_begin_step(&gs, e->map, e->step, &e->frame);
        dump_play_step(&gs, e->map, e->step);
        return !e->frame.failed;
    }
    return false;
}

static Earlier begin_earlier(const StepEvents *all) {
    return (Earlier){{.take = note_earlier}, all->map, all->first_step, 3, 16};
}

static bool end_earlier(Earlier *e) {
    memory_frame_free(&e->frame);
    free_writers(e->writers);
    return !e->frame.failed;
}

bool events_look_back(StepEvents *all, Event **events, size_t count) {
    Earlier earlier = begin_earlier(all);
    Pages missing[BYTE_PARTS];
    do {
        memset(missing, 0, sizeof missing);
        for (size_t i = 0; i < count; i++)
            link_event(all, events[i], earlier.writers, missing);
    } while (parse_earlier(&earlier, missing));
    return end_earlier(&earlier);
}

bool events_page_writers(StepEvents *all, EventLink links[MEMORY_PAGES]) {
    Earlier earlier = begin_earlier(all);
    Pages missing[BYTE_PARTS];
    for (uint32_t page = 0; page < MEMORY_PAGES; page++)
        links[page].step = -1;
    do {
        memset(missing, 0, sizeof missing);
        for (uint32_t page = 0; page < MEMORY_PAGES; page++) {
            const EventLink *writer =
                links[page].step < 0
                    ? writer_of_page(earlier.writers ? earlier.writers : all->writers, page)
                    : &links[page];
            if (writer)
                links[page] = *writer;
            for (BytePart part = 0; !writer && part < BYTE_PARTS; part++)
                pages_add(&missing[part], page);
        }
    } while (parse_earlier(&earlier, missing));
    return end_earlier(&earlier);
}
