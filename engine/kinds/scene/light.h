/* Vertex lighting: ambient light, and the three lights that count most for an object. */
#pragma once

#include "engine/kinds/scene/scene.h"

enum { LIGHTS_AT_ONCE = 3 };

/* Unused places are dark. */
typedef struct {
    Vec ambient;
    Vec toward[LIGHTS_AT_ONCE], colors[LIGHTS_AT_ONCE];
} Lighting;

/* The lights for an object whose origin is at `position`. */
Lighting lighting_at(const Scene *scene, int step, Vec ambient, Vec position);

/* The same lights, for normals in the space that the matrix takes to the world. */
Lighting lighting_before(const Lighting *lighting, const Matrix *to_world);

/* One of red, green and blue, where 1 is full strength. */
static inline float lighting_on(const Lighting *lighting, const float normal[3], int channel) {
    float sum = lighting->ambient[channel];
#pragma GCC unroll 3
    for (int i = 0; i < LIGHTS_AT_ONCE; i++) {
        const Vec *toward = &lighting->toward[i];
        float facing =
            (*toward)[0] * normal[0] + (*toward)[1] * normal[1] + (*toward)[2] * normal[2];
        sum += lighting->colors[i][channel] * ((facing + fabsf(facing)) * 0.5F);
    }
    return sum;
}
