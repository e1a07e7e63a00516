/* What each op is to the picture: it makes pixels, carries another buffer's, or is an effect over
 * them. docs/dumps.md has the rules. They go by state and geometry, and by no pixel. */
#pragma once

#include "engine/gs/follow/targets.h"
#include "engine/gs/memory/pages.h"

/* Zeroed and then begun, it is ready for a frame's first op. */
struct Roles {
    Targets targets;
    struct {
        uint64_t newest; /* the time of the latest draw that has pixels in it */
        bool is_drawn;   /* some of those are its own, and not carried */
    } pictures[MOST_TARGETS];
    Pages drawn[BYTE_PARTS]; /* and not uploaded to since */
};

/* Sets the op's `carries` and `delivers`, and a draw's `overlay`. */
void roles_cast(Roles *roles, const MemoryFrame *frame, MemoryOp *op);

/* How much of the source and of the stored colour a blend takes, out of 128. */
typedef struct {
    int source, stored;
} Shares;

Shares blend_shares(const BlendState *blend, int alpha);
