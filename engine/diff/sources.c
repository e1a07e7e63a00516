/* What each stroke in local memory draws to and samples. One walk over the ops finds that by pages.
 * The step is then played without its draws, which is far quicker, and each texture is read as it
 * is first met. */
#include "engine/diff/corners.h"
#include "engine/gs/follow/targets.h"
#include "engine/gs/inspect/texture.h"
#include "engine/gs/inspect/writers.h"
#include "engine/gs/memory/bounds.h"
#include "engine/gs/memory/plan.h"
#include "engine/input/limits.h"
#include "engine/kinds/dump/dump.h"
#include "render/list/host_canvas.h"

#include <stdlib.h>
#include <xxhash.h>

enum { UNTOUCHED = 0, SENT = UINT32_MAX, KNOWN_SAMPLED = 1024 };

typedef struct {
    Transcript *transcript;
    uint32_t makers[BYTE_PARTS][MEMORY_PAGES]; /* a picture, or one of the two above */
    uint32_t sent_at[MEMORY_PAGES], time;
    Pages drawn_ever[BYTE_PARTS];      /* in this step */
    uint32_t picture_at[MEMORY_PAGES]; /* by the page where its buffer starts */
    uint64_t
        loads[PALETTE_GROUPS]; /* each says what was loaded, as of when; 0 for what was drawn */
    struct {
        uint64_t key;
        uint32_t sampled;
    } known[KNOWN_SAMPLED];
} Walk;

#define FOR_EACH_PAGE(page, pages)                                                                 \
    for (uint32_t word_ = 0, page; word_ < MEMORY_PAGES / 64; word_++)                             \
        for (uint64_t left_ = (pages)->bits[word_];                                                \
             left_ && ((page) = 64 * word_ + (uint32_t)__builtin_ctzll(left_), true);              \
             left_ &= left_ - 1)

static void note_write(Walk *w, const Layout *layout, Rect area, uint32_t maker) {
    Pages pages = {0};
    pages_add_exactly(&pages, layout, area);
    w->time++;
    FOR_EACH_PAGE (page, &pages) {
        for (BytePart part = 0; part < BYTE_PARTS; part++)
            w->makers[part][page] = layout_has_part(layout, part) ? maker : w->makers[part][page];
        w->sent_at[page] = maker == SENT ? w->time : w->sent_at[page];
    }
}

/* The picture that the layout's buffer is being given. */
static uint32_t draw_to(Walk *w, const Layout *layout, Rect area) {
    Transcript *s = w->transcript;
    uint32_t *at = &w->picture_at[layout->base / PAGE_BLOCKS % MEMORY_PAGES];
    if ((!*at || s->pictures.items[*at].is_read) &&
        !(s->frame.failed |= !ARRAY_PUSH(s->pictures, (Picture){*layout})))
        *at = (uint32_t)s->pictures.count - 1;
    s->pictures.items[*at].extent = rect_joined(s->pictures.items[*at].extent, area);
    return *at;
}

/* Who made most of an area, and when any of it was last sent. */
typedef struct {
    int origin;
    uint32_t picture, time;
} Making;

static Making making_of(const Walk *w, const Layout *layout, Rect area) {
    const Pages pages = pages_of(layout, area);
    const BytePart part = layout_has_part(layout, LOW_BYTES) ? LOW_BYTES : TOP_BYTE;
    const DumpMap *dump = dump_of(w->transcript->head->map);
    const bool is_buffer = dump && part == LOW_BYTES &&
                           pages_have(&dump->buffers, layout->base / PAGE_BLOCKS % MEMORY_PAGES);
    Making m = {SOURCE_SENT};
    int drawn = 0, sent = 0, inherited = 0;
    FOR_EACH_PAGE (page, &pages) {
        const uint32_t maker = w->makers[part][page];
        sent += maker == SENT;
        inherited += maker == UNTOUCHED && (is_buffer || pages_have(&w->drawn_ever[part], page));
        if (maker != SENT && maker != UNTOUCHED && !drawn++)
            m.picture = maker;
        m.time = w->sent_at[page] > m.time ? w->sent_at[page] : m.time;
    }
    const uint32_t first = w->makers[part][layout_word(layout, area.x0, area.y0) / PAGE_WORDS];
    m.origin = first == SENT && sent > 0 && drawn <= sent * 8 ? SOURCE_SENT
               : drawn                                        ? SOURCE_DRAWN
               : inherited && !sent                           ? SOURCE_INHERITED
                                                              : SOURCE_SENT;
    m.picture = m.origin == SOURCE_DRAWN ? m.picture : 0;
    return m;
}

