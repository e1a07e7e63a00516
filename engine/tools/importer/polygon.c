#include "engine/tools/importer/polygon.h"

#include "engine/input/limits.h"

#include <stdlib.h>

/* A corner, in a ring that runs counter-clockwise. */
typedef struct Point {
    double x, y;
    uint32_t vertex;
    struct Point *before, *after; /* NULL once it is cut off */
} Point;

/* Twice the triangle's area; positive if it runs counter-clockwise. */
static double turn(const Point *a, const Point *b, const Point *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double turn_at(const Point *p) {
    return turn(p->before, p, p->after);
}

static bool coincide(const Point *a, const Point *b) {
    return a->x == b->x && a->y == b->y;
}

static void add_triangle(Corners *out, uint32_t a, uint32_t b, uint32_t c) {
    need_memory(ARRAY_PUSH(*out, a) && ARRAY_PUSH(*out, b) && ARRAY_PUSH(*out, c));
}

/* The two axes in which the face is largest, in the order that makes it counter-clockwise. */
static void choose_axes(const Column *positions, const uint32_t *corners, size_t count,
                        int axes[2]) {
    const Vec origin = column_at(positions, corners[0], (Vec){0});
    double areas[3] = {0}, last[3] = {0};
    for (size_t i = 1; i < count; i++) {
        const Vec at = column_at(positions, corners[i], (Vec){0});
        const double next[] = {(double)at[0] - origin[0], (double)at[1] - origin[1],
                               (double)at[2] - origin[2]};
        for (int k = 0; k < 3; k++)
            areas[k] +=
                last[(k + 1) % 3] * next[(k + 2) % 3] - last[(k + 2) % 3] * next[(k + 1) % 3];
        memcpy(last, next, sizeof last);
    }
    int along = 0;
    for (int k = 1; k < 3; k++)
        along = fabs(areas[k]) > fabs(areas[along]) ? k : along;
    axes[areas[along] < 0] = (along + 1) % 3;
    axes[!(areas[along] < 0)] = (along + 2) % 3;
}

/* A corner that repeats the one before it would hide which way that turns. Gives how many are left.
 */
static size_t make_ring(const Column *positions, const uint32_t *corners, size_t count,
                        Point *ring) {
    int axes[2];
    choose_axes(positions, corners, count, axes);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const Vec at = column_at(positions, corners[i], (Vec){0});
        ring[kept] = (Point){at[axes[0]], at[axes[1]], corners[i]};
        kept += kept == 0 || !coincide(&ring[kept], &ring[kept - 1]);
    }
    kept -= kept > 1 && coincide(&ring[kept - 1], &ring[0]);
    for (size_t i = 0; i < kept; i++) {
        ring[i].before = &ring[(i + kept - 1) % kept];
        ring[i].after = &ring[(i + 1) % kept];
    }
    return kept;
}

/* Only a corner that is not convex can be the first to lie in an ear's way. */
typedef ARRAY(const Point *) Blockers;

/* A face with a hole passes some places twice, and does not block itself there. */
static bool is_ear(const Point *b, const Blockers *blockers) {
    const Point *a = b->before, *c = b->after;
    if (!(turn(a, b, c) > 0))
        return false;
    for (size_t i = 0; i < blockers->count; i++) {
        const Point *p = blockers->items[i];
        if (p->after && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0 &&
            !coincide(p, a) && !coincide(p, b) && !coincide(p, c))
            return false;
    }
    return true;
}

/* A face that crosses itself may have no ear. It loses a corner that has no area, or else any. */
static Point *next_to_cut(Point *start, const Blockers *blockers) {
    Point *p = start, *flat = NULL;
    do {
        if (is_ear(p, blockers))
            return p;
        flat = !flat && turn_at(p) == 0 ? p : flat;
    } while ((p = p->after) != start);
    return flat ? flat : start;
}

static void cut_ears(Point *ring, size_t count, Corners *out) {
    if (count > LIMIT_CONCAVE_CORNERS)
        fail_as(ERROR_TOO_LARGE, "a concave face has %zu corners; the limit is %d", count,
                LIMIT_CONCAVE_CORNERS);
    Blockers blockers = {0};
    for (size_t i = 0; i < count; i++)
        need_memory(turn_at(&ring[i]) > 0 || ARRAY_PUSH(blockers, &ring[i]));
    for (Point *start = &ring[1]; count >= 3; count--) {
        Point *ear = next_to_cut(start, &blockers);
        add_triangle(out, ear->before->vertex, ear->vertex, ear->after->vertex);
        start = ear->before->after = ear->after;
        start->before = ear->before;
        ear->before = ear->after = NULL;
    }
    free(blockers.items);
}

/* False, having added nothing, if the face is convex. */
static bool cut_if_concave(const Column *positions, const uint32_t *corners, size_t count,
                           Corners *out) {
    Point few[16], *ring = count <= COUNT_OF(few) ? few : allocate(count, sizeof *ring);
    const size_t kept = make_ring(positions, corners, count, ring);
    bool is_concave = false;
    for (size_t i = 0; kept > 3 && i < kept; i++)
        is_concave |= turn_at(&ring[i]) < 0;
    if (is_concave)
        cut_ears(ring, kept, out);
    if (ring != few)
        free(ring);
    return is_concave;
}

void cut_face(const Column *positions, const uint32_t *corners, size_t count, Corners *out) {
    if (count > 3 && cut_if_concave(positions, corners, count, out))
        return;
    for (size_t i = 2; i < count; i++)
        add_triangle(out, corners[0], corners[i - 1], corners[i]);
}
