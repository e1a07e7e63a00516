/* Shapes that one side lacks, and those that are out of order. */
#include "engine/diff/difference.h"

#include <stdlib.h>

/* One that covers no pixel may have been culled, and a sliver may have been rounded away. */
static bool is_negligible(const StepDiff *diff, int side, size_t shape) {
    const Transcript *s = &diff->transcripts[side];
    const Stroke *stroke = stroke_of(s, shape);
    if (rect_is_empty(rect_intersect(shape_box(s, shape), stroke->op.draw.state.scissor)))
        return true;
    if (stroke_corner_count(stroke) < 3)
        return false;
    const Vertex *a = shape_vertex(s, shape, 0), *b = shape_vertex(s, shape, 1),
                 *c = shape_vertex(s, shape, 2);
    const int around = abs(a->x - b->x) + abs(a->y - b->y) + abs(b->x - c->x) + abs(b->y - c->y) +
                       abs(c->x - a->x) + abs(c->y - a->y);
    return (double)llabs(edge_function(a, b, c->x, c->y)) <=
           32 * diff->tolerances.position * around;
}

static bool is_matched(const StepDiff *diff, int side, size_t shape) {
    return diff->alignment.partners[side][shape] != NO_SHAPE;
}

/* What a stroke is drawn with. */
static uint64_t material_of(const Transcript *s, const Stroke *stroke) {
    return mixed(stroke->state, s->sampled.items[stroke->sampled].hash);
}

static bool is_never_matched(const StepDiff *diff, int side, uint64_t material) {
    const Transcript *s = &diff->transcripts[side];
    for (const Stroke *stroke = s->strokes.items; stroke < ARRAY_END(s->strokes); stroke++)
        for (size_t i = stroke->first_shape;
             material_of(s, stroke) == material && i < stroke->end_shape; i++)
            if (is_matched(diff, side, i))
                return false;
    return true;
}

/* All of one material are, such as a pass of a terrain. */
static bool lack_one_material(const StepDiff *diff, const Difference *a, const Difference *b) {
    const Transcript *s = &diff->transcripts[side_of(a)];
    const uint64_t material = material_of(s, stroke_of(s, a->shapes.items[0]));
    return material == material_of(s, stroke_of(s, b->shapes.items[0])) &&
           is_never_matched(diff, side_of(a), material);
}

/* Shapes are of one cause if they are of one stroke, or if nothing matched lies between them. */
static void find_lacking(StepDiff *diff, int side) {
    const Transcript *s = &diff->transcripts[side];
    uint64_t cause = 0;
    bool goes_on = false;
    for (const Stroke *stroke = s->strokes.items; stroke < ARRAY_END(s->strokes) && !diff->failed;
         stroke++) {
        bool has_any = false, lacks_much = false;
        for (size_t i = stroke->first_shape; i < stroke->end_shape; i++) {
            has_any |= is_matched(diff, side, i);
            lacks_much =
                lacks_much || (!is_matched(diff, side, i) && !is_negligible(diff, side, i));
        }
        if (stroke->first_shape == stroke->end_shape || (!has_any && stroke->kind == STROKE_CLEAR))
            continue;
        cause += !goes_on || is_matched(diff, side, stroke->first_shape);
        for (uint32_t i = stroke->first_shape; (lacks_much || !has_any) && i < stroke->end_shape;
             i++) {
            Difference *d = is_matched(diff, side, i)
                                ? NULL
                                : difference_with(diff, DIFFERS_MISSING + side, cause, i);
            if (d)
                d->is_sure |= lacks_much;
        }
        goes_on = !is_matched(diff, side, stroke->end_shape - 1);
    }
    differences_join(diff, DIFFERS_MISSING + side, lack_one_material);
}

/* Order within one draw on both sides is a matter of batching, unless it shows. */
static void find_out_of_order(StepDiff *diff) {
    const Alignment *a = &diff->alignment;
    uint64_t cause = 0;
    for (int32_t i = 0; i < shape_count(a, 0) && !diff->failed; i++) {
        const int32_t j = a->partners[0][i];
        cause += j != NO_SHAPE && !a->is_moved[i];
        Difference *d =
            a->is_moved[i] ? difference_with(diff, DIFFERS_ORDER, cause, (uint32_t)i) : NULL;
        if (!d || d->is_sure)
            continue;
        const Stroke *own = stroke_of(&diff->transcripts[0], (size_t)i);
        d->is_sure = (uint32_t)i == own->first_shape;
        for (uint32_t n = own->first_shape; d->is_sure && n < own->end_shape; n++)
            d->is_sure = a->is_moved[n] || a->partners[0][n] == NO_SHAPE;
    }
    differences_join(diff, DIFFERS_ORDER, lack_one_material);
}

void find_gaps(StepDiff *diff) {
    find_lacking(diff, 0);
    find_lacking(diff, 1);
    find_out_of_order(diff);
}
