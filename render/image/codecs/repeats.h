/* Finding what repeats in a picture's rows. */
#pragma once

#include "render/image/codecs/deflate.h"

enum { SHORTEST_REPEAT = 4, LONGEST_REPEAT = 258, FARTHEST_REPEAT = 32768 };

/* Some bytes as they are, and then some that repeat those a distance before. */
typedef struct {
    uint32_t literals;
    uint16_t length, distance;
} Sequence;

/* The last has a length of 0. `out` has room for one for each SHORTEST_REPEAT bytes, and one more.
 */
void repeats_find(const Rows *rows, Sequence *out);
