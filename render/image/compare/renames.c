#include "render/image/compare/renames.h"

#include <stdlib.h>

typedef struct {
    bool is_alone; /* the other side has none of its name */
    int64_t shown;
    const Subject *heir; /* the first that is alone, and lies at its place and depth */
    int64_t shared;
} Claim;

static int by_name(const void *a, const void *b) {
    return strcmp(((const Subject *)a)->name, ((const Subject *)b)->name);
}

/* NULL if none of them is alone. */
static Claim *claims_of(const Evidence *own, const Evidence *other) {
    const size_t count = other->subjects.count;
    Claim *claims = calloc(own->subjects.count + 1, sizeof *claims);
    Subject *sorted = count ? malloc(count * sizeof *sorted) : NULL;
    bool has_any = false;
    if (sorted && claims) {
        qsort(memcpy(sorted, other->subjects.items, count * sizeof *sorted), count, sizeof *sorted,
              by_name);
        for (size_t i = 0; i < own->subjects.count; i++)
            has_any |= claims[i].is_alone =
                !bsearch(&own->subjects.items[i], sorted, count, sizeof *sorted, by_name);
    }
    free(sorted);
    if (has_any)
        return claims;
    free(claims);
    return NULL;
}

static void count_pixels(const Evidence *const sides[2], Claim *const claims[2]) {
    const Subject *subjects[2] = {NULL, NULL};
    for (size_t pixel = 0; pixel < (size_t)sides[0]->tags->offsets[1]; pixel++) {
        Claim *here[2] = {NULL, NULL};
        for (int side = 0; side < 2; side++)
            if ((subjects[side] = evidence_subject_at(sides[side], pixel, subjects[side])))
                (here[side] = &claims[side][subjects[side] - sides[side]->subjects.items])->shown++;
        if (!here[0] || !here[1] || !here[0]->is_alone || !here[1]->is_alone ||
            sides[0]->depth->pixels[pixel] != sides[1]->depth->pixels[pixel])
            continue;
        here[0]->heir = here[0]->heir ? here[0]->heir : subjects[1];
        here[0]->shared += here[0]->heir == subjects[1];
    }
}

Renames evidence_match_renamed(Evidence *before, const Evidence *after) {
    Renames renames = {0};
    if (!before->tags || !after->tags || before->tags->width != after->tags->width ||
        before->tags->height != after->tags->height)
        return renames;
    Claim *const claims[2] = {claims_of(before, after), claims_of(after, before)};
    if (claims[0] && claims[1])
        count_pixels((const Evidence *[]){before, after}, claims);
    for (size_t i = 0; claims[0] && claims[1] && i < before->subjects.count; i++) {
        const Claim *c = &claims[0][i];
        Subject *subject = &before->subjects.items[i];
        if (c->heir && 10 * c->shared >= 9 * c->shown &&
            10 * c->shared >= 9 * claims[1][c->heir - after->subjects.items].shown &&
            ARRAY_PUSH(renames, (Rename){subject->name, c->heir->name}))
            subject->name = c->heir->name;
    }
    free(claims[0]);
    free(claims[1]);
    return renames;
}
