/* Where on the picture each op's buffer ends up, by way of the ops that deliver it. */
#pragma once

#include "engine/gs/memory/frame.h"

/* A place in the buffer is at `scale * place + offset`, in pixels across and down. */
typedef struct {
    double scale[2], offset[2];
    bool is_known;
    bool is_seen; /* in this picture, and not only in a later one */
} Placement;

/* One for each of the frame's ops; free it. NULL if memory ran out. */
Placement *placements_find(const MemoryFrame *frame);

/* The pixels of the picture that a box reaches. They may lie outside it. */
Rect placement_box(const Placement *placement, Rect box);
