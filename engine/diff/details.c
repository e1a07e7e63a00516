/* What only a page that shows the differences needs. */
#include "engine/diff/describe.h"

#include "render/image/codecs/png.h"

#include <stdlib.h>

enum { MOST_ROWS = 100000, MOST_OUTLINED = 2000, MOST_TEXELS = 1 << 20 };

void outline_add(json_t *outline, const Transcript *transcript, size_t shape,
                 const Placement *place) {
    if (!outline || json_array_size(outline) == MOST_OUTLINED)
        return;
    const bool is_sprite = stroke_of(transcript, shape)->op.draw.prim == PRIM_SPRITE;
    json_t *corners = json_array();
    for (int i = 0; i < (is_sprite ? 4 : stroke_corner_count(stroke_of(transcript, shape))); i++) {
        const int32_t at[2] = {shape_vertex(transcript, shape, is_sprite ? i == 1 || i == 2 : i)->x,
                               shape_vertex(transcript, shape, is_sprite ? i / 2 : i)->y};
        for (int axis = 0; axis < 2; axis++)
            json_array_append_new(
                corners,
                json_plain_number(place && place->is_known
                                      ? place->scale[axis] * at[axis] / 16 + place->offset[axis]
                                      : at[axis] / 16.0));
    }
    json_array_append_new(outline, corners);
}

json_t *sampled_json(const Transcript *transcript, const Stroke *stroke) {
    const Image *image = transcript->sampled.items[stroke->sampled].image;
    if (!image || (transcript->frame.has_details && stroke->kind == STROKE_DRAW) ||
        image->offsets[1] > MOST_TEXELS)
        return NULL;
    Buffer png = {0};
    png_encode(&png, &(PngHeader){PNG_RGB, image->width, image->height}, image->pixels);
    json_t *json = png.failed ? NULL : json_base64(buffer_bytes(&png));
    buffer_free(&png);
    return json;
}

typedef struct {
    const StepDiff *diff;
    uint64_t *marks[2]; /* by shape: a bit for each of the first 64 differences that has it */
    json_t *rows;
    const Stroke *strokes[2]; /* of the row in hand */
    size_t shapes;
    uint64_t differences;
} Lister;

static void end_row(Lister *l) {
    if (!l->shapes || json_array_size(l->rows) == MOST_ROWS)
        return;
    json_t *numbers[2], *differences = json_array();
    for (int side = 0; side < 2; side++)
        numbers[side] = l->strokes[side] ? json_integer(l->strokes[side]->number) : json_null();
    for (uint64_t left = l->differences; left; left &= left - 1)
        json_array_append_new(differences, json_integer(__builtin_ctzll(left)));
    json_array_append_new(l->rows,
                          json_pack("{sososIso}", "a", numbers[0], "b", numbers[1], "primitives",
                                    (json_int_t)l->shapes, "differences", differences));
}

/* Shapes that one side lacks stay in their draw's row. */
static void add_shape(Lister *l, int side, int32_t shape) {
    const int32_t partner = l->diff->alignment.partners[side][shape];
    const Stroke *strokes[2];
    strokes[side] = stroke_of(&l->diff->transcripts[side], (size_t)shape);
    strokes[!side] =
        partner == NO_SHAPE ? NULL : stroke_of(&l->diff->transcripts[!side], (size_t)partner);
    if (strokes[side]->kind != STROKE_DRAW ||
        (strokes[!side] && strokes[!side]->kind != STROKE_DRAW))
        return;
    if (l->strokes[side] != strokes[side] ||
        (strokes[!side] && l->strokes[!side] && l->strokes[!side] != strokes[!side])) {
        end_row(l);
        l->strokes[0] = l->strokes[1] = NULL;
        l->shapes = l->differences = 0;
    }
    for (int i = 0; i < 2; i++)
        l->strokes[i] = strokes[i] ? strokes[i] : l->strokes[i];
    l->shapes++;
    l->differences |= l->marks[side][shape];
}

json_t *rows_json(const StepDiff *diff) {
    const Alignment *a = &diff->alignment;
    Lister l = {diff,
                {calloc((size_t)shape_count(a, 0) + 1, sizeof(uint64_t)),
                 calloc((size_t)shape_count(a, 1) + 1, sizeof(uint64_t))}};
    l.rows = l.marks[0] && l.marks[1] ? json_array() : NULL;
    for (size_t n = 0; l.rows && n < diff->differences.count && n < 64; n++) {
        const Difference *d = &diff->differences.items[n];
        for (size_t i = 0; i < d->shapes.count; i++)
            l.marks[side_of(d)][d->shapes.items[i]] |= (uint64_t)1 << n;
    }
    for (int32_t i = 0, j = 0; l.rows && i <= shape_count(a, 0); i++) {
        for (const int32_t end = i == shape_count(a, 0) ? shape_count(a, 1)
                                 : a->is_moved[i]       ? 0
                                                        : a->partners[0][i];
             j < end; j++)
            if (a->partners[1][j] == NO_SHAPE)
                add_shape(&l, 1, j);
        if (i < shape_count(a, 0))
            add_shape(&l, 0, i);
    }
    end_row(&l);
    free(l.marks[0]);
    free(l.marks[1]);
    return l.rows;
}
