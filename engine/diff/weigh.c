/* Drawing trials, and counting the pixels that they change. */
#include "engine/diff/trial.h"
#include "engine/gs/follow/roles.h"
#include "engine/gs/inspect/texture.h"

#include <stdlib.h>

Placement *transcript_placements(Transcript *transcript) {
    Roles *roles = transcript_has_memory(transcript) ? calloc(1, sizeof *roles) : NULL;
    if (!roles)
        return NULL;
    MemoryFrame cast = transcript->frame;
    cast.ops.items = NULL, cast.ops.count = cast.ops.capacity = 0;
    targets_begin(&roles->targets, &cast.display);
    const bool ok = ARRAY_APPEND(cast.ops, transcript->frame.ops);
    for (size_t i = 0; i < cast.ops.count; i++)
        roles_cast(roles, &cast, &cast.ops.items[i]);
    Placement *placements = ok ? placements_find(&cast) : NULL;
    free(cast.ops.items);
    free(roles);
    return placements;
}

/* All that the step draws to its main buffer, unless the picture shows that. */
static Rect unseen_area(Transcript *s) {
    Placement *placements = transcript_placements(s);
    Rect area = {0};
    bool is_seen = !placements;
    for (const Stroke *stroke = s->strokes.items; !is_seen && stroke < ARRAY_END(s->strokes);
         stroke++) {
        if (stroke->op.frame.base != s->main.base)
            continue;
        area = rect_joined(area, s->pictures.items[stroke->picture].extent);
        is_seen = placements[stroke->end_place - 1].is_seen && stroke->op.draw.count > 2;
    }
    free(placements);
    return is_seen ? (Rect){0} : area;
}

/* The picture; and the main buffer, if only a later picture will show that. */
typedef struct {
    Image *images[2];
} Outcome;

typedef struct {
    StepDiff *diff;
    Rect unseen[2];
    Outcome plain[2];
    Error *error;
} Scales;

static void outcome_free(Outcome *o) {
    image_release(o->images[0]);
    image_release(o->images[1]);
}

static bool draw(const Scales *s, int side, const Difference *d, Outcome *out) {
    const Transcript *transcript = &s->diff->transcripts[side];
    Playhead *head = transcript->head;
    const Rect area = s->unseen[side];
    Borrowed textures = {0};
    DrawList own = {0}, *list = transcript_has_memory(transcript) ? head->list : &own;
    trial_build(s->diff, side, d, list, &textures);
    head->steps_on_canvas = 0;
    bool ok = job_check(s->error) && canvas_draw(head->canvas, list, &(DrawOptions){0}, s->error) &&
              ((out->images[0] = image_copy(canvas_read(head->canvas, PLANE_COLOR, s->error))) ||
               error_no_memory(s->error));
    if (ok && !rect_is_empty(area) &&
        (ok = (out->images[1] = image_create(area.x1 - area.x0, area.y1 - area.y0, 1)) ||
              error_no_memory(s->error)))
        texture_read_area(canvas_read(head->canvas, PLANE_MEMORY, s->error)->pixels,
                          &(Texels){{transcript->main}}, 0, area, NULL, out->images[1]->pixels);
    for (size_t i = 0; i < textures.count; i++)
        image_release(textures.items[i]);
    free(textures.items);
    drawlist_free(&own);
    return ok;
}

static bool draw_plain_once(Scales *s, int side) {
    if (s->plain[side].images[0])
        return true;
    s->unseen[side] = unseen_area(&s->diff->transcripts[side]);
    return draw(s, side, NULL, &s->plain[side]);
}

static bool have_one_size(const Image *a, const Image *b) {
    return a && b && a->width == b->width && a->height == b->height;
}

/* The pixels in which `a` differs from `b`, and from `c` too if that is of its size. */
static int64_t count_unequal(const Image *a, const Image *b, const Image *c) {
    int64_t count = 0;
    c = have_one_size(a, c) ? c : b;
    for (int i = 0; a && i < a->offsets[1]; i++)
        count += ((a->pixels[i] ^ b->pixels[i]) & 0xffffff) &&
                 ((a->pixels[i] ^ c->pixels[i]) & 0xffffff);
    return count;
}

/* What cannot be tried is given the pixels of its shapes in which the two maps differ. */
static bool weigh(Scales *s, Difference *d) {
    const int able = trial_side(s->diff, d), side = max_int(able, 0);
    Outcome tried = {0};
    const bool ok = draw_plain_once(s, side) && (able >= 0 || draw_plain_once(s, 1)) &&
                    draw(s, side, d, &tried);
    for (int i = 0; ok && i < 2; i++) {
        const int64_t count = count_unequal(s->plain[side].images[i], tried.images[i],
                                            able < 0 ? s->plain[1].images[i] : NULL);
        d->pixels = count > d->pixels ? count : d->pixels;
    }
    outcome_free(&tried);
    return ok;
}

static int by_weight(const void *first, const void *second) {
    const Difference *a = first, *b = second;
    return a->pixels != b->pixels ? (a->pixels < b->pixels) - (a->pixels > b->pixels)
           : a->kind != b->kind   ? (int)a->kind - (int)b->kind
           : a->shapes.items[0] != b->shapes.items[0]
               ? (int)a->shapes.items[0] - (int)b->shapes.items[0]
               : (a->cause > b->cause) - (a->cause < b->cause);
}

bool differences_weigh(StepDiff *diff, Error *error) {
    Scales s = {diff, .error = error};
    bool ok = true;
    size_t kept = 0;
    for (size_t i = 0; i < diff->differences.count; i++) {
        Difference *d = &diff->differences.items[i];
        ok = ok && weigh(&s, d);
        if (d->is_sure || d->pixels)
            diff->differences.items[kept++] = *d;
        else
            free(d->shapes.items);
    }
    if ((diff->differences.count = kept))
        qsort(diff->differences.items, kept, sizeof(Difference), by_weight);
    outcome_free(&s.plain[0]);
    outcome_free(&s.plain[1]);
    return ok;
}

bool pictures_compare(StepDiff *diff, int64_t *pixels, Error *error) {
    Scales s = {diff, .error = error};
    const bool ok = draw(&s, 0, NULL, &s.plain[0]) && draw(&s, 1, NULL, &s.plain[1]);
    *pixels = have_one_size(s.plain[0].images[0], s.plain[1].images[0])
                  ? count_unequal(s.plain[0].images[0], s.plain[1].images[0], NULL)
                  : -1;
    outcome_free(&s.plain[0]);
    outcome_free(&s.plain[1]);
    return ok;
}
