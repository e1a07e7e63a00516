/* How two aligned transcripts differ. One cause is one difference. */
#pragma once

#include "engine/diff/align.h"
#include "engine/diff/meaning.h"

typedef enum {
    DIFFERS_MISSING,
    DIFFERS_EXTRA,
    DIFFERS_ORDER,
    DIFFERS_TEXTURE,
    DIFFERS_VERTICES,
    DIFFERS_STATE
} DifferenceKind;

/* Pixels, levels (of colour, alpha and F), texels and units. */
typedef struct {
    double position, color, texel, z;
} Tolerances;

/* How a texture differs. */
typedef struct {
    enum {
        TEXELS_SAME,
        TEXELS_DIFFER,
        TEXELS_OF_OTHER_BUFFER,
        TEXELS_NOT_DRAWN,
        TEXELS_NOT_SENT
    } how; /* in B */
    int64_t count;
    int level, x, y; /* of the first */
    uint32_t was, is;
    int entry; /* of the palette, if that is why; or -1 */
} TexelChange;

enum { MOST_CHANGES = 6 };

typedef struct {
    DifferenceKind kind;
    uint64_t cause;         /* shapes that have the same are of one difference */
    ARRAY(uint32_t) shapes; /* rising; B's if they are extra, and otherwise A's */
    bool is_sure;           /* if not, it counts only if it changes a pixel */
    bool varies;            /* other shapes have other values than the first */
    int64_t pixels;

    Aspects aspects;
    Change changes[MOST_CHANGES];
    int change_count;

    uint32_t attributes; /* a bit for each */
    Value value;
    double was, is, most; /* the last is the largest step from one to the other */

    TexelChange texels;
} Difference;

typedef struct TexelMemo TexelMemo;

/* One step of two maps. Zeroed but for its tolerances, it is ready to be read into. */
typedef struct {
    Tolerances tolerances;
    Transcript transcripts[2];
    Alignment alignment;
    ARRAY(Difference) differences;
    uint32_t *counterparts[2]; /* by picture: the other side's that has most of its shapes, or 0 */
    TexelMemo *memos;          /* by what A samples */
    bool failed;               /* memory ran out */
} StepDiff;

static inline int side_of(const Difference *d) {
    return d->kind == DIFFERS_EXTRA;
}

/* Adds a shape to the difference of that kind and cause, which is new if it then has no other. NULL
 * if memory ran out. */
Difference *difference_with(StepDiff *diff, DifferenceKind kind, uint64_t cause, uint32_t shape);
/* Joins the differences for which `are_one` holds. Past a handful of the kind, all are joined. */
void differences_join(StepDiff *diff, DifferenceKind kind,
                      bool (*are_one)(const StepDiff *diff, const Difference *a,
                                      const Difference *b));

/* pairs.c: those of state, vertices and textures. */
void find_changes(StepDiff *diff);
/* gaps.c: what is missing, extra and out of order. */
void find_gaps(StepDiff *diff);

/* texels.c: of what two strokes sample. */
TexelChange texels_compare(StepDiff *diff, const Stroke *const strokes[2]);
/* After that: whether A's shape may sample a texel that differs, and whether it surely does. */
bool texels_reach(const StepDiff *diff, size_t shape, bool *is_sure);
void texels_forget(StepDiff *diff);

/* Whether two pictures, which have been matched with any others, lie where each other's
 * counterparts do. */
bool pictures_correspond(const StepDiff *diff, const uint32_t pictures[2], bool both_ways);
