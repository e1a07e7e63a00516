/* Loading the palette and copying its colours, no more often than they change. */
#include "engine/gs/memory/planner.h"

#include <xxhash.h>

void planner_settle_palette(Planner *p) {
    if (p->waiting_load.kind == TRANSFER_NONE)
        return;
    drawlist_add_transfer(p->list, &p->waiting_load);
    p->unread_load = p->list->failed ? 0 : p->list->transfers.count;
    p->waiting_load = (Transfer){0};
    p->waiting_pages = (Pages){0};
}

void planner_load_palette(Planner *p, const Transfer *load) {
    const Pages pages = pages_of(&load->layout, transfer_pixels(load));
    planner_before_read(p, &pages);
    const uint64_t source = XXH3_64bits_withSeed(load, sizeof *load, planner_last_write(p, &pages));
    const uint32_t groups = palette_groups_loaded(load);
    bool is_news = false;
    for (uint32_t left = groups; left; left &= left - 1) {
        uint64_t *known = &p->palette_sources[__builtin_ctz(left)];
        is_news |= *known != source;
        *known = source;
    }
    if (!is_news)
        return;
    Transfer *unread = p->unread_load ? &p->list->transfers.items[p->unread_load - 1] : NULL;
    if (unread && !(palette_groups_loaded(unread) & ~groups))
        unread->kind = TRANSFER_NONE, unread->area = (Rect){0};
    if (palette_groups_loaded(&p->waiting_load) & ~groups)
        planner_settle_palette(p);
    p->waiting_load = *load;
    p->waiting_pages = pages;
}

/* Says what the colours are made from. */
static uint64_t key_of(const Planner *p, const Transfer *read) {
    struct {
        AlphaExpansion alpha;
        PaletteUse use;
        uint64_t sources[2 * PALETTE_GROUPS];
    } key;
    key.alpha = read->alpha;
    key.use = read->palette;
    size_t count = 0;
    const uint32_t size = (uint32_t)read->area.x1;
    for (uint32_t index = 0; index < size; index += size == 16 ? 8 : 16) {
        const uint32_t group = palette_slot(read->palette, index) / 16;
        key.sources[count++] = p->palette_sources[group];
        if (!read->palette.is_16_bit)
            key.sources[count++] = p->palette_sources[group + PALETTE_GROUPS / 2];
    }
    return XXH3_64bits(&key, (size_t)((char *)(key.sources + count) - (char *)&key));
}

/* Whether each index finds the load's entry of that number. */
static bool looks_up_whole(const Transfer *read, const Transfer *load) {
    return load->kind == TRANSFER_PALETTE && load->area.x0 == 0 && load->area.x1 == read->area.x1 &&
           memcmp(&load->palette, &read->palette, sizeof read->palette) == 0 &&
           (load->palette_size == 16 || load->palette.offset == 0);
}

uint32_t planner_colors(Planner *p, const Texels *texels) {
    Transfer read = {TRANSFER_COLORS,
                     texels->levels[0],
                     {0, 0, 1 << texels->levels[0].bits, 1},
                     .alpha = texels->alpha,
                     .palette = texels->palette};
    const uint64_t key = key_of(p, &read);
    CopiedPalette *copy = &p->palettes[key % COPIED_PALETTES];
    if (copy->key == key && copy->era == p->scratch.era)
        return copy->start;
    if (looks_up_whole(&read, &p->waiting_load)) {
        read = p->waiting_load;
        read.kind = TRANSFER_ENTRIES;
        read.as_color = true;
        read.alpha = texels->alpha;
    } else {
        planner_settle_palette(p);
        p->unread_load = 0;
    }
    read.surface = p->list->scratch;
    read.first = scratch_take(&p->scratch, (size_t)read.area.x1);
    drawlist_add_transfer(p->list, &read);
    *copy = (CopiedPalette){key, p->scratch.era, read.first};
    return read.first;
}
