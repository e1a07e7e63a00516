#include "engine/diff/describe.h"

#include "engine/diff/trial.h"
#include "engine/gs/follow/targets.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    char text[160];
} Words;

/* A draw that was given no name has its number as one. */
static Words name_of(const Transcript *s, const Stroke *stroke) {
    Words w = {"the clear"};
    const char *own = s->frame.has_details ? NULL : stroke->op.draw.name;
    if (stroke->kind == STROKE_UPLOAD)
        snprintf(w.text, sizeof w.text,
                 s->frame.has_details ? "the upload of event %u" : "an upload", stroke->number);
    if (stroke->kind != STROKE_DRAW)
        return w;
    const size_t length = (size_t)snprintf(w.text, sizeof w.text, "draw %u", stroke->number);
    if (own && strlen(own) <= 100 && strcmp(own, w.text) != 0)
        snprintf(w.text + length, sizeof w.text - length, " (%s)", own);
    return w;
}

/* A difference's shapes on one side. */
typedef struct {
    const Stroke *first; /* NULL if it has none there */
    Words name;
    size_t strokes, shapes, all_shapes; /* the last is of those strokes */
    Prim prim;
    bool is_mixed; /* of several kinds of primitive */
    Rect box;      /* on the picture */
} Reach;

static Reach reach_of(const StepDiff *diff, const Difference *d, int side,
                      const Placement *placements, json_t *outline) {
    const Transcript *s = &diff->transcripts[side];
    Reach r = {0};
    const Stroke *last = NULL;
    for (size_t n = 0; n < d->shapes.count && (side == side_of(d) || d->kind > DIFFERS_EXTRA);
         n++) {
        const size_t shape = side == side_of(d)
                                 ? d->shapes.items[n]
                                 : (size_t)diff->alignment.partners[0][d->shapes.items[n]];
        const Stroke *stroke = stroke_of(s, shape);
        const Placement *place = placements ? &placements[stroke->end_place - 1] : NULL;
        const Rect box = rect_intersect(shape_box(s, shape), stroke->op.draw.state.scissor);
        if (!r.first)
            r = (Reach){stroke, name_of(s, stroke), .prim = stroke->op.draw.prim};
        r.strokes += stroke != last;
        r.all_shapes += stroke != last ? stroke->end_shape - stroke->first_shape : 0;
        r.shapes++;
        r.is_mixed |= stroke->op.draw.prim != r.prim;
        r.box = rect_joined(r.box, place && place->is_known ? placement_box(place, box) : box);
        outline_add(outline, s, shape, place);
        last = stroke;
    }
    r.box = rect_intersect(r.box, (Rect){0, 0, s->view.width, s->view.height});
    return r;
}

static Words counted(size_t count, const Reach *r) {
    Words w;
    snprintf(w.text, sizeof w.text, "%zu %s%s", count,
             r->is_mixed                 ? "primitive"
             : r->prim == PRIM_SPRITE    ? "sprite"
             : r->prim == PRIM_TRIANGLES ? "triangle"
             : r->prim == PRIM_LINES     ? "line"
                                         : "point",
             count == 1 ? "" : "s");
    return w;
}

static void write_draws(Buffer *out, const Reach *r) {
    if (r->strokes > 1)
        buffer_printf(out, "%zu draws from ", r->strokes);
    buffer_printf(out, "%s", r->name.text);
}

static void write_gap(Buffer *out, const Difference *d, const Reach *r) {
    const bool is_one = r->strokes == 1, is_extra = d->kind == DIFFERS_EXTRA;
    buffer_printf(out, "%s", is_extra ? "in B, " : "");
    write_draws(out, r);
    if (r->shapes == r->all_shapes)
        buffer_printf(out, " %s %s, with %s", is_one ? "is" : "are", is_extra ? "extra" : "missing",
                      counted(r->shapes, r).text);
    else if (is_extra)
        buffer_printf(out, " %s %zu extra among %s %s", is_one ? "has" : "have", r->shapes,
                      is_one ? "its" : "their", counted(r->all_shapes, r).text);
    else
        buffer_printf(out, " %s %zu of %s %s", is_one ? "lacks" : "lack", r->shapes,
                      is_one ? "its" : "their", counted(r->all_shapes, r).text);
}

