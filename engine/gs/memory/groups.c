/* Gathering draws into groups, and ending those when memory must be up to date. */
#include "engine/gs/memory/planner.h"
#include "render/support/integer.h"

static void find_pages(Footprint *f) {
    f->color = pages_of(&f->frame, f->box);
    f->depth = f->uses_z ? pages_of(&f->z, f->box) : (Pages){0};
    f->written = f->writes_color ? f->color : (Pages){0};
    if (f->writes_z)
        pages_join(&f->written, &f->depth);
}

Footprint footprint_of(const MemoryDraw *op, Rect box) {
    const DrawState *state = &op->draw.state;
    Footprint f = {op->frame,
                   op->z,
                   rect_rounded_out(box, TILE_WIDTH, TILE_HEIGHT),
                   state_uses_z(state),
                   state->depth.write,
                   state_writes_color(state)};
    find_pages(&f);
    return f;
}

static bool is_same(const Layout *a, const Layout *b) {
    return a->base == b->base && a->psm == b->psm && a->width == b->width;
}

/* Widens the group's footprint to take in the draw, unless its colour and Z would then meet. */
static bool widen(DrawGroup *g, const MemoryDraw *op, Rect box) {
    const DrawState *state = &op->draw.state;
    const Footprint *old = &g->touched;
    if (rect_is_empty(old->box) || !is_same(&old->frame, &op->frame) || !rect_holds(g->cell, box) ||
        (old->uses_z && state_uses_z(state) && !is_same(&old->z, &op->z)))
        return false;
    if (rect_holds(old->box, box) && old->uses_z >= state_uses_z(state) &&
        old->writes_z >= state->depth.write && old->writes_color >= state_writes_color(state))
        return true;
    Footprint f = {op->frame,
                   old->uses_z ? old->z : op->z,
                   rect_union(old->box, rect_rounded_out(box, TILE_WIDTH, TILE_HEIGHT)),
                   old->uses_z || state_uses_z(state),
                   old->writes_z || state->depth.write,
                   old->writes_color || state_writes_color(state)};
    find_pages(&f);
    if (pages_meet(&f.color, &f.depth))
        return false;
    g->touched = f;
    return true;
}

void planner_join_group(Planner *p, const MemoryDraw *op, const Draw *draw, Rect box) {
    DrawGroup *g = &p->group;
    if (!rect_is_empty(box) && !widen(g, op, box)) {
        if (!rect_is_empty(g->touched.box))
            planner_end_group(p);
        g->touched = footprint_of(op, box);
        g->cell = cell_at(&op->frame, TILE_HEIGHT, box.x0, box.y0);
    }
    if ((p->list->failed |= !ARRAY_PUSH(p->list->draws, *draw)))
        return;
    Rect *scissor = &p->list->draws.items[p->list->draws.count - 1].state.scissor;
    *scissor = rect_intersect(*scissor, g->cell);
}

static void note_write(Planner *p, const Pages *pages) {
    if (pages_meet(pages, &p->waiting_pages))
        planner_settle_palette(p);
    if (p->following && pages_meet(pages, &p->following->shown))
        p->following->shown_passes = p->list->passes.count + 1;
    p->time++;
    for (size_t i = 0; i < COUNT_OF(pages->bits); i++)
        for (uint64_t bits = pages->bits[i]; bits; bits &= bits - 1)
            p->written_at[64 * i + (size_t)__builtin_ctzll(bits)] = p->time;
}

uint64_t planner_last_write(const Planner *p, const Pages *pages) {
    uint64_t latest = 0;
    for (size_t i = 0; i < COUNT_OF(pages->bits); i++) {
        for (uint64_t bits = pages->bits[i]; bits; bits &= bits - 1) {
            const uint64_t time = p->written_at[64 * i + (size_t)__builtin_ctzll(bits)];
            latest = time > latest ? time : latest;
        }
    }
    return latest;
}

/* By the vertical sync the Z buffer usually serves the next picture, so it is read now. */
static void read_shown_depth(Planner *p, const Layout *z) {
    DrawList *list = p->list;
    Transfer t = circuit_read(display_main(&p->frame.display), list->width, list->height);
    if (rect_is_empty(t.area) || list->failed)
        return;
    if (p->depth_read)
        list->transfers.items[p->depth_read - 1] = (Transfer){TRANSFER_NONE, *z};
    t.layout = *z;
    t.surface = SURFACE_DEPTH;
    drawlist_add_transfer(list, &t);
    p->depth_read = list->transfers.count;
}

static uint32_t in_memory(DrawList *list, const Layout *layout) {
    return drawlist_add_surface(list, (Surface){SURFACE_IN_MEMORY, .layout = *layout});
}

static void take_draws(Planner *p, Pass pass) {
    DrawList *list = p->list;
    pass.first_draw = (uint32_t)p->group.first_draw;
    pass.draw_count = (uint32_t)(list->draws.count - p->group.first_draw);
    list->failed |= !ARRAY_PUSH(list->passes, pass);
    p->group.first_draw = list->draws.count;
}

void planner_add_pass(Planner *p, const Footprint *f, uint32_t color, uint32_t depth,
                      bool internal) {
    const bool is_shown = p->frame.view->is_traced && !p->following &&
                          circuit_shows(display_main(&p->frame.display), &f->frame);
    Pass pass = {color ? color : in_memory(p->list, &f->frame),
                 .tags = p->tags,
                 f->uses_z,
                 is_shown && !internal,
                 f->frame.bits == 32   ? COLOR_32
                 : f->frame.bits == 24 ? COLOR_24
                                       : COLOR_16,
                 !f->uses_z || f->z.bits == 32 ? DEPTH_Z32
                 : f->z.bits == 24             ? DEPTH_Z24
                                               : DEPTH_Z16,
                 .internal = internal,
                 .area = f->box};
    pass.depth = depth || !f->uses_z ? depth : in_memory(p->list, &f->z);
    if (p->following)
        follow_before_pass(p, &f->frame, &pass);
    note_write(p, &f->written);
    take_draws(p, pass);
    if (p->following)
        follow_after_pass(p, &f->frame, &f->z);
    if (pass.has_tags)
        p->tagged = rect_union(p->tagged, f->box);
    if (is_shown && f->writes_z && !internal)
        read_shown_depth(p, &f->z);
}

void planner_end_group(Planner *p) {
    DrawGroup *g = &p->group;
    if (!rect_is_empty(g->touched.box))
        planner_add_pass(p, &g->touched, 0, 0, false);
    else if (g->first_draw < p->list->draws.count)
        take_draws(p, (Pass){SURFACE_COLOR});
    g->touched = (Footprint){0};
}

void planner_before_read(Planner *p, const Pages *pages) {
    if (pages_meet(pages, &p->group.touched.written))
        planner_end_group(p);
}

void planner_before_write(Planner *p, const Pages *pages) {
    if (pages_meet(pages, &p->group.touched.color) || pages_meet(pages, &p->group.touched.depth))
        planner_end_group(p);
    note_write(p, pages);
}
