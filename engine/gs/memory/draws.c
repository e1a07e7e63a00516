/* Cutting a draw into parts that a pass can take: each lies in one cell, samples one snapshot, and
 * has no colour in the pages of its Z. Nearly every draw is such a part as it stands. */
#include "engine/gs/memory/plan.h"
#include "engine/gs/memory/planner.h"

/* A copy of a plane over the box, for a pass to draw on in vain. */
static uint32_t stand_in(Planner *p, const Layout *layout, Rect box, bool as_color) {
    const uint32_t start = scratch_take(&p->scratch, (size_t)rect_size(box));
    drawlist_add_transfer(p->list, &(Transfer){TRANSFER_READ,
                                               *layout,
                                               box,
                                               p->list->scratch,
                                               start,
                                               (uint32_t)(box.x1 - box.x0),
                                               as_color,
                                               {0, 128}});
    return drawlist_add_surface(
        p->list, (Surface){SURFACE_IN_SCRATCH, .layout = *layout, .area = box, .start = start});
}

/* Colour and Z share pages, so it is drawn twice: for its Z, and then for its colour. Both times
 * its tests meet what was there before. */
static void draw_plane_by_plane(Planner *p, const Footprint *f, Draw draw) {
    planner_end_group(p);
    const uint32_t used = p->scratch.used;
    const bool has_z_pass = f->writes_z || !f->writes_color;
    const uint32_t color = has_z_pass ? stand_in(p, &f->frame, f->box, true) : 0;
    const uint32_t depth = f->writes_color ? stand_in(p, &f->z, f->box, false) : 0;
    draw.state.scissor = rect_intersect(draw.state.scissor, f->box);
    if (color && !(p->list->failed |= !ARRAY_PUSH(p->list->draws, draw)))
        planner_add_pass(p, f, color, 0, f->writes_color);
    if (depth && !(p->list->failed |= !ARRAY_PUSH(p->list->draws, draw)))
        planner_add_pass(p, f, 0, depth, false);
    p->scratch.used = used;
}

/* A draw on its way into the list. `draw` is the part in hand. */
typedef struct {
    Planner *planner;
    const MemoryDraw *op;
    Draw draw;
    uint32_t corners;
} Cutter;

static bool is_stopped(const Cutter *c) {
    return c->planner->list->failed || memory_plan_is_past_limit(c->planner->list);
}

/* Whether the group's own footprint shows that colour and Z are apart over the box. */
static bool is_known_apart(const Planner *p, const MemoryDraw *op, Rect box) {
    const Footprint *f = &p->group.touched;
    return (!op->draw.state.depth.write && op->draw.state.depth.test == TEST_ALWAYS) ||
           (f->uses_z && rect_holds(f->box, box) &&
            memcmp(&f->frame, &op->frame, sizeof f->frame) == 0 &&
            memcmp(&f->z, &op->z, sizeof f->z) == 0);
}

/* Adds the part over a box in one cell. False if it has several primitives whose order matters. */
static bool add_part(Cutter *c, Rect box) {
    Footprint f;
    if (is_known_apart(c->planner, c->op, box) ||
        (f = footprint_of(c->op, box), !pages_meet(&f.color, &f.depth)))
        planner_join_group(c->planner, c->op, &c->draw, box);
    else if (c->draw.count == c->corners ||
             (!f.writes_color && c->draw.state.dest_alpha == DEST_ALPHA_OFF))
        draw_plane_by_plane(c->planner, &f, c->draw);
    else
        return false;
    c->draw.continues = true;
    return true;
}

static bool is_in_one_tile_cell(const Cutter *c, Rect box) {
    const DrawGroup *g = &c->planner->group;
    const Layout *frame = &c->op->frame;
    const bool is_known = !rect_is_empty(g->touched.box) &&
                          g->touched.frame.width == frame->width && rect_holds(g->cell, box);
    return is_known || rect_holds(cell_at(frame, TILE_HEIGHT, box.x0, box.y0), box);
}

/* The vertices, numbered from the op's first, all sample one snapshot. */
static void add_run(Cutter *c, uint32_t first, uint32_t count, const Bounds *bounds) {
    Planner *p = c->planner;
    TextureState *texture = &c->draw.state.texture;
    if (rect_is_empty(bounds->pixels))
        return;
    if (texture->enabled)
        texture->surface = c->op->image ? drawlist_texture(p->list, c->op->image)
                                        : planner_texture(p, c->op, bounds);
    texture->saturates = bounds->may_saturate;
    memcpy(c->draw.alpha_margins, bounds->alpha_margins, sizeof c->draw.alpha_margins);
    c->draw.first = c->op->draw.first + first;
    c->draw.count = count;
    if (is_in_one_tile_cell(c, bounds->pixels) && add_part(c, bounds->pixels))
        return;
    for (c->draw.count = c->corners; count && !is_stopped(c);
         first += c->corners, count -= c->corners) {
        const Rect box = bounds_of(&p->frame, c->op, first, c->corners).pixels;
        c->draw.first = c->op->draw.first + first;
        for (Rect part = {0}; next_cell_part(&c->op->frame, TILE_HEIGHT, box, &part);)
            add_part(c, part);
    }
}

/* Whether its later snapshots could differ from its first. */
static bool samples_its_own_work(const MemoryDraw *op, const Bounds *bounds) {
    if (!op->draw.state.texture.enabled || op->image ||
        (op->shares_snapshots && op->snapshot_count == 0))
        return false;
    const Pages read = texels_pages(op, bounds->texels);
    const Footprint f = footprint_of(op, bounds->pixels);
    return pages_meet(&read, &f.written);
}

static void add_snapshot_by_snapshot(Cutter *c) {
    const MemoryDraw *op = c->op;
    const MemoryFrame *frame = &c->planner->frame;
    for (uint32_t first = 0, end, n = 0; first < op->draw.count && !is_stopped(c);
         first = end, n++) {
        end = !op->shares_snapshots    ? first + c->corners
              : n < op->snapshot_count ? c->corners * frame->snapshots.items[op->first_snapshot + n]
                                       : op->draw.count;
        const Bounds bounds = bounds_of(frame, op, first, end - first);
        add_run(c, first, end - first, &bounds);
    }
}

void planner_draw(Planner *p, const MemoryDraw *op) {
    Cutter c = {p, op, op->draw, (uint32_t)prim_corner_count(op->draw.prim)};
    const Bounds bounds = bounds_of(&p->frame, op, 0, op->draw.count);
    if (samples_its_own_work(op, &bounds))
        add_snapshot_by_snapshot(&c);
    else
        add_run(&c, 0, op->draw.count, &bounds);
    if (c.draw.continues)
        return;
    /* A draw that can touch no pixel still has its number. */
    c.draw.count = 0;
    c.draw.state = (DrawState){0};
    planner_join_group(p, op, &c.draw, (Rect){0});
}
