#include "engine/kinds/scene/fog.h"

/* 2.55 * 100 rounds down, so a rate of 0 gives F = 254. */
static float factor_of_rate(float rate) {
    return 0x1.466666p1F * (100 - rate);
}

Fog fog_by_depth(const FogSetting *setting) {
    if (!setting->on)
        return (Fog){0};
    float near = setting->near, span = setting->far - near;
    if (!setting->has_rates) {
        float a = divide(-255, span);
        return (Fog){true, a, 255 - near * a, 0, 255, setting->color};
    }
    float at_near = factor_of_rate(setting->near_rate), at_far = factor_of_rate(setting->far_rate);
    float fall = at_far - at_near;
    return (Fog){true,
                 divide(fall, span),
                 at_near - divide(near * fall, span),
                 fminf(at_near, at_far),
                 fmaxf(at_near, at_far),
                 setting->color};
}

Fog fog_constant(float rate, uint32_t color) {
    float f = factor_of_rate(rate);
    return (Fog){true, 0, f, f, f, color};
}

static float bounded(float value) {
    return fabsf(value) < 0x1p-60F ? 0 : clamp_float(value, -0x1p60F, 0x1p60F);
}

FogState fog_state(const Fog *fog, bool per_pixel, Projection projection) {
    if (!fog->on)
        return (FogState){0};
    if (!per_pixel)
        return (FogState){FOG_VERTEX, fog->color};
    /* w = 16 az / (Z - 16 cz) */
    return (FogState){FOG_DISTANCE,
                      fog->color,
                      bounded(fog->a * 16 * projection.az),
                      bounded(fog->b),
                      bounded(-16 * projection.cz),
                      fog->low,
                      fog->high};
}
