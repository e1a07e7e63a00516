/* Comparing what two strokes sample, only where they can reach it. */
#include "engine/diff/difference.h"
#include "engine/gs/follow/targets.h"
#include "engine/gs/memory/bounds.h"

#include <stdlib.h>

/* The last comparison that one of A's textures had. */
struct TexelMemo {
    uint32_t other, mask;
    TexelChange change;
    Rect area;
    uint32_t *sums; /* of level 0's unequal texels above and left of each place in that; NULL if all
                       count */
};

static uint32_t texel_at(const Sampled *t, int level, int x, int y) {
    return level ? t->image->pixels[t->image->offsets[level] +
                                    y * image_level_side(t->image->width, level) + x]
                 : image_at(t->image, x - t->area.x0, y - t->area.y0);
}

static int entry_of(const Sampled *const t[2], uint32_t was, uint32_t is) {
    for (int i = 0; t[0]->palette && t[1]->palette && i < 256; i++)
        if (t[0]->palette[i] == was && t[1]->palette[i] == is)
            return i;
    return -1;
}

static void compare_level(TexelMemo *m, const Sampled *const t[2], int level, Rect area) {
    const size_t pitch = (size_t)(area.x1 - area.x0) + 1;
    for (int y = area.y0; y < area.y1; y++) {
        uint32_t *sums = level || !m->sums ? NULL : m->sums + (size_t)(y - area.y0 + 1) * pitch + 1,
                 in_row = 0;
        for (int x = area.x0; x < area.x1; x++) {
            const uint32_t was = texel_at(t[0], level, x, y), is = texel_at(t[1], level, x, y);
            if ((was ^ is) & m->mask && (in_row++, !m->change.count++))
                m->change =
                    (TexelChange){TEXELS_DIFFER, 1, level, x, y, was, is, entry_of(t, was, is)};
            if (sums)
                sums[x - area.x0] = in_row + (sums - pitch)[x - area.x0];
        }
    }
}

static TexelChange compare_content(StepDiff *diff, const Stroke *const strokes[2],
                                   const Sampled *const t[2]) {
    const uint32_t mask =
        strokes[0]->op.draw.state.texture.use_alpha && strokes[1]->op.draw.state.texture.use_alpha
            ? UINT32_MAX
            : 0xffffff;
    TexelMemo *m = &diff->memos[strokes[0]->sampled];
    if (m->other == strokes[1]->sampled && m->mask == mask)
        return m->change;
    free(m->sums);
    *m = (TexelMemo){strokes[1]->sampled, mask, .area = rect_intersect(t[0]->area, t[1]->area)};
    if (t[0]->hash == t[1]->hash || rect_is_empty(m->area))
        return m->change;
    const uint32_t levels = t[0]->levels & t[1]->levels;
    const Image *image = t[0]->image;
    if (!t[0]->last_level && transcript_has_memory(&diff->transcripts[0]))
        diff->failed |=
            !(m->sums = calloc((size_t)rect_size(rect_grown(m->area, 1)), sizeof *m->sums));
    for (int level = 0; level <= min_int(t[0]->last_level, t[1]->last_level); level++)
        if (levels >> level & 1 && (!level || (image->width == t[1]->image->width &&
                                               image->height == t[1]->image->height)))
            compare_level(m, t, level,
                          level ? (Rect){0, 0, image_level_side(image->width, level),
                                         image_level_side(image->height, level)}
                                : m->area);
    return m->change;
}

/* A picture that has no counterpart is reported as its missing or extra draws. */
TexelChange texels_compare(StepDiff *diff, const Stroke *const strokes[2]) {
    const Sampled *const t[2] = {&diff->transcripts[0].sampled.items[strokes[0]->sampled],
                                 &diff->transcripts[1].sampled.items[strokes[1]->sampled]};
    if (!strokes[0]->sampled || !strokes[1]->sampled ||
        (diff->failed |= !diff->memos && !(diff->memos = calloc(diff->transcripts[0].sampled.count,
                                                                sizeof *diff->memos))))
        return (TexelChange){0};
    if (t[0]->origin != SOURCE_SENT && t[1]->origin != SOURCE_SENT)
        return (TexelChange){
            t[0]->origin == SOURCE_DRAWN && t[1]->origin == SOURCE_DRAWN &&
                    !pictures_correspond(diff, (uint32_t[]){t[0]->picture, t[1]->picture}, false)
                ? TEXELS_OF_OTHER_BUFFER
                : TEXELS_SAME};
    for (int side = 0; side < 2; side++)
        if (!t[side]->image)
            return (TexelChange){
                diff->counterparts[side][t[side]->picture] ? TEXELS_NOT_DRAWN + side : TEXELS_SAME};
    return compare_content(diff, strokes, t);
}

static bool any_within(const TexelMemo *m, Rect rect) {
    rect = rect_moved(rect_intersect(rect, m->area), -m->area.x0, -m->area.y0);
    if (rect_is_empty(rect))
        return false;
    const size_t pitch = (size_t)(m->area.x1 - m->area.x0) + 1;
    const uint32_t *top = m->sums + (size_t)rect.y0 * pitch,
                   *bottom = m->sums + (size_t)rect.y1 * pitch;
    return bottom[rect.x1] - bottom[rect.x0] - top[rect.x1] + top[rect.x0] != 0;
}

/* Bounds err by up to two texels on the large side. */
bool texels_reach(const StepDiff *diff, size_t shape, bool *is_sure) {
    const Transcript *s = &diff->transcripts[0];
    const Stroke *stroke = stroke_of(s, shape);
    const TexelMemo *m = &diff->memos[stroke->sampled];
    if (!m->sums)
        return *is_sure = true;
    const Rect reach = bounds_of(&s->frame, &stroke->op, s->shapes.items[shape].first,
                                 (uint32_t)stroke_corner_count(stroke))
                           .texels;
    *is_sure = any_within(m, rect_grown(reach, -2));
    return any_within(m, reach);
}

void texels_forget(StepDiff *diff) {
    for (size_t i = 0; diff->memos && i < diff->transcripts[0].sampled.count; i++)
        free(diff->memos[i].sums);
    free(diff->memos);
    diff->memos = NULL;
}