/* By the nearest shape that has not moved, on the side that it has come from. */
static void write_order(Buffer *out, const StepDiff *diff, const Difference *d, const Reach *r) {
    const Alignment *a = &diff->alignment;
    const int32_t shape = (int32_t)d->shapes.items[0];
    int32_t j = a->partners[0][shape], passed = NO_SHAPE;
    for (int32_t before = j; before-- > 0 && passed == NO_SHAPE;)
        passed = a->partners[1][before] != NO_SHAPE && !a->is_moved[a->partners[1][before]]
                     ? a->partners[1][before]
                     : NO_SHAPE;
    const bool is_later = passed > shape;
    for (passed = is_later ? passed : NO_SHAPE; passed == NO_SHAPE && ++j < shape_count(a, 1);)
        passed = a->partners[1][j] != NO_SHAPE && !a->is_moved[a->partners[1][j]]
                     ? a->partners[1][j]
                     : NO_SHAPE;
    if (r->shapes < r->all_shapes)
        buffer_printf(out, "%s of ", counted(r->shapes, r).text);
    write_draws(out, r);
    buffer_printf(out, " %s %s",
                  (r->shapes < r->all_shapes ? r->shapes : r->strokes) > 1 ? "come" : "comes",
                  is_later ? "later, after " : "earlier, before ");
    buffer_printf(
        out, "%s",
        passed == NO_SHAPE
            ? "the rest"
            : name_of(diff->transcripts, stroke_of(diff->transcripts, (size_t)passed)).text);
}

static void write_color(Buffer *out, const char *before, uint32_t color) {
    buffer_printf(out, "%s%d,%d,%d,%d", before, channel_of(color, 0), channel_of(color, 1),
                  channel_of(color, 2), channel_of(color, 3));
}

static void write_texture(Buffer *out, const Difference *d) {
    const TexelChange *t = &d->texels;
    if (t->how != TEXELS_DIFFER) {
        buffer_printf(out, "the texture is %s",
                      t->how == TEXELS_OF_OTHER_BUFFER ? "another buffer's picture"
                      : t->how == TEXELS_NOT_DRAWN     ? "not the picture that was drawn"
                                                   : "a picture that was drawn, not what was sent");
        return;
    }
    buffer_printf(out, "%s in %lld texel%s: ",
                  d->varies ? "textures differ, the first" : "the texture differs",
                  (long long)t->count, t->count == 1 ? "" : "s");
    if (t->entry >= 0)
        buffer_printf(out, "palette entry %d", t->entry);
    else
        buffer_printf(out, t->level ? "%d,%d of level %d" : "%d,%d", t->x, t->y, t->level);
    write_color(out, " is ", t->is);
    write_color(out, ", was ", t->was);
}

static void write_value(Buffer *out, const char *before, json_t *value) {
    if (json_is_string(value))
        buffer_printf(out, "%s%s", before, json_string_value(value));
    else
        buffer_printf(out, "%s%lld", before, json_integer_value(value));
    json_decref(value);
}

static void write_state(Buffer *out, const Difference *d) {
    for (const Change *c = d->changes; c < d->changes + d->change_count; c++) {
        buffer_printf(out, "%s%s", c == d->changes ? "" : "; ", c->field);
        write_value(out, " is ", field_value_json(c->field, c->is));
        write_value(out, ", was ", field_value_json(c->field, c->was));
    }
    buffer_printf(out, "%s", d->varies ? ", with other values too" : "");
}

