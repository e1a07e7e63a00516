/* Each step is boiled down to a set of bits, from its vertices and its uploads. A few steps of the
 * shorter map are probes, and every step of the longer one is held against those: so each step is
 * parsed once, and none is drawn. */
#include "engine/diff/drawdiff.h"

#include <math.h>
#include <stdlib.h>
#include <xxhash.h>

enum { MOST_PROBES = 12, WORDS = 1 << 13 };

typedef struct {
    uint64_t bits[WORDS];
} Digest;

static void add(Digest *d, uint64_t feature) {
    d->bits[feature >> 6 & (WORDS - 1)] |= (uint64_t)1 << (feature & 63);
}

/* Whole pixels outlast a port's rounding; the rest tells steps apart in which nothing moves. */
static void add_vertices(Digest *d, const Vertex *vertices, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const Vertex *v = &vertices[i];
        const uint64_t place = mixed((uint32_t)(v->x >> 4), (uint32_t)(v->y >> 4));
        uint64_t texel;
        memcpy(&texel, &v->s, sizeof texel);
        add(d, place);
        add(d, mixed(place + v->color, (uint64_t)((v->x & 15) << 4 | (v->y & 15))));
        add(d, mixed(place, texel));
    }
}

static bool digest_step(Digest *d, const Map *map, View view, int step, Error *error) {
    view.step = step;
    if (!job_check(error))
        return false;
    DrawList list = {0};
    MemoryFrame frame = {0};
    bool ok = true;
    if (map_has_memory(map))
        map_fill_frame(map, &view, &frame);
    else
        ok = map_build(map, &view, &list, error);
    add_vertices(d, list.vertices.items, list.vertices.count);
    add_vertices(d, frame.vertices.items, frame.vertices.count);
    add(d, mixed(list.passes.count ? list.passes.items[0].clear_color : 0, 0));
    for (const MemoryOp *op = frame.ops.items; op < ARRAY_END(frame.ops); op++) {
        const Transfer *t = &op->transfer;
        if (op->kind == OP_UPLOAD)
            add(d, XXH3_64bits(frame.stream.items + t->first / 2,
                               (size_t)rect_size(t->area) * t->layout.bits / 8));
    }
    ok = ok && (!frame.failed || error_no_memory(error));
    drawlist_free(&list);
    memory_frame_free(&frame);
    return ok;
}

typedef struct {
    const Map *const *maps;
    const View *views;
    int probed; /* the side */
    int probe_count, probe_steps[MOST_PROBES];
    Digest *probes;
    float (*distances)[MOST_PROBES]; /* by the other side's step: the logarithm of how many bits
                                        differ */
    atomic_bool failed;
    Error error;
} Search;

static bool digest_or_fail(Search *s, Digest *d, int side, int step) {
    Error error;
    const bool ok = !s->failed && (d || error_no_memory(&error)) &&
                    digest_step(d, s->maps[side], s->views[side], step, &error);
    if (!ok && !atomic_exchange(&s->failed, true))
        s->error = error;
    return ok;
}

static void make_probe(void *context, size_t n) {
    Search *s = context;
    digest_or_fail(s, &s->probes[n], s->probed, s->probe_steps[n]);
}

static void hold_against_probes(void *context, size_t step) {
    Search *s = context;
    Digest *d = calloc(1, sizeof *d);
    for (int n = 0, count = digest_or_fail(s, d, !s->probed, (int)step) ? s->probe_count : 0;
         n < count; n++) {
        int unequal = 0;
        for (int i = 0; i < WORDS; i++)
            unequal += __builtin_popcountll(d->bits[i] ^ s->probes[n].bits[i]);
        s->distances[step][n] = log2f((float)unequal + 1);
    }
    free(d);
}

/* A probe gives an offset as much as its step there is nearer than most. It takes nothing away, or
 * an offset would gain by passing over a fault. Of equals the least wins. */
static int best_offset(const Search *s, int probed_steps, int steps) {
    double usual[MOST_PROBES] = {0}, most = 0;
    for (int i = 0; i < steps * s->probe_count; i++)
        usual[i % s->probe_count] +=
            s->distances[i / s->probe_count][i % s->probe_count] / (float)steps;
    int best = 0;
    for (int offset = 1 - probed_steps; offset < steps; offset++) {
        double gain = 0;
        for (int n = 0; n < s->probe_count; n++) {
            const int step = s->probe_steps[n] + offset;
            const double nearer =
                step >= 0 && step < steps ? fmax(0, usual[n] - s->distances[step][n]) : 0;
            gain += nearer * nearer;
        }
        if (gain > most + 1e-6 || (gain > most - 1e-6 && abs(offset) < abs(best)))
            most = gain, best = offset;
    }
    return best;
}

bool offset_find(const Map *const maps[2], const View views[2], int *offset, Error *error) {
    const int counts[2] = {map_info(maps[0])->steps, map_info(maps[1])->steps};
    Search s = {maps, views, counts[1] < counts[0]};
    const int shorter = counts[s.probed], longer = counts[!s.probed];
    *offset = 0;
    if (longer == 1 || (map_info(maps[0])->is_still && map_info(maps[1])->is_still))
        return true;
    /* In twos, as many games draw on every other step. */
    s.probe_count = min_int(shorter, MOST_PROBES);
    for (int n = 0; n < s.probe_count; n++)
        s.probe_steps[n] =
            shorter <= MOST_PROBES ? n : n / 2 * (shorter - 2) / (MOST_PROBES / 2 - 1) + n % 2;
    s.probes = calloc((size_t)s.probe_count, sizeof *s.probes);
    s.distances = calloc((size_t)longer, sizeof *s.distances);
    if (!s.probes || !s.distances)
        s.failed = !error_no_memory(&s.error);
    pool_run(views[0].pool, s.failed ? 0 : (size_t)s.probe_count, make_probe, &s);
    pool_run(views[0].pool, s.failed ? 0 : (size_t)longer, hold_against_probes, &s);
    if (s.failed)
        *error = s.error;
    else
        *offset = best_offset(&s, shorter, longer) * (s.probed ? -1 : 1);
    free(s.probes);
    free(s.distances);
    return !s.failed;
}
