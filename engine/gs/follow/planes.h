/* The tags and depth of each buffer that a frame draws to, kept as plain targets of the list.
 *
 * A buffer's draws write their tags to its `own` plane, and its Z buffer is read after them. When
 * they are needed those are settled: laid over its `tags` and `depth`. Passes are added freely, and
 * those that turn out not to reach the picture are emptied at the end. */
#pragma once

#include "engine/gs/follow/targets.h"
#include "engine/gs/memory/pages.h"

/* Surfaces; 0 for none. */
typedef struct {
    uint32_t own, z, tags, depth;
    size_t z_read; /* one more than the transfer that fills `z` */
    Rect room;     /* that its planes must hold, besides its extent */
} BufferPlanes;

/* A pass or a transfer that fills a plane. */
typedef struct {
    enum { FILLED_BY_PASS, FILLED_AS_TAGS, FILLED_BY_TRANSFER } how;
    uint32_t pass, transfer;
    uint32_t plane, reads[2];
} Filling;

typedef struct {
    uint32_t surface;
    int target;
} MadePlane;

typedef struct {
    Targets targets;
    BufferPlanes of[MOST_TARGETS];
    ARRAY(Filling) fillings;
    ARRAY(MadePlane) made;
    uint32_t mask;       /* while a copy is being tried: the plane that its tags go to */
    Pages shown;         /* by the display */
    size_t shown_passes; /* the passes up to the last that writes those */
} Following;

typedef struct Planner Planner;

/* planes.c */
/* A cleared plane of the target's size, or with NO_TARGET of the picture's. */
uint32_t plane_make(Planner *p, int target, uint32_t word);

/* Which pixels of a plane a copy into it writes. */
typedef struct {
    uint32_t plane; /* 0 for all */
    Test test;      /* of `value` against that plane's word */
    uint32_t value;
} Mask;

/* Draws texels of one plane on another, or without `from` the vertices' colour. The vertices are in
 * the frame already, with the mask's value as their Z. */
void plane_draw(Planner *p, uint32_t to, uint32_t from, Draw draw, Mask mask);
/* `area` is in `to`, and lies at (dx, dy) further in `from`. Without that it is filled with `word`.
 */
void plane_copy(Planner *p, uint32_t to, uint32_t from, Rect area, int dx, int dy, uint32_t word,
                Mask mask);
/* `t` says all but the surface. It returns one more than the transfer's number. */
size_t plane_read(Planner *p, uint32_t to, Transfer t);
/* Gives the target its `tags` and `depth`, with all that has been drawn so far. */
BufferPlanes *planes_settle(Planner *p, int target);
/* Sizes the planes, and empties what does not reach the picture. The passes from `first_showing`
 * make that. */
void planes_finish(Planner *p, size_t first_showing);

/* follow.c */
void follow_begin(Planner *p);
/* Before the op is planned. */
void follow_op(Planner *p, const MemoryOp *op);
/* Round the adding of a pass in memory, whose draws are the group's. */
void follow_before_pass(Planner *p, const Layout *frame, Pass *pass);
void follow_after_pass(Planner *p, const Layout *frame, const Layout *z);
void follow_display(Planner *p);
