/* Shapes are matched in rounds, from the surest likeness to the least. In each, those that are
 * alike and have no double are matched first, and matches then spread to their neighbours. That
 * takes linear time, and finds shapes that have moved. */
#include "engine/diff/align.h"

#include <stdlib.h>

typedef struct {
    Alignment *a;
    Key key; /* or KEY_COUNT, for nearness */
    int reach;
} Round;

static uint64_t key_of(const Round *r, int side, int32_t shape) {
    return r->a->transcripts[side].shapes.items[shape].keys[r->key];
}

/* In sixteenths; INT32_MAX if they are of different kinds. */
static int distance_between(const Alignment *a, int32_t i, int32_t j) {
    Corners c[2];
    corners_of(&a->transcripts[0], (size_t)i, &c[0]);
    corners_of(&a->transcripts[1], (size_t)j, &c[1]);
    return c[0].prim == c[1].prim ? corners_pair(&c[0], &c[1], (int[3]){0}) : INT32_MAX;
}

static bool is_free(const Alignment *a, int side, int32_t shape) {
    return shape >= 0 && shape < shape_count(a, side) && a->partners[side][shape] == NO_SHAPE;
}

static void match(Alignment *a, int32_t i, int32_t j) {
    a->partners[0][i] = j;
    a->partners[1][j] = i;
}

static bool try_match(const Round *r, int32_t i, int32_t j) {
    const bool is_alike = is_free(r->a, 0, i) && is_free(r->a, 1, j) &&
                          (r->key < KEY_COUNT ? key_of(r, 0, i) == key_of(r, 1, j)
                                              : distance_between(r->a, i, j) <= r->reach);
    if (is_alike)
        match(r->a, i, j);
    return is_alike;
}

/* The place in B after the partner of A's shape; the start, for the shape before the first. */
static int32_t after_partner(const Alignment *a, int32_t i) {
    return i < 0 ? 0 : a->partners[0][i] + partner_count(a, 0, i);
}

static void spread(const Round *r, bool from_ends) {
    const Alignment *a = r->a;
    const int32_t count = shape_count(a, 0);
    for (int32_t i = !from_ends; i < count; i++)
        if (is_free(a, 0, i) && !is_free(a, 0, i - 1))
            try_match(r, i, after_partner(a, i - 1));
    for (int32_t i = count - 1 - !from_ends; i >= 0; i--)
        if (is_free(a, 0, i) && !is_free(a, 0, i + 1))
            try_match(r, i, (i + 1 < count ? a->partners[0][i + 1] : shape_count(a, 1)) - 1);
}

/* The free shapes that have one key. B's are chained in order. */
typedef struct {
    uint64_t key;
    int32_t counts[2], first;
} Slot;

typedef struct {
    Slot *slots;
    size_t mask;
    int32_t *next; /* by B's shape */
} Table;

static Slot *slot_of(const Table *t, uint64_t key) {
    size_t place = mixed(key, 0) & t->mask;
    while ((t->slots[place].counts[0] || t->slots[place].counts[1]) && t->slots[place].key != key)
        place = (place + 1) & t->mask;
    t->slots[place].key = key;
    return &t->slots[place];
}

/* The cell of a grid that the shape's centre is in, or one beside that. */
static uint64_t cell_of(const Round *r, int side, int32_t shape, int dx, int dy) {
    const Transcript *s = &r->a->transcripts[side];
    const int count = stroke_corner_count(stroke_of(s, (size_t)shape));
    int64_t x = 0, y = 0;
    for (int i = 0; i < count; i++)
        x += shape_vertex(s, (size_t)shape, i)->x, y += shape_vertex(s, (size_t)shape, i)->y;
    const int64_t size = (int64_t)count * r->reach;
    return (uint64_t)(floor_div(x, size) + dx) << 32 | (uint32_t)(floor_div(y, size) + dy);
}

static bool fill_table(Table *t, const Round *r) {
    size_t count = 0;
    for (int side = 0; side < 2; side++)
        for (int32_t i = 0; i < shape_count(r->a, side); i++)
            count += is_free(r->a, side, i);
    for (t->mask = 15; t->mask < 3 * count / 2;)
        t->mask = 2 * t->mask + 1;
    if (!(t->slots = calloc(t->mask + 1, sizeof *t->slots)))
        return false;
    for (int side = r->key == KEY_COUNT; side < 2; side++) {
        for (int32_t i = shape_count(r->a, side); i-- > 0;) {
            if (!is_free(r->a, side, i))
                continue;
            Slot *slot =
                slot_of(t, r->key < KEY_COUNT ? key_of(r, side, i) : cell_of(r, side, i, 0, 0));
            if (side)
                t->next[i] = slot->counts[1] ? slot->first : NO_SHAPE, slot->first = i;
            slot->counts[side]++;
        }
    }
    return true;
}

static int32_t first_free(const Alignment *a, const Table *t, Slot *slot) {
    while (slot->counts[1] && slot->first != NO_SHAPE && !is_free(a, 1, slot->first))
        slot->first = t->next[slot->first];
    return slot->counts[1] ? slot->first : NO_SHAPE;
}

