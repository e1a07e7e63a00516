/* Gathering draws into groups, and ending those when memory must be up to date. */
#include "engine/gs/memory/bounds.h"
#include "engine/gs/memory/plan.h"
#include "engine/gs/memory/planner.h"
#include "render/support/integer.h"

/* Cells are cut for the lowest pages that a frame or its Z can have. */
enum { PAGE_HEIGHT = 32, COLUMN_WIDTH = 16, COLUMN_HEIGHT = 2, MOST_TEXTURE_BYTES = 16 << 20 };

static void move_box(Planner *p, TransferKind kind, Work work, Work original) {
    const DrawGroup *s = &p->group;
    bool is_z = work == WORK_Z || work == WORK_OLD_Z;
    drawlist_add_transfer(p->list, p->work[work],
                          &(Transfer){kind, is_z ? s->z : s->frame, s->box, s->box.x0, s->box.y0,
                                      .as_color = !is_z, .alpha = {0, 128},
                                      .keep = kind == TRANSFER_CHANGES && !is_z ? s->masked : 0,
                                      .original = p->work[original]});
}

static void add_pass(Planner *p, bool is_shown) {
    const DrawGroup *s = &p->group;
    drawlist_add_pass(p->list, (Pass){p->work[WORK_COLOR], p->work[WORK_Z], p->work[WORK_TAGS],
                                      s->uses_z, is_shown,
                                      s->frame.bits == 32   ? COLOR_32
                                      : s->frame.bits == 24 ? COLOR_24
                                                            : COLOR_16,
                                      !s->uses_z || s->z.bits == 32 ? DEPTH_Z32
                                      : s->z.bits == 24             ? DEPTH_Z24
                                                                    : DEPTH_Z16});
    for (size_t i = 0; i < s->draws.count; i++)
        drawlist_add_draw(p->list, &s->draws.items[i]);
}

/* By the vertical sync the Z buffer usually serves the next picture, so it is read now. */
static void read_shown_depth(Planner *p) {
    const Circuit *main = display_main(&p->frame->display);
    Rect area = main->area;
    area.x1 = min_int(area.x1, area.x0 + p->list->width - main->x);
    area.y1 = min_int(area.y1, area.y0 + p->list->height - main->y);
    if (rect_is_empty(area) || p->list->failed)
        return;
    if (p->depth_pass)
        p->list->passes.items[p->depth_pass].transfer = (Transfer){0};
    p->depth_pass = p->list->passes.count;
    drawlist_add_transfer(p->list, SURFACE_DEPTH,
                          &(Transfer){TRANSFER_READ, p->group.z, area, main->x, main->y});
}

/* Where colour and Z share pages, writing either back whole would undo what the other drew. */
void planner_end_group(Planner *p) {
    DrawGroup *s = &p->group;
    if (s->draws.count == 0)
        return;
    s->box = rect_rounded_out(s->box, COLUMN_WIDTH, COLUMN_HEIGHT);
    p->work_width = max_int(p->work_width, s->box.x1);
    p->work_height = max_int(p->work_height, s->box.y1);
    const Pages color = pages_of(&s->frame, s->box), z = pages_of(&s->z, s->box);
    const bool overlap = s->writes_color && s->writes_z && pages_meet(&color, &z);
    const bool is_shown =
        p->view->is_traced && circuit_shows(display_main(&p->frame->display), &s->frame);
    for (Work work = WORK_COLOR; work <= (overlap     ? WORK_OLD_Z
                                          : s->uses_z ? WORK_Z
                                                      : WORK_COLOR);
         work++)
        move_box(p, TRANSFER_READ, work, work);
    add_pass(p, is_shown);
    if (s->writes_z)
        move_box(p, overlap ? TRANSFER_CHANGES : TRANSFER_WRITE, WORK_Z, WORK_OLD_Z);
    if (s->writes_color)
        move_box(p, overlap ? TRANSFER_CHANGES : TRANSFER_WRITE, WORK_COLOR, WORK_OLD_COLOR);
    if (s->writes_z && is_shown)
        read_shown_depth(p);
    *s = (DrawGroup){{s->draws.items, 0, s->draws.capacity}};
}

void planner_before_read(Planner *p, const Pages *pages) {
    if (pages_meet(pages, &p->group.pages.written))
        planner_end_group(p);
}

void planner_before_write(Planner *p, const Pages *pages) {
    if (pages_meet(pages, &p->group.pages.color) || pages_meet(pages, &p->group.pages.z))
        planner_end_group(p);
    planner_note_write(p, pages);
}

static bool uses_z(const DrawState *state) {
    return state->depth.write || state->depth.test != TEST_ALWAYS;
}

static bool writes_color(const DrawState *state) {
    const AlphaTestState *alpha = &state->alpha_test;
    return state->output.keep_bits != UINT32_MAX &&
           (alpha->test != TEST_NEVER || alpha->fail == AFAIL_FB_ONLY ||
            alpha->fail == AFAIL_RGB_ONLY);
}

static Footprint footprint_of(const MemoryDraw *op, Rect box) {
    const DrawState *state = &op->draw.state;
    Footprint f = {0};
    if (writes_color(state) || state->dest_alpha != DEST_ALPHA_OFF)
        f.color = pages_of(&op->frame, box);
    if (uses_z(state))
        f.z = pages_of(&op->z, box);
    if (writes_color(state))
        f.written = f.color;
    if (state->depth.write)
        pages_join(&f.written, &f.z);
    return f;
}

