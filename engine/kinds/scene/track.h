/* A value of up to four numbers that is constant, or moves between keys as the steps go by. */
#pragma once

#include "engine/model/algebra.h"

#include <stddef.h>

typedef enum { EASE_LINEAR, EASE_SMOOTH, EASE_SPLINE, EASE_STEP } Ease;

typedef struct {
    Vec value;
    float step;
    Ease ease; /* on the way to the next key */
} Key;

typedef struct {
    Vec constant; /* if there are no keys */
    const Key *keys;
    size_t count;
    bool loop; /* from the last key back to the first */
} Track;

static inline Track track_constant(Vec value) {
    return (Track){.constant = value};
}

Vec track_at(const Track *track, int step);
