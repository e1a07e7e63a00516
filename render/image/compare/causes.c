#include "render/image/compare/causes.h"

#include <stdlib.h>

const char *const cause_names[] = {"moved",   "appeared", "vanished",  "fog",
                                   "shading", "differs",  "uncovered", "covered"};

static int by_id(const void *id, const void *subject) {
    uint32_t a = *(const uint32_t *)id, b = ((const Subject *)subject)->id;
    return (a > b) - (a < b);
}

const Subject *evidence_subject_at(const Evidence *e, size_t pixel, const Subject *last) {
    uint32_t id = e->tags->pixels[pixel] >> 8;
    if (last && last->id == id)
        return last;
    return id && e->subjects.count
               ? bsearch(&id, e->subjects.items, e->subjects.count, sizeof(Subject), by_id)
               : NULL;
}

void evidence_mask(const Evidence *e, const char *name, Comparison *comparison) {
    const Subject *subject = NULL;
    for (int y = 0; e->tags && y < e->tags->height; y++) {
        for (int x = 0; x < e->tags->width; x++) {
            subject =
                evidence_subject_at(e, (size_t)y * (size_t)e->tags->width + (size_t)x, subject);
            if (subject && strcmp(subject->name, name) == 0)
                comparison->marks[(ptrdiff_t)y * comparison->width + x] = MARK_MASKED;
        }
    }
}

/* All that has one name. */
typedef struct {
    const char *name;
    int64_t shown[2]; /* pixels, before and after */
    Cause causes[CAUSE_KIND_COUNT];
} Suspect;

typedef struct {
    const Evidence *frames[2];
    Suspect *suspects; /* the background, and then by name */
    size_t count;
    Suspect **of_subject[2];
    bool is_one_sided;
    bool fog_color_changed; /* on anything; a background that changes with it is taken for fog */
} Inquiry;

static int by_name(const void *a, const void *b) {
    return strcmp(((const Suspect *)a)->name, ((const Suspect *)b)->name);
}

static void list_suspects(Inquiry *q) {
    Suspect *named = q->suspects + 1;
    size_t listed = 0, kept = 0;
    for (int side = 0; side < 2; side++)
        for (size_t i = 0; i < q->frames[side]->subjects.count; i++)
            named[listed++].name = q->frames[side]->subjects.items[i].name;
    qsort(named, listed, sizeof *named, by_name);
    for (size_t i = 0; i < listed; i++)
        if (kept == 0 || by_name(&named[kept - 1], &named[i]) != 0)
            named[kept++].name = named[i].name;
    q->count = 1 + kept;
    for (int side = 0; side < 2; side++)
        for (size_t i = 0; i < q->frames[side]->subjects.count; i++)
            q->of_subject[side][i] = bsearch(&(Suspect){q->frames[side]->subjects.items[i].name},
                                             named, kept, sizeof *named, by_name);
}

static Suspect *suspect_of(const Inquiry *q, int side, const Subject *subject) {
    return subject ? q->of_subject[side][subject - q->frames[side]->subjects.items] : q->suspects;
}

static void charge(Suspect *suspect, CauseKind kind, int x, int y) {
    suspect->causes[kind].pixels++;
    rect_add(&suspect->causes[kind].box, x, y);
}

/* Where the object at a pixel has changed: whether the old one left, or else the new one came.
 * The one in front did it; if depth cannot tell, the one that is seen less on the other side. */
static bool has_left(const Suspect *was, const Suspect *is, uint32_t old_z, uint32_t new_z) {
    if (!was->name || !is->name)
        return was->name != NULL;
    return old_z != new_z ? old_z > new_z : was->shown[1] < is->shown[0];
}

static void explain_pixel(Inquiry *q, const Subject *const subjects[2], size_t pixel, int x,
                          int y) {
    const Evidence *before = q->frames[0], *after = q->frames[1];
    Suspect *was = suspect_of(q, 0, subjects[0]), *is = suspect_of(q, 1, subjects[1]);
    uint32_t old_z = before->depth->pixels[pixel], new_z = after->depth->pixels[pixel];
    if (q->is_one_sided) {
        charge(was, CAUSE_DIFFERS, x, y);
    } else if (was == is) {
        bool is_recolored =
            subjects[0] && subjects[1] && subjects[0]->fog_color != subjects[1]->fog_color;
        bool fog_changed =
            is_recolored || (uint8_t)(before->tags->pixels[pixel] ^ after->tags->pixels[pixel]);
        q->fog_color_changed |= is_recolored;
        charge(is,
               old_z != new_z && is->name ? CAUSE_MOVED
               : fog_changed              ? CAUSE_FOG
                                          : CAUSE_SHADING,
               x, y);
    } else if (has_left(was, is, old_z, new_z)) {
        charge(was, was->shown[1] ? CAUSE_MOVED : CAUSE_VANISHED, x, y);
        charge(is, CAUSE_UNCOVERED, x, y);
    } else {
        charge(is, is->shown[0] ? CAUSE_MOVED : CAUSE_APPEARED, x, y);
        charge(was, CAUSE_COVERED, x, y);
    }
}