static json_t *text_of(const StepDiff *diff, const Difference *d, const Reach *r) {
    Buffer out = {0};
    if (d->kind <= DIFFERS_EXTRA)
        write_gap(&out, d, r);
    else if (d->kind == DIFFERS_ORDER)
        write_order(&out, diff, d, r);
    else if (d->kind == DIFFERS_TEXTURE)
        write_texture(&out, d);
    else if (d->kind == DIFFERS_STATE)
        write_state(&out, d);
    else
        buffer_printf(&out, "a vertex's %s is %.10g, was %.10g; %s differ%s by up to %.6g",
                      value_names[d->value], d->is, d->was, counted(r->shapes, r).text,
                      r->shapes == 1 ? "s" : "", d->most);
    if (d->kind > DIFFERS_ORDER) {
        buffer_printf(&out, ", in ");
        write_draws(&out, r);
    }
    json_t *text = out.failed ? NULL : json_string((const char *)out.data);
    buffer_free(&out);
    return text;
}

static json_t *number_json(const Stroke *stroke) {
    return stroke && stroke->kind == STROKE_DRAW ? json_integer(stroke->number) : json_null();
}

/* Takes the outline, which is NULL without details. */
static json_t *side_json(const Transcript *s, const Reach *r, json_t *outline) {
    if (!r->first) {
        json_decref(outline);
        return json_null();
    }
    const Meaning meaning = meaning_of(s, r->first);
    return json_pack(
        "{soso*sssIsIsososo*so*}", "draw", number_json(r->first), "event",
        s->frame.has_details ? json_integer(s->frame.ops.items[r->first->first_place].event) : NULL,
        "name", r->name.text, "draws", (json_int_t)r->strokes, "primitives", (json_int_t)r->shapes,
        "box", json_rect(r->box), "state", meaning_json(&meaning), "outline", outline, "texture",
        outline ? sampled_json(s, r->first) : NULL);
}

static json_t *values_json(const Difference *d) {
    json_t *names = json_array();
    for (int i = 0; i < d->change_count; i++)
        json_array_append_new(names, json_string(d->changes[i].field));
    for (uint32_t left = d->attributes; left; left &= left - 1)
        json_array_append_new(names, json_string(attribute_names[__builtin_ctz(left)]));
    const Change *c = d->changes;
    json_t *json =
        d->kind == DIFFERS_STATE
            ? json_pack("{sssOsoso}", "field", c->field, "fields", names, "was",
                        field_value_json(c->field, c->was), "is", field_value_json(c->field, c->is))
        : d->kind == DIFFERS_VERTICES
            ? json_pack("{sOsososo}", "attributes", names, "was", json_plain_number(d->was), "is",
                        json_plain_number(d->is), "most", json_plain_number(d->most))
            : json_object();
    json_decref(names);
    return json;
}

json_t *differences_json(StepDiff *diff, bool with_details) {
    static const char *const kinds[] = {"missing", "extra",    "order",
                                        "texture", "vertices", "state"};
    json_t *all = json_array();
    Placement *placements[2] = {NULL, NULL};
    for (int side = 0; side < 2 && diff->differences.count; side++)
        placements[side] = transcript_placements(&diff->transcripts[side]);
    for (const Difference *d = diff->differences.items; all && d < ARRAY_END(diff->differences);
         d++) {
        json_t *outlines[2];
        Reach reaches[2];
        for (int side = 0; side < 2; side++)
            reaches[side] = reach_of(diff, d, side, placements[side],
                                     outlines[side] = with_details ? json_array() : NULL);
        json_t *json =
            json_pack("{sssosI}", "kind", kinds[d->kind], "text",
                      text_of(diff, d, &reaches[side_of(d)]), "pixels", (json_int_t)d->pixels);
        json_object_update_new(json, values_json(d));
        json_object_update_new(
            json,
            json_pack("{soso}", "a", side_json(&diff->transcripts[0], &reaches[0], outlines[0]),
                      "b", side_json(&diff->transcripts[1], &reaches[1], outlines[1])));
        if (json_array_append_new(all, json) != 0)
            json_decref(all), all = NULL;
    }
    free(placements[0]);
    free(placements[1]);
    return all;
}
