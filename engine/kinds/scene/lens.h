/* From the world to the frame, by the game's projection.
 *
 * View space has x right, y down and z forward, and its z is the depth w. Projected positions lie
 * in a square primitive space with the frame at its centre; what leaves that square has to be cut.
 */
#pragma once

#include "engine/map/view.h"
#include "engine/model/algebra.h"
#include "render/list/drawlist.h"

typedef struct {
    Vec eye, right, down, forward;
    Matrix to_clip; /* from the world */
    float scale[2]; /* pixels across and down, for a unit at depth 1 */
    float near, far;
    float side;        /* the primitive space's last pixel */
    int32_t origin[2]; /* the frame's corner in it, in sixteenths */
    int width, height;
    Projection projection;
} Lens;

/* `depth_scale` multiplies the near and far planes, 8 and 2^20. */
Lens lens_of(const Camera *camera, const View *view, float depth_scale);

/* The camera that looks along `direction` and just holds the box. */
Camera camera_framing(const Box *box, Vec direction, const View *view);

Camera camera_looking(Vec eye, Vec target, Vec up, float fov);

/* A projected coordinate as the console converts it: truncated, and saturating. */
static inline int32_t whole_sixteenths(float value) {
    return (int32_t)clamp_float(value, -0x1p23F, 0x1p23F);
}

static inline uint32_t saturated_z(float z) {
    return z >= 0x1p31F ? INT32_MAX : z > 0 ? (uint32_t)(int32_t)z : 0;
}

/* The Z of a screen effect placed at that depth. Depth 0 is in front of everything. */
uint32_t lens_z_at(const Lens *lens, float depth);

/* The position and Z of a point whose w is positive. `q` is set to 1 / w. */
static inline Vertex lens_project(const Lens *lens, Vec clip) {
    float q = 1 / clip[3];
    return (Vertex){.x = whole_sixteenths(clip[0] * q * 16) - lens->origin[0],
                    .y = whole_sixteenths(clip[1] * q * 16) - lens->origin[1],
                    .z = saturated_z(clip[2] * q * 16),
                    .q = q};
}