static bool is_same(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

/* Draws whose colour and Z share pages are left alone, so that no other widens their mask. */
static bool can_join(const DrawGroup *s, const MemoryDraw *op, Rect cell, const Footprint *f) {
    return is_same(&s->frame, &op->frame, sizeof s->frame) &&
           is_same(&s->cell, &cell, sizeof cell) &&
           (!s->uses_z || !uses_z(&op->draw.state) || is_same(&s->z, &op->z, sizeof s->z)) &&
           !pages_meet(&f->color, &s->pages.z) && !pages_meet(&f->z, &s->pages.color) &&
           !pages_meet(&f->color, &f->z) && !pages_meet(&s->pages.color, &s->pages.z) &&
           s->texture_bytes < MOST_TEXTURE_BYTES;
}

/* Some of an op's primitives, which lie in one cell and do not see each other's work but in order.
 */
typedef struct {
    Draw draw;
    Rect box, texels;
    Footprint pages;
    bool has_texture; /* the draw's surface is set */
} Part;

static void add_part(Planner *p, const MemoryDraw *op, Part *part) {
    DrawGroup *s = &p->group;
    const Rect cell = cell_at(&op->frame, PAGE_HEIGHT, part->box.x0, part->box.y0), box = part->box;
    if (s->draws.count && !can_join(s, op, cell, &part->pages))
        planner_end_group(p);
    /* Once for a primitive, so that it does not see in one cell what it drew in another. */
    if (part->draw.state.texture.enabled && !part->has_texture)
        part->draw.state.texture.surface = planner_texture(p, op, part->texels);
    part->has_texture = true;
    Draw draw = part->draw;
    draw.state.scissor = rect_intersect(draw.state.scissor, cell);
    planner_note_write(p, &part->pages.written);
    s->box = s->draws.count == 0 ? box
                                 : (Rect){min_int(s->box.x0, box.x0), min_int(s->box.y0, box.y0),
                                          max_int(s->box.x1, box.x1), max_int(s->box.y1, box.y1)};
    s->masked = s->draws.count == 0 && op->frame.bits == 32 ? draw.state.output.keep_bits : 0;
    s->frame = op->frame;
    s->z = s->uses_z ? s->z : op->z;
    s->cell = cell;
    s->uses_z |= uses_z(&draw.state);
    s->writes_z |= draw.state.depth.write;
    s->writes_color |= writes_color(&draw.state);
    pages_join(&s->pages.color, &part->pages.color);
    pages_join(&s->pages.z, &part->pages.z);
    pages_join(&s->pages.written, &part->pages.written);
    p->list->failed |= !ARRAY_PUSH(s->draws, draw);
}

static void measure(const Planner *p, const MemoryDraw *op, Part *part) {
    const Vertex *vertices = p->list->vertices.items;
    const Texels *texels = &op->texels;
    part->box = rect_intersect(bounds_in_target(&part->draw, vertices),
                               (Rect){0, 0, MEMORY_SIDE, MEMORY_SIDE});
    TextureState *texture = &part->draw.state.texture;
    if (!texture->enabled)
        return;
    Rect bounds = bounds_in_texture(&part->draw, vertices, texels->width, texels->height);
    texture->saturates = op->draw.state.texture.saturates && !bounds_are_unsaturated(bounds);
    part->texels = texture->saturates || texture->max_level > 0
                       ? (Rect){0, 0, texels->width, texels->height}
                       : bounds_wrapped(bounds, texture->wrap, texels->width, texels->height);
}

/* Whether the order of its primitives matters in some way that one pass would not keep. */
static bool is_tangled(const MemoryDraw *op, const Part *part) {
    const TextureState *texture = &op->draw.state.texture;
    const Rect cell = cell_at(&op->frame, PAGE_HEIGHT, part->box.x0, part->box.y0);
    const Pages read =
        texture->enabled ? texels_pages(&op->texels, texture->max_level, part->texels) : (Pages){0};
    return part->box.x1 > cell.x1 || part->box.y1 > cell.y1 ||
           pages_meet(&read, &part->pages.written) ||
           pages_meet(&part->pages.color, &part->pages.z);
}

static bool add_one_by_one(Planner *p, const MemoryDraw *op) {
    Part part = {op->draw};
    part.draw.count = (uint32_t)prim_corner_count(op->draw.prim);
    for (; part.draw.first < op->draw.first + op->draw.count; part.draw.first += part.draw.count) {
        if (p->list->passes.count > LIMIT_MEMORY_PASSES)
            return true;
        measure(p, op, &part);
        part.has_texture = false;
        const Rect box = part.box;
        for (part.box = (Rect){0}; next_cell_part(&op->frame, PAGE_HEIGHT, box, &part.box);
             part.draw.continues = true) {
            part.pages = footprint_of(op, part.box);
            add_part(p, op, &part);
        }
    }
    return part.draw.continues;
}

/* A draw that can touch no pixel still has its number. */
static void add_empty(Planner *p, const MemoryDraw *op) {
    Draw draw = op->draw;
    draw.count = 0;
    draw.state = (DrawState){0};
    if (p->group.draws.count) {
        p->list->failed |= !ARRAY_PUSH(p->group.draws, draw);
        return;
    }
    drawlist_add_pass(p->list, (Pass){p->work[WORK_COLOR]});
    drawlist_add_draw(p->list, &draw);
}

void planner_draw(Planner *p, const MemoryDraw *op) {
    Part part = {op->draw};
    measure(p, op, &part);
    part.pages = footprint_of(op, part.box);
    if (!rect_is_empty(part.box) && !is_tangled(op, &part))
        add_part(p, op, &part);
    else if (rect_is_empty(part.box) || !add_one_by_one(p, op))
        add_empty(p, op);
}