static void note_transfer(Walk *w, const MemoryOp *op) {
    if (op->kind == OP_UPLOAD) {
        note_write(w, &op->transfer.layout, op->transfer.area, SENT);
    } else if (op->kind == OP_COPY) {
        const Making m = making_of(w, &op->copy.from, op->copy.area);
        const Rect area = copy_destination(&op->copy, op->copy.area);
        note_write(w, &op->copy.to, area,
                   m.origin == SOURCE_SENT ? SENT
                   : m.picture             ? m.picture
                                           : draw_to(w, &op->copy.to, area));
    } else if (op->kind == OP_PALETTE) {
        const Making m = making_of(w, &op->transfer.layout, transfer_pixels(&op->transfer));
        const uint64_t load =
            m.origin == SOURCE_DRAWN
                ? 0
                : XXH3_64bits_withSeed(&op->transfer, sizeof op->transfer, m.time);
        for (uint32_t left = palette_groups_loaded(&op->transfer); left; left &= left - 1)
            w->loads[__builtin_ctz(left)] = load;
    }
}

/* Strokes share one for as long as nothing that they read has been written. */
static uint32_t sampled_by(Walk *w, const Stroke *stroke, const Bounds *bounds) {
    Transcript *s = w->transcript;
    const Texels *texels = &stroke->op.texels;
    const int last = stroke->op.draw.state.texture.max_level;
    Making m = making_of(w, &texels->levels[0], bounds->texels);
    m.origin = stroke->kind == STROKE_UPLOAD ? SOURCE_SENT : m.origin;
    uint64_t key = XXH3_64bits_withSeed(
        texels, sizeof *texels,
        mixed(m.time, (uint64_t)m.picture << 8 | (uint64_t)m.origin << 4 | (uint64_t)last));
    for (int level = 1; level <= last; level++)
        key = mixed(key, making_of(w, &texels->levels[level],
                                   (Rect){0, 0, image_level_side(texels->width, level),
                                          image_level_side(texels->height, level)})
                             .time);
    for (uint32_t left = palette_groups_read(texels); left; left &= left - 1) {
        key = mixed(key, w->loads[__builtin_ctz(left)]);
        m.origin = w->loads[__builtin_ctz(left)] ? m.origin : SOURCE_DRAWN;
    }
    __typeof__(*w->known) *known = &w->known[key % KNOWN_SAMPLED];
    if (known->key != key && !(s->frame.failed |= !ARRAY_PUSH(
                                   s->sampled, (Sampled){m.origin, m.picture, *texels, last})))
        known->key = key, known->sampled = (uint32_t)s->sampled.count - 1;
    Sampled *t = &s->sampled.items[known->sampled];
    t->area = rect_joined(t->area, bounds->texels);
    t->levels |= bounds->levels;
    s->pictures.items[m.picture].is_read |=
        s->pictures.items[m.picture].layout.base != stroke->op.frame.base;
    return known->sampled;
}

static void note_stroke(Walk *w, Stroke *stroke, const Bounds *bounds) {
    const MemoryDraw *op = &stroke->op;
    const Layout colors = layout_written(op);
    if (op->draw.state.texture.enabled && !rect_is_empty(bounds->texels))
        stroke->sampled = sampled_by(w, stroke, bounds);
    stroke->picture = draw_to(w, &op->frame, bounds->pixels);
    if (stroke->kind == STROKE_DRAW && state_writes_color(&op->draw.state))
        note_write(w, &colors, bounds->pixels, stroke->picture);
    if (op->draw.state.depth.write)
        note_write(w, &op->z, bounds->pixels, draw_to(w, &op->z, bounds->pixels));
}

