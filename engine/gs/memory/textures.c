/* Reading textures out of memory, no more often than they or their palettes change. */
#include "engine/gs/memory/planner.h"

#include <xxhash.h>

static uint32_t last_write(const Planner *p, const Pages *pages) {
    uint32_t latest = 0;
    for (size_t i = 0; i < COUNT_OF(pages->bits); i++) {
        for (uint64_t bits = pages->bits[i]; bits; bits &= bits - 1) {
            uint32_t time = p->written_at[64 * i + (size_t)__builtin_ctzll(bits)];
            latest = time > latest ? time : latest;
        }
    }
    return latest;
}

void planner_note_write(Planner *p, const Pages *pages) {
    if (pages_meet(pages, &p->waiting_pages))
        planner_settle_palette(p);
    p->time++;
    for (size_t i = 0; i < COUNT_OF(pages->bits); i++)
        for (uint64_t bits = pages->bits[i]; bits; bits &= bits - 1)
            p->written_at[64 * i + (size_t)__builtin_ctzll(bits)] = p->time;
}

/* A bit for each 16 slots that entries `first` to `end` lie in. */
static uint32_t groups_of(PaletteUse use, uint32_t size, uint32_t first) {
    uint32_t groups = 0;
    for (uint32_t i = first / 16; i < size / 16; i++) {
        uint32_t group = i + (use.is_16_bit || size == 16 ? use.offset : 0);
        groups |= use.is_16_bit ? 1U << group % PALETTE_GROUPS : 0x10001U << group % 16;
    }
    return groups;
}

static uint32_t groups_loaded(const Transfer *load) {
    return groups_of(load->palette, load->palette_size, (uint32_t)load->area.x0);
}

void planner_settle_palette(Planner *p) {
    drawlist_add_transfer(p->list, 0, &p->waiting_load);
    p->waiting_load = (Transfer){0};
    p->waiting_pages = (Pages){0};
}

void planner_load_palette(Planner *p, const Transfer *load) {
    Rect row = {load->x, load->y, load->x + (int)load->palette_size, load->y + 1};
    Pages pages = pages_of(&load->layout, load->palette_is_row ? row : (Rect){0, 0, 16, 16});
    uint64_t source = XXH3_64bits_withSeed(load, sizeof *load, last_write(p, &pages));
    uint32_t groups = groups_loaded(load);
    bool is_news = false;
    for (int g = 0; g < PALETTE_GROUPS; g++) {
        is_news |= groups >> g & 1 && p->palette_sources[g] != source;
        p->palette_sources[g] = groups >> g & 1 ? source : p->palette_sources[g];
    }
    if (!is_news)
        return;
    planner_before_read(p, &pages);
    if (groups_loaded(&p->waiting_load) & ~groups)
        planner_settle_palette(p);
    p->waiting_load = *load;
    p->waiting_pages = pages;
}

static uint64_t palette_of(const Planner *p, const Texels *texels) {
    uint32_t bits = texels->levels[0].bits,
             groups = bits <= 8 ? groups_of(texels->palette, 1U << bits, 0) : 0;
    uint64_t sources[PALETTE_GROUPS];
    size_t count = 0;
    for (; groups; groups &= groups - 1)
        sources[count++] = p->palette_sources[__builtin_ctz(groups)];
    return count ? XXH3_64bits(sources, count * sizeof *sources) : 0;
}

static Rect whole_level(const Texels *texels, int level) {
    return (Rect){0, 0, image_level_side(texels->width, level),
                  image_level_side(texels->height, level)};
}

Pages texels_pages(const Texels *texels, int last_level, Rect area) {
    Pages pages = pages_of(&texels->levels[0], area);
    for (int level = 1; level <= last_level; level++) {
        Pages more = pages_of(&texels->levels[level], whole_level(texels, level));
        pages_join(&pages, &more);
    }
    return pages;
}

static bool holds(Rect outer, Rect inner) {
    return outer.x0 <= inner.x0 && outer.y0 <= inner.y0 && outer.x1 >= inner.x1 &&
           outer.y1 >= inner.y1;
}

static void read_texture(Planner *p, ReadTexture *t) {
    const Texels *texels = &t->texels;
    planner_before_read(p, &t->pages);
    if (texels->levels[0].bits <= 8)
        planner_settle_palette(p);
    Surface surface = {SURFACE_IS_TARGET, texels->width, texels->height,
                       .last_level = t->last_level};
    t->surface = drawlist_add_surface(p->list, surface);
    t->time = p->time;
    p->group.texture_bytes += surface_bytes(&surface);
    for (int level = 0; level <= t->last_level; level++) {
        Rect area = level ? whole_level(texels, level) : t->area;
        drawlist_add_transfer(p->list, t->surface,
                              &(Transfer){TRANSFER_READ, texels->levels[level], area, area.x0,
                                          area.y0, level, true, texels->alpha, texels->palette});
    }
}

/* A small texture is read whole, and a large one if it is wanted twice. But often the size is only
 * nominal, and takes in the very buffer that is being drawn to. */
static void choose_area(const Planner *p, const MemoryDraw *op, ReadTexture *t,
                        bool is_wanted_again) {
    enum { SMALL = 256 * 256, COLUMN_WIDTH = 32, COLUMN_HEIGHT = 4 };
    const Rect whole = whole_level(&t->texels, 0);
    if (is_wanted_again || whole.x1 * whole.y1 <= SMALL) {
        Pages drawn = pages_of(&op->frame, rect_intersect(op->draw.state.scissor,
                                                          (Rect){0, 0, MEMORY_SIDE, MEMORY_SIDE}));
        pages_join(&drawn, &p->group.pages.written);
        t->pages = texels_pages(&t->texels, t->last_level, whole);
        if (!pages_meet(&t->pages, &drawn)) {
            t->area = whole;
            return;
        }
    }
    t->area = rect_intersect(whole, rect_rounded_out(t->area, COLUMN_WIDTH, COLUMN_HEIGHT));
    t->pages = texels_pages(&t->texels, t->last_level, t->area);
}

uint32_t planner_texture(Planner *p, const MemoryDraw *op, Rect area) {
    ReadTexture wanted = {op->texels, op->draw.state.texture.max_level, palette_of(p, &op->texels),
                          area};
    bool is_wanted_again = false;
    for (size_t age = 1; age <= READ_TEXTURES && age <= p->textures_read; age++) {
        const ReadTexture *t = &p->textures[(p->textures_read - age) % READ_TEXTURES];
        if (t->palette != wanted.palette || t->last_level != wanted.last_level ||
            t->texels.levels[0].base != op->texels.levels[0].base ||
            memcmp(&t->texels, &op->texels, sizeof t->texels) != 0 ||
            last_write(p, &t->pages) > t->time)
            continue;
        if (holds(t->area, area))
            return t->surface;
        is_wanted_again = true;
    }
    choose_area(p, op, &wanted, is_wanted_again);
    read_texture(p, &wanted);
    p->textures[p->textures_read++ % READ_TEXTURES] = wanted;
    return wanted.surface;
}
