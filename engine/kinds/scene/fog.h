/* Depth fog, by the game's arithmetic. F is 255 where there is none, and 0 where it is total. */
#pragma once

#include "engine/model/algebra.h"
#include "render/list/drawlist.h"

/* As a map gives it. Rates are the percentage of fog at the near and the far depth. */
typedef struct {
    bool on, has_rates;
    float near, far, near_rate, far_rate;
    uint32_t color;
} FogSetting;

/* F = clamp(b + a * w, low, high). Zeroed, it is no fog. */
typedef struct {
    bool on;
    float a, b, low, high;
    uint32_t color;
} Fog;

Fog fog_by_depth(const FogSetting *setting);
Fog fog_constant(float rate, uint32_t color);

static inline uint32_t fog_factor_at(const Fog *fog, float w) {
    return (uint32_t)(int)clamp_float(fog->b + fog->a * w, fog->low, fog->high);
}

/* The stage's state for F given at vertices, or else worked out at each pixel from its Z. */
FogState fog_state(const Fog *fog, bool per_pixel, Projection projection);
