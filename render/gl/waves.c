#include "render/gl/waves.h"

#include <stdlib.h>

enum { BLOCKS = MEMORY_PAGES * PAGE_BLOCKS };

/* Waves are numbered from 1 here. Of scratch, only a copy's part is read by transfers, and that may
 * be used again afterwards. */
typedef struct {
    GlUse *blocks, slots, picture;
    uint32_t last_read, last_copy; /* into scratch; out of it */
} Uses;

static uint32_t later(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

/* With no `wave`, gives the one that this use must come after; with one, notes the use. */
static uint32_t meet(GlUse *use, bool writes, uint32_t wave) {
    if (wave)
        *(writes ? &use->written : &use->read) = later(wave, writes ? 0 : use->read);
    return writes ? later(use->read, use->written) : use->written;
}

static uint32_t meet_all(Uses *uses, const Transfer *t, uint32_t wave) {
    const Layout *layout = &t->layout;
    const Rect area = t->kind == TRANSFER_COLORS ? (Rect){0} : transfer_pixels(t);
    const int width = column_width(layout->stored_bits),
              height = 4 * column_height(layout->stored_bits);
    uint32_t after = 0;
    for (int y = area.y0 & -height; y < area.y1; y += height) {
        const uint32_t down = layout_block_down(layout, y);
        for (int x = area.x0 & -width; x < area.x1; x += width)
            after =
                later(after, meet(&uses->blocks[layout_block_start(
                                                    layout, down + layout_block_across(layout, x)) /
                                                BLOCK_WORDS],
                                  transfer_writes_memory(t), wave));
    }
    if (t->kind == TRANSFER_PALETTE || t->kind == TRANSFER_COLORS)
        after = later(after, meet(&uses->slots, t->kind == TRANSFER_PALETTE, wave));
    if (!transfer_has_surface(t))
        return after;
    if (t->surface < SURFACE_FIXED_COUNT)
        return later(after, meet(&uses->picture, true, wave));
    uint32_t *own = t->kind == TRANSFER_WRITE ? &uses->last_copy : &uses->last_read;
    *own = later(*own, wave);
    return later(after, t->kind == TRANSFER_WRITE ? uses->last_read : uses->last_copy);
}

/* The pass's one target is bound in the place of the frame's depth. */
static Transfer as_bound(const DrawList *list, uint32_t number) {
    Transfer t = list->transfers.items[number];
    t.surface = transfer_target(list, &t) ? SURFACE_DEPTH : t.surface;
    return t;
}

static GlTransfer for_shader(Transfer transfer) {
    const Transfer *t = &transfer;
    const uint32_t stored = t->layout.stored_bits;
    const Rect whole = rect_rounded_out(t->area, column_width(stored), column_height(stored));
    const bool is_by_word = t->kind == TRANSFER_UPLOAD && stored < 32 && rect_holds(t->area, whole);
    const uint32_t width = (uint32_t)(t->area.x1 - t->area.x0),
                   height = (uint32_t)(t->area.y1 - t->area.y0);
    const uint32_t across = t->kind == TRANSFER_INDICES ? width / 4
                            : is_by_word                ? 8 * width / (uint32_t)column_width(stored)
                                                        : width;
    return (GlTransfer){*t, across, across * (is_by_word && stored <= 8 ? height / 2 : height),
                        is_by_word};
}

static bool sort_pass(GlWaves *w, Uses *uses, const DrawList *list, const Pass *pass) {
    const uint32_t before = (uint32_t)w->waves.count,
                   end = pass->first_transfer + pass->transfer_count;
    for (uint32_t i = pass->first_transfer; i < end; i++) {
        const Transfer t = as_bound(list, i);
        if (t.kind == TRANSFER_NONE)
            continue;
        const uint32_t wave = w->wave_of.items[i] = later(before, meet_all(uses, &t, 0)) + 1;
        meet_all(uses, &t, wave);
        if (wave > w->waves.count && !ARRAY_PUSH(w->waves, (GlWave){0}))
            return false;
        w->waves.items[wave - 1].count++;
    }
    for (GlWave *wave = w->waves.items + before; wave < ARRAY_END(w->waves); wave++) {
        wave->first = (uint32_t)w->sorted.count;
        w->sorted.count += wave->count;
        wave->count = 0;
    }
    for (uint32_t i = pass->first_transfer; i < end; i++) {
        if (list->transfers.items[i].kind == TRANSFER_NONE)
            continue;
        GlWave *wave = &w->waves.items[w->wave_of.items[i] - 1];
        const GlTransfer t = w->sorted.items[wave->first + wave->count++] =
            for_shader(as_bound(list, i));
        wave->most_units = later(wave->most_units, t.units);
        wave->units += t.units;
    }
    return true;
}

bool gl_waves_sort(GlWaves *w, const DrawList *list) {
    w->sorted.count = w->waves.count = w->ends.count = 0;
    if (list->transfers.count == 0)
        return true;
    w->blocks = w->blocks ? w->blocks : malloc(BLOCKS * sizeof *w->blocks);
    if (!w->blocks || !ARRAY_RESERVE(w->sorted, list->transfers.count) ||
        !ARRAY_RESERVE(w->wave_of, list->transfers.count))
        return false;
    Uses uses = {memset(w->blocks, 0, BLOCKS * sizeof *w->blocks)};
    for (size_t i = 0; i < list->passes.count; i++)
        if ((list->passes.items[i].transfer_count &&
             !sort_pass(w, &uses, list, &list->passes.items[i])) ||
            !ARRAY_PUSH(w->ends, (uint32_t)w->waves.count))
            return false;
    return true;
}

void gl_waves_free(GlWaves *w) {
    free(w->sorted.items);
    free(w->waves.items);
    free(w->wave_of.items);
    free(w->ends.items);
    free(w->blocks);
}
