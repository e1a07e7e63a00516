/* A state has no place for the palette or the vertex queue, so packets put those back. */
#include "engine/kinds/dump/cut.h"

#include "engine/input/limits.h"
#include "engine/kinds/dump/export/writer.h"

/* Whether the steps use any of the palette before they have loaded it. */
typedef struct {
    MemoryFrame frame;
    uint32_t loaded; /* a bit for each 16 slots */
    bool is_needed;
} PaletteNeed;

static void note_op(MemoryFrame *frame, const MemoryOp *op) {
    PaletteNeed *need = (PaletteNeed *)frame;
    if (op->kind == OP_PALETTE)
        need->loaded |= palette_groups_loaded(&op->transfer);
    if (op->kind == OP_DRAW && op->draw.draw.state.texture.enabled)
        need->is_needed |= palette_groups_read(&op->draw.texels) & ~need->loaded;
}

static bool needs_palette(const DumpMap *map, int first, int last) {
    const GsState *state = &map->steps.items[first].state;
    PaletteNeed need = {{.take = note_op},
                        .is_needed = state->palette_bases[0] || state->palette_bases[1]};
    for (int step = first; step <= last && !need.is_needed && ~need.loaded; step++) {
        Gs gs;
        dump_begin_step(&gs, map, step, &need.frame);
        gs.skims = true;
        dump_play_step(&gs, map, step);
    }
    memory_frame_free(&need.frame);
    return need.is_needed;
}

static void load_palette(DumpWriter *w, uint32_t base, int control) {
    writer_write(w, TEX0, bits_at(PSM_T8, 20) | bits_at(base, 37) | bits_at(control, 61));
}

/* It is sent to the first blocks of memory and loaded, and then those are sent back. */
static void restore_palette(DumpWriter *w, const GsState *state, const uint32_t *memory) {
    const Layout square = layout_of(PSM_CT32, 0, 1);
    const uint32_t *slots = memory + MEMORY_WORDS;
    uint32_t entries[256], covered[256];
    for (int i = 0; i < 256; i++) {
        const int entry = (i & ~24) | (i & 8) << 1 | (i & 16) >> 1;
        entries[i] = slots[entry] | slots[entry + 256] << 16;
        covered[i] = memory_read(memory, &square, i % 16, i / 16);
    }
    load_palette(w, state->palette_bases[0], 2);
    load_palette(w, state->palette_bases[1], 3);
    writer_set(w, TRXPOS, 0);
    writer_upload(w, square, 16, 16, entries);
    load_palette(w, 0, 1);
    writer_upload(w, square, 16, 16, covered);
    writer_write(w, TEX0, state->registers[TEX0] & ~bits_at(7, 61));
    for (const int *r = (const int[]){MIPTBP1, BITBLTBUF, TRXPOS, TRXREG, 0}; *r; r++)
        writer_set(w, (uint32_t)*r, state->registers[*r]);
}

static void restore_queue(DumpWriter *w, const GsState *state) {
    for (const GsVertex *v = state->queue; v < state->queue + state->queued; v++) {
        writer_write(w, RGBAQ, v->color | bits_at(v->q, 32));
        writer_write(w, ST, v->s | bits_at(v->t, 32));
        writer_write(w, UV, v->uv);
        writer_write(w, FOG, bits_at(v->fog, 56));
        writer_write(w, XYZ3, v->xy | bits_at(v->z, 32));
    }
    for (const int *r = (const int[]){RGBAQ, ST, UV, FOG, 0}; *r; r++)
        writer_set(w, (uint32_t)*r, state->registers[*r]);
}

static bool is_between_packets(const GsState *state) {
    for (const GifPath *path = state->paths; path < state->paths + GIF_PATHS; path++)
        if (path->loops_left)
            return false;
    return state->inflow.done == rect_size(state->inflow.area);
}

bool dump_cut(const DumpMap *map, int first, int last, const Image *memory, Buffer *out,
              Error *error) {
    const DumpStep *start = &map->steps.items[first];
    const size_t end = map->steps.items[last].end;
    const bool restores_palette = first > 0 && needs_palette(map, first, last);
    if (end - start->start > LIMIT_FILE_BYTES)
        return FAIL(error, ERROR_TOO_LARGE,
                    "to: these steps have %zu MiB, and a cut has at most %zu",
                    (end - start->start) / MIB, LIMIT_FILE_BYTES / MIB);
    if (restores_palette && !is_between_packets(&start->state))
        return FAIL(error, ERROR_INVALID,
                    "from: step %d starts in the middle of a tag or an upload, where the palette "
                    "that it needs cannot be put back; start earlier",
                    first);
    SpoolReader file = {map->file};
    const Bytes privileged = spool_read(&file, start->privileged, PRIVILEGED_BYTES);
    DumpWriter w = writer_begin_at(out, &start->state, memory->pixels,
                                   privileged.size ? privileged.data : NULL);
    if (restores_palette)
        restore_palette(&w, &start->state, memory->pixels);
    if (is_between_packets(&start->state))
        restore_queue(&w, &start->state);
    for (size_t at = start->start; at < end; at += MIB) {
        const Bytes part = spool_read(&file, at, end - at < MIB ? end - at : MIB);
        buffer_append(out, part.data, part.size);
    }
    return spool_reader_close(&file, error);
}
