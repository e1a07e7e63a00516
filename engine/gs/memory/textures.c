/* Copying textures out of memory, no more often than they change. Indices stay indices, so a new
 * palette costs only its colours. */
#include "engine/gs/memory/planner.h"

enum {
    /* Scratch is used again once this much is, while it is still in the CPU's cache. */
    ROOMY_WORDS = 1 << 19,
    SMALL_TEXTURE_BYTES = 16 << 10,
    CACHE_LINE_WORDS = 16,
};

uint32_t scratch_take(Scratch *s, size_t words) {
    const uint32_t start = s->used;
    s->used += (uint32_t)(words + CACHE_LINE_WORDS - 1) / CACHE_LINE_WORDS * CACHE_LINE_WORDS;
    s->most_used = s->used > s->most_used ? s->used : s->most_used;
    return start;
}

/* The group's draws sample what is about to be forgotten. */
static void make_room(Planner *p) {
    Scratch *s = &p->scratch;
    if (s->used < ROOMY_WORDS || s->used < 4 * s->largest)
        return;
    planner_end_group(p);
    s->era++;
    s->used = SCRATCH_PADDING;
}

static Rect whole_columns(const Layout *layout, Rect area) {
    return rect_rounded_out(area, column_width(layout->stored_bits),
                            column_height(layout->stored_bits));
}

static Surface copy_of(const MemoryDraw *op, Rect area) {
    const Texels *texels = &op->texels;
    return (Surface){SURFACE_IN_SCRATCH,
                     texels->width,
                     texels->height,
                     .layout = texels->levels[0],
                     op->draw.state.texture.max_level,
                     whole_columns(&texels->levels[0], area)};
}

Pages texels_pages(const MemoryDraw *op, Rect area) {
    const Surface copy = copy_of(op, area);
    Pages pages = {0};
    for (int level = 0; level <= copy.last_level; level++)
        pages_add_area(&pages, &op->texels.levels[level], scratch_area(&copy, level));
    return pages;
}

static bool is_of(const CopiedTexture *t, const MemoryDraw *op) {
    const Texels *a = &t->texels, *b = &op->texels;
    return t->copy.last_level == op->draw.state.texture.max_level && a->width == b->width &&
           a->height == b->height &&
           memcmp(a->levels, b->levels, (size_t)(t->copy.last_level + 1) * sizeof *a->levels) ==
               0 &&
           (layout_is_indexed(&a->levels[0]) || memcmp(&a->alpha, &b->alpha, sizeof a->alpha) == 0);
}

static bool is_fresh(const Planner *p, CopiedTexture *t) {
    if (t->era != p->scratch.era || pages_meet(&t->pages, &p->group.touched.written) ||
        (t->time != p->time && planner_last_write(p, &t->pages) > t->time))
        return false;
    t->time = p->time;
    return true;
}

/* A small texture is copied whole, and a large one if it is wanted twice. But often the size is
 * only nominal, and takes in the very buffer that is being drawn to. */
static Rect area_to_copy(const Planner *p, const MemoryDraw *op, Rect wanted,
                         bool is_wanted_again) {
    const Rect whole = {0, 0, op->texels.width, op->texels.height};
    const int64_t bytes = rect_size(whole) * (layout_is_indexed(&op->texels.levels[0]) ? 1 : 4);
    if (rect_holds(wanted, whole) || (!is_wanted_again && bytes > SMALL_TEXTURE_BYTES))
        return wanted;
    Pages drawn = p->group.touched.written;
    pages_add_area(&drawn, &op->frame,
                   rect_intersect(op->draw.state.scissor, (Rect){0, 0, MEMORY_SIDE, MEMORY_SIDE}));
    const Pages read = texels_pages(op, whole);
    return pages_meet(&read, &drawn) ? wanted : whole;
}

static void begin_copy(Planner *p, CopiedTexture *t, const MemoryDraw *op, Rect area) {
    t->texels = op->texels;
    t->copy = copy_of(op, area);
    t->pages = texels_pages(op, area);
    planner_before_read(p, &t->pages);
    const uint32_t words = scratch_level_start(&t->copy, t->copy.last_level + 1) /
                           (layout_is_indexed(&t->copy.layout) ? 4 : 1);
    p->scratch.largest = words > p->scratch.largest ? words : p->scratch.largest;
    t->copy.start = scratch_take(&p->scratch, words);
    t->surface = t->levels = 0;
    t->era = p->scratch.era;
    t->time = p->time;
}

static void read_level(Planner *p, const CopiedTexture *t, int level) {
    const bool is_indexed = layout_is_indexed(&t->copy.layout);
    const Rect area = scratch_area(&t->copy, level);
    drawlist_add_transfer(
        p->list,
        &(Transfer){is_indexed ? TRANSFER_INDICES : TRANSFER_READ, t->texels.levels[level], area,
                    p->list->scratch,
                    t->copy.start * (is_indexed ? 4 : 1) + scratch_level_start(&t->copy, level),
                    (uint32_t)(area.x1 - area.x0), !is_indexed, t->texels.alpha});
}

uint32_t planner_texture(Planner *p, const MemoryDraw *op, const Bounds *bounds) {
    const Layout *layout = &op->texels.levels[0];
    CopiedTexture *t = &p->textures[(layout->base << 6 | layout->psm) * 0x9e3779b1U /
                                    (UINT32_MAX / COPIED_TEXTURES + 1)];
    make_room(p);
    const bool is_known = is_of(t, op) && is_fresh(p, t);
    if (!is_known || !rect_holds(t->copy.area, bounds->texels))
        begin_copy(p, t, op, area_to_copy(p, op, bounds->texels, is_known));
    for (uint32_t missing = bounds->levels & ~t->levels; missing; missing &= missing - 1)
        read_level(p, t, __builtin_ctz(missing));
    t->levels |= bounds->levels;
    const uint32_t colors = layout_is_indexed(layout) ? planner_colors(p, &op->texels) : 0;
    if (!t->surface || t->copy.colors != colors) {
        t->copy.colors = colors;
        t->surface = drawlist_add_surface(p->list, t->copy);
    }
    return t->surface;
}