static void examine(Inquiry *q, const Comparison *c) {
    const Subject *subjects[2] = {NULL, NULL};
    size_t count = (size_t)c->width * (size_t)c->height;
    for (size_t pixel = 0; pixel < count; pixel++)
        for (int side = 0; side < 2; side++)
            suspect_of(q, side,
                       subjects[side] = evidence_subject_at(q->frames[side], pixel, subjects[side]))
                ->shown[side]++;
    for (size_t pixel = 0; pixel < count; pixel++) {
        if (c->marks[pixel] != MARK_DIFFERENT)
            continue;
        for (int side = 0; side < 2; side++)
            subjects[side] = evidence_subject_at(q->frames[side], pixel, subjects[side]);
        explain_pixel(q, subjects, pixel, (int)(pixel % (size_t)c->width),
                      (int)(pixel / (size_t)c->width));
    }
}

static void fold(Suspect *suspect, CauseKind from, CauseKind into) {
    Cause *whole = &suspect->causes[into], *part = &suspect->causes[from];
    if (!part->pixels)
        return;
    whole->pixels += part->pixels;
    rect_add(&whole->box, part->box.x0, part->box.y0);
    rect_add(&whole->box, part->box.x1 - 1, part->box.y1 - 1);
    *part = (Cause){0};
}

/* A flat thing that slides sideways keeps its depth, so its inside seems only to change colour.
 * That is taken as part of the move, unless the move is a mere fringe beside it. */
static void fold_into_move(Suspect *s) {
    enum { FRINGE = 1000 };
    for (CauseKind kind = CAUSE_FOG; kind <= CAUSE_SHADING; kind++)
        if (s->causes[CAUSE_MOVED].pixels * FRINGE >= s->causes[kind].pixels &&
            (kind == CAUSE_SHADING || s->causes[CAUSE_MOVED].pixels > s->causes[kind].pixels))
            fold(s, kind, CAUSE_MOVED);
}

/* What lies wholly within a blur's reach of the things that moved was changed by them. */
static void fold_blur(const Inquiry *q) {
    const Image *frame = q->frames[1]->tags;
    const int reach = 8 + (frame->width > frame->height ? frame->width : frame->height) / 24;
    Rect near = {0};
    for (const Suspect *s = q->suspects; s < q->suspects + q->count; s++) {
        for (const Cause *c = s->causes; c <= &s->causes[CAUSE_VANISHED]; c++) {
            if (c->pixels) {
                rect_add(&near, c->box.x0 - reach, c->box.y0 - reach);
                rect_add(&near, c->box.x1 + reach, c->box.y1 + reach);
            }
        }
    }
    for (Suspect *s = q->suspects; s < q->suspects + q->count; s++)
        for (CauseKind kind = CAUSE_FOG; kind <= CAUSE_SHADING; kind++)
            if (rect_size(rect_intersect(near, s->causes[kind].box)) ==
                rect_size(s->causes[kind].box))
                fold(s, kind, s->causes[CAUSE_MOVED].pixels ? CAUSE_MOVED : CAUSE_COVERED);
}

static int by_importance(const void *first, const void *second) {
    const Cause *a = first, *b = second;
    if ((a->kind >= CAUSE_UNCOVERED) != (b->kind >= CAUSE_UNCOVERED))
        return a->kind >= CAUSE_UNCOVERED ? 1 : -1;
    if (a->pixels != b->pixels)
        return a->pixels > b->pixels ? -1 : 1;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind
                              : strcmp(a->name ? a->name : "", b->name ? b->name : "");
}

static bool collect(const Inquiry *q, Causes *causes) {
    for (Suspect *s = q->suspects; s < q->suspects + q->count; s++) {
        fold_into_move(s);
        if (!s->name && q->fog_color_changed && !s->causes[CAUSE_FOG].pixels) {
            s->causes[CAUSE_FOG] = s->causes[CAUSE_SHADING];
            s->causes[CAUSE_SHADING] = (Cause){0};
        }
        for (CauseKind kind = 0; kind < (s->name ? CAUSE_KIND_COUNT : CAUSE_UNCOVERED); kind++)
            if (s->causes[kind].pixels &&
                !ARRAY_PUSH(*causes,
                            (Cause){s->name, kind, s->causes[kind].pixels, s->causes[kind].box}))
                return false;
    }
    if (causes->count)
        qsort(causes->items, causes->count, sizeof(Cause), by_importance);
    return true;
}

bool causes_find(Causes *causes, const Comparison *comparison, const Evidence *before,
                 const Evidence *after) {
    const bool is_one_sided = !after;
    after = after ? after : before;
    size_t most = 1 + before->subjects.count + after->subjects.count;
    Inquiry q = {{before, after},
                 calloc(most, sizeof(Suspect)),
                 .of_subject = {calloc(most, sizeof(Suspect *))},
                 is_one_sided};
    bool ok = q.suspects && q.of_subject[0];
    if (ok) {
        q.of_subject[1] = q.of_subject[0] + before->subjects.count;
        list_suspects(&q);
        examine(&q, comparison);
        if (after->is_blurred)
            fold_blur(&q);
        ok = collect(&q, causes);
    }
    free(q.suspects);
    free(q.of_subject[0]);
    return ok;
}
