/* A shape's corners, with only what its stroke uses of them, and in one form: a flat colour is at
 * every corner, texels are counted as such, and a sprite runs from its top left. */
#pragma once

#include "engine/diff/transcript.h"

typedef enum {
    OF_POSITION,
    OF_Z,
    OF_COLOR,
    OF_ALPHA,
    OF_TEXELS,
    OF_FOG,
    ATTRIBUTE_COUNT
} Attribute;
typedef enum {
    AT_X,
    AT_Y,
    AT_Z,
    AT_R,
    AT_G,
    AT_B,
    AT_A,
    AT_U,
    AT_V,
    AT_Q,
    AT_F,
    VALUE_COUNT
} Value;

extern const char *const attribute_names[ATTRIBUTE_COUNT], *const value_names[VALUE_COUNT];
extern const Attribute attribute_of[VALUE_COUNT];

typedef struct {
    int32_t x, y;
    uint32_t z, color, fog;
    float u, v, q; /* without levels, Q is a share of the shape's greatest */
} Corner;

typedef struct {
    Corner at[3];
    int count;
    Prim prim;
    uint32_t used; /* a bit for each Attribute */
} Corners;

void corners_of(const Transcript *transcript, size_t shape, Corners *out);
bool corners_have_area(const Corners *corners);
void corners_hash(const Corners *corners, uint64_t state, uint64_t texels,
                  uint64_t keys[KEY_COUNT]);

/* A position is in pixels. */
double corner_value(const Corner *corner, Value value);

/* For two of one kind: corner i of the first is corner `order[i]` of the second. Returns the
 * farthest that any is from its partner on either axis, in sixteenths. */
int corners_pair(const Corners *a, const Corners *b, int order[3]);

static inline uint64_t mixed(uint64_t a, uint64_t b) {
    const unsigned __int128 product =
        (unsigned __int128)(a ^ 0x9e3779b97f4a7c15U) * (b ^ 0xd1b54a32d192ed03U);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}