static void walk(Walk *w, Bounds *bounds) {
    Transcript *s = w->transcript;
    for (size_t i = 0; i < s->strokes.count; i++) {
        const MemoryDraw *op = &s->strokes.items[i].op;
        const Layout colors = layout_written(op);
        bounds[i] = bounds_of(&s->frame, op, 0, op->draw.count);
        for (BytePart part = 0; s->strokes.items[i].kind == STROKE_DRAW && part < BYTE_PARTS;
             part++)
            if (layout_has_part(&colors, part))
                pages_add_area(&w->drawn_ever[part], &colors, bounds[i].pixels);
    }
    for (int i = 0; i < PALETTE_GROUPS; i++)
        w->loads[i] = 1;
    for (size_t place = 0, i = 0; place < s->frame.ops.count && !s->frame.failed; place++) {
        note_transfer(w, &s->frame.ops.items[place]);
        if (i < s->strokes.count && s->strokes.items[i].end_place == place + 1)
            note_stroke(w, &s->strokes.items[i], &bounds[i]), i++;
    }
}

/* The transfers, and an empty draw to mark where each texture is first met. */
static void fill_without_draws(const void *context, MemoryFrame *frame) {
    const Transcript *s = context;
    frame->start = s->frame.start;
    frame->failed |= !ARRAY_APPEND(frame->stream, s->frame.stream);
    const Stroke *stroke = s->strokes.items;
    uint32_t met = 0;
    for (size_t place = 0; place < s->frame.ops.count; place++) {
        const MemoryOp *op = &s->frame.ops.items[place];
        if (op->kind != OP_DRAW && op->kind != OP_READBACK)
            memory_frame_add(frame, op);
        if (stroke == ARRAY_END(s->strokes) || stroke->end_place != place + 1)
            continue;
        if (stroke->sampled > met)
            memory_frame_add(frame, &(MemoryOp){OP_DRAW, .event = met = stroke->sampled});
        stroke++;
    }
}

static void read_sampled(void *context, const HostPass *pass) {
    Transcript *s = context;
    Sampled *t = pass->pass->mark ? &s->sampled.items[pass->pass->mark - 1] : NULL;
    if (!t || t->origin == SOURCE_DRAWN || s->frame.failed)
        return;
    const bool is_indexed = layout_is_indexed(&t->texels.levels[0]);
    t->image = image_create(t->area.x1 - t->area.x0, t->area.y1 - t->area.y0, t->last_level + 1);
    t->palette = is_indexed ? calloc(256, sizeof *t->palette) : NULL;
    if ((s->frame.failed = !t->image || (is_indexed && !t->palette)))
        return;
    if (is_indexed)
        texture_read_palette(pass->memory, &t->texels, t->palette);
    for (int level = 0; level <= t->last_level; level++)
        texture_read_area(pass->memory, &t->texels, level,
                          level ? (Rect){0, 0, image_level_side(t->texels.width, level),
                                         image_level_side(t->texels.height, level)}
                                : t->area,
                          t->palette, t->image->pixels + t->image->offsets[level]);
    sampled_finish(t);
}

bool transcript_find_sources(Transcript *s, Error *error) {
    Walk *w = calloc(1, sizeof *w);
    Bounds *bounds = calloc(s->strokes.count + 1, sizeof *bounds);
    if (!(s->frame.failed |= !w || !bounds)) {
        w->transcript = s;
        walk(w, bounds);
    }
    free(w);
    free(bounds);
    size_t bytes = 0;
    for (const Sampled *t = s->sampled.items; t < ARRAY_END(s->sampled); t++)
        bytes +=
            t->origin == SOURCE_DRAWN ? 0 : (size_t)rect_size(t->area) * (t->last_level ? 6 : 4);
    if (bytes > LIMIT_TEXTURE_BYTES)
        return FAIL(error, ERROR_TOO_LARGE, "the textures of step %d are over the limit of %zu MiB",
                    s->view.step, LIMIT_TEXTURE_BYTES / MIB);
    Playhead *head = s->head;
    head->steps_on_canvas = 0;
    memory_plan(fill_without_draws, s, &(View){.width = 1, .height = 1, .marks_draws = true},
                head->list);
    return (!s->frame.failed || error_no_memory(error)) &&
           canvas_draw(head->canvas, head->list, &(DrawOptions){.watch = read_sampled, s}, error) &&
           (!s->frame.failed || error_no_memory(error));
}