/* The nearest, and of equals the first. */
static int32_t nearest(const Round *r, const Table *t, int32_t i) {
    enum { MOST_TRIED = 16 };
    int32_t best = NO_SHAPE;
    int least = r->reach + 1;
    for (int cell = 0; cell < 9; cell++) {
        int32_t j = first_free(r->a, t, slot_of(t, cell_of(r, 0, i, cell % 3 - 1, cell / 3 - 1)));
        for (int tried = 0; j != NO_SHAPE && tried < MOST_TRIED; tried++, j = t->next[j]) {
            const int distance = is_free(r->a, 1, j) ? distance_between(r->a, i, j) : INT32_MAX;
            if (distance < least || (distance == least && j < best))
                least = distance, best = j;
        }
    }
    return best;
}

/* Two shapes that are only somewhat alike, and far apart in the stream, are most likely not the
 * same. Triangles in one place are. */
static void look_up(const Round *r, const Table *t, bool takes_doubles) {
    Alignment *a = r->a;
    for (int32_t i = 0, low = 0, end = 0; i < shape_count(a, 0); i++) {
        if (!is_free(a, 0, i)) {
            low = a->partners[0][i];
            continue;
        }
        for (end = max_int(end, i); is_free(a, 0, end);)
            end++;
        Slot *slot = r->key < KEY_COUNT ? slot_of(t, key_of(r, 0, i)) : NULL;
        const int32_t j =
            !slot ? (i > 0 && !is_free(a, 0, i - 1) && try_match(r, i, after_partner(a, i - 1))
                         ? NO_SHAPE
                         : nearest(r, t, i))
            : takes_doubles || (slot->counts[0] == 1 && slot->counts[1] == 1)
                ? first_free(a, t, slot)
                : NO_SHAPE;
        const bool is_in_place = j >= low && (end == shape_count(a, 0) || j < a->partners[0][end]);
        if (j != NO_SHAPE && (is_in_place || r->key < KEY_PLACE ||
                              (r->key == KEY_PLACE &&
                               stroke_corner_count(stroke_of(a->transcripts, (size_t)i)) == 3)))
            match(a, i, j);
        low = is_free(a, 0, i) ? low : a->partners[0][i];
    }
}

static bool has_free(const Alignment *a, int side) {
    for (int32_t i = 0; i < shape_count(a, side); i++)
        if (is_free(a, side, i))
            return true;
    return false;
}

static bool play_round(Alignment *a, Key key, int reach, int32_t *next) {
    const Round r = {a, key, reach};
    Table t = {.next = next};
    spread(&r, true);
    if (!has_free(a, 0) || !has_free(a, 1))
        return true;
    if (!fill_table(&t, &r))
        return false;
    look_up(&r, &t, false);
    spread(&r, false);
    if (key < KEY_LOOK)
        look_up(&r, &t, true);
    free(t.slots);
    return true;
}

static bool has_same_state(const Alignment *a, int32_t i, int32_t j) {
    const Stroke *strokes[2] = {stroke_of(&a->transcripts[0], (size_t)i),
                                stroke_of(&a->transcripts[1], (size_t)j)};
    return strokes[0]->op.draw.prim == strokes[1]->op.draw.prim &&
           strokes[0]->state == strokes[1]->state;
}

/* What is left between two matches is matched in order, if both sides have as many, in the same
 * states. */
static void match_gaps(Alignment *a) {
    for (int32_t i = 0, count; i < shape_count(a, 0); i += count + 1) {
        const int32_t j = is_free(a, 0, i) ? after_partner(a, i - 1) : NO_SHAPE;
        bool is_alike = true;
        for (count = 0; is_free(a, 0, i + count); count++)
            is_alike =
                is_alike && is_free(a, 1, j + count) && has_same_state(a, i + count, j + count);
        for (int32_t n = 0; is_alike && !is_free(a, 1, j + count) && n < count; n++)
            match(a, i + n, j + n);
    }
}

bool align(Alignment *a, const Transcript transcripts[2], int reach) {
    enum { NEAR = 4, FAR = 32 };
    *a =
        (Alignment){transcripts, .is_moved = calloc(transcripts[0].shapes.count + 1, sizeof(bool))};
    int32_t *next = malloc((transcripts[1].shapes.count + 1) * sizeof *next);
    bool ok = next && a->is_moved;
    for (int side = 0; side < 2; side++) {
        a->partners[side] = calloc(transcripts[side].shapes.count + 1, sizeof(int32_t));
        a->is_piece[side] = calloc(transcripts[side].shapes.count + 1, sizeof(bool));
        ok = ok && a->partners[side] && a->is_piece[side];
        for (int32_t i = 0; ok && i < shape_count(a, side); i++)
            a->partners[side][i] = NO_SHAPE;
    }
    for (Key key = KEY_ALL; ok && key <= KEY_PLACE; key++)
        ok = play_round(a, key, 0, next);
    for (int side = 0; ok && side < 2; side++)
        match_clipped(a, side);
    ok = ok && play_round(a, KEY_COUNT, max_int(reach, NEAR), next) &&
         play_round(a, KEY_LOOK, 0, next) && play_round(a, KEY_COUNT, max_int(reach, FAR), next);
    if (ok)
        match_gaps(a);
    free(next);
    return ok && find_moved(a);
}

void alignment_free(Alignment *a) {
    for (int side = 0; side < 2; side++) {
        free(a->partners[side]);
        free(a->is_piece[side]);
    }
    free(a->is_moved);
}
