/* Which shape of one transcript is which of the other. Side 0 is A, and side 1 is B. */
#pragma once

#include "engine/diff/corners.h"

enum { NO_SHAPE = -1 };

/* A triangle that a clipper has cut up has its first piece as its partner, and each piece has it.
 */
typedef struct {
    const Transcript *transcripts; /* two */
    int32_t *partners[2];          /* by shape */
    bool *is_piece[2];
    bool *is_moved; /* by A's: it is out of the order that most of the others keep */
} Alignment;

/* Shapes whose corners are within `reach` sixteenths are taken for the same. False if memory ran
 * out; free it either way. */
bool align(Alignment *alignment, const Transcript transcripts[2], int reach);
void alignment_free(Alignment *alignment);

static inline int32_t shape_count(const Alignment *a, int side) {
    return (int32_t)a->transcripts[side].shapes.count;
}

/* How many of the other side's shapes a matched one stands for. */
static inline int partner_count(const Alignment *a, int side, int32_t shape) {
    int count = 1;
    for (const int32_t first = a->partners[side][shape];
         first + count < shape_count(a, !side) && a->partners[!side][first + count] == shape;)
        count++;
    return count;
}

/* clipped.c: matches triangles with the pieces that follow on from their neighbours' partners. */
void match_clipped(Alignment *alignment, int side);
/* What a clipper may have made of a value at the corner of a piece: from `range[0]` to `range[1]`.
 */
void clipped_range(const Corners *whole, const Corner *at, Value value, double range[2]);

/* order.c: sets `is_moved`. */
bool find_moved(Alignment *alignment);
