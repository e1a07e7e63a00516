#include "engine/diff/difference.h"

#include <stdlib.h>

/* So many are told apart while shapes are being sorted into them. */
enum { MOST_OF_A_KIND = 8, MOST_UNJOINED = 512 };

Difference *difference_with(StepDiff *diff, DifferenceKind kind, uint64_t cause, uint32_t shape) {
    Difference *found = NULL, *latest = NULL;
    for (size_t i = diff->differences.count; !found && i-- > 0;) {
        Difference *d = &diff->differences.items[i];
        latest = latest || d->kind != kind ? latest : d;
        found = d->kind == kind && d->cause == cause ? d : NULL;
    }
    if (!found && kind < DIFFERS_VERTICES &&
        diff->differences.count >= (size_t)MOST_UNJOINED * (1 + (kind != DIFFERS_TEXTURE)))
        found = latest;
    if (!found && ARRAY_PUSH(diff->differences, (Difference){kind, cause}))
        found = &diff->differences.items[diff->differences.count - 1];
    if (found && ((found->shapes.count && found->shapes.items[found->shapes.count - 1] == shape) ||
                  ARRAY_PUSH(found->shapes, shape)))
        return found;
    diff->failed = true;
    return NULL;
}

static int by_number(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

static void absorb(StepDiff *diff, Difference *into, Difference *other) {
    const bool has_own_shapes = other->kind < DIFFERS_VERTICES;
    diff->failed |= has_own_shapes && !ARRAY_APPEND(into->shapes, other->shapes);
    into->is_sure |= other->is_sure;
    into->varies |= has_own_shapes || other->varies;
    into->aspects |= other->aspects;
    into->attributes |= other->attributes;
    for (int i = 0; i < other->change_count && into->change_count < MOST_CHANGES; i++)
        into->changes[into->change_count++] = other->changes[i];
    free(other->shapes.items);
    memmove(other, other + 1,
            (size_t)(diff->differences.items + --diff->differences.count - other) * sizeof *other);
}

/* Returns how many of that kind are left. */
static size_t join(StepDiff *diff, DifferenceKind kind,
                   bool (*are_one)(const StepDiff *diff, const Difference *a,
                                   const Difference *b)) {
    size_t count = 0;
    for (Difference *a = diff->differences.items; a < ARRAY_END(diff->differences); a++) {
        for (Difference *b = a + 1; a->kind == kind && b < ARRAY_END(diff->differences);) {
            if (b->kind == kind && (!are_one || are_one(diff, a, b)))
                absorb(diff, a, b);
            else
                b++;
        }
        if (a->kind == kind && a->varies)
            qsort(a->shapes.items, a->shapes.count, sizeof *a->shapes.items, by_number);
        count += a->kind == kind;
    }
    return count;
}

void differences_join(StepDiff *diff, DifferenceKind kind,
                      bool (*are_one)(const StepDiff *diff, const Difference *a,
                                      const Difference *b)) {
    if (join(diff, kind, are_one) > MOST_OF_A_KIND && kind < DIFFERS_VERTICES)
        join(diff, kind, NULL);
}

bool pictures_correspond(const StepDiff *diff, const uint32_t pictures[2], bool both_ways) {
    int agreeing = 0;
    for (int side = 0; side < 2; side++) {
        const Picture *others = diff->transcripts[!side].pictures.items;
        const uint32_t counterpart = diff->counterparts[side][pictures[side]];
        agreeing += !counterpart || !pictures[!side] ||
                    others[counterpart].layout.base == others[pictures[!side]].layout.base;
    }
    return agreeing > both_ways;
}
