/* Random draw lists over every state, for holding a back end to the reference. */
#pragma once

#include "render/list/canvas.h"

enum { RANDOM_LIST_IMAGES = 4 };

typedef struct {
    DrawList list;
    Image *images[RANDOM_LIST_IMAGES];
} RandomList;

/* Seeds 2n and 2n + 1 have frames of one size, so the second may read the first. */
void random_list_make(RandomList *random, uint64_t seed);
void random_list_free(RandomList *random);

/* Draws the list on both canvases and compares the planes that `options` asks for. If they differ
 * or a canvas fails, the error says where. */
bool canvases_agree(Canvas *expected, Canvas *actual, const DrawList *list,
                    const DrawOptions *options, Error *error);

/* The same for the random lists of seeds first..first + count - 1. */
bool canvases_agree_at_random(Canvas *expected, Canvas *actual, uint64_t first, uint64_t count,
                              Error *error);
