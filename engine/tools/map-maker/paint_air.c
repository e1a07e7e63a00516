/* Things in the sky, and things that shine. */
#include "engine/tools/map-maker/paint.h"

/* A heap of round puffs on a flat base. */
static float cloud_depth(float u, float v) {
    float depth = -1;
    for (int i = 0; i < 16; i++) {
        float x = 0.14F + 0.048F * (float)i, tall = 1 - fabsf(x - 0.46F) * 2.3F;
        float y = 0.76F - tall * roll_in(80, i, 0.02F, 0.44F), size = 0.1F + 0.15F * tall;
        depth = fmaxf(depth, size - radius_of((u - x) * 2, v - y));
    }
    return depth + (fractal(81, u, v, 12, 6) - 0.5F) * 0.2F;
}

static Vec cloud(float u, float v) {
    float depth = cloud_depth(u, v), relief = depth - cloud_depth(u - 0.012F, v - 0.04F);
    float light = ramp(v, 0.95F, 0.35F) * 0.85F + relief * 5 + 0.1F;
    return with_alpha(mix((Vec){168, 188, 220}, (Vec){255, 254, 248}, clamp_float(light, 0, 1)),
                      ramp(depth, -0.01F, 0.06F) * ramp(v, 0.9F, 0.74F));
}

static Vec glow(float u, float v) {
    float near = fmaxf(1 - 2 * radius_of(u - 0.5F, v - 0.5F), 0);
    return with_alpha((Vec){255, 255, 255}, near * near * (0.55F + 0.45F * near * near));
}

static Vec flame(float u, float v) {
    float x = u - 0.5F + (fractal(82, u, v, 3, 3) - 0.5F) * 0.7F * (1 - v);
    float width = 0.36F * ramp(v, -0.1F, 0.75F) * sqrtf(ramp(v, 1, 0.7F));
    float heat = 1 - fabsf(x) / (width + 0.001F);
    Vec color = mix((Vec){255, 96, 16}, (Vec){255, 240, 170}, ramp(heat * v, 0.1F, 0.6F));
    return with_alpha(color, ramp(heat, 0, 0.45F));
}

static Vec moon(float u, float v) {
    float out = 2 * radius_of(u - 0.5F, v - 0.5F);
    Vec color = mix((Vec){244, 246, 236}, (Vec){156, 172, 200},
                    ramp(fractal(83, u, v, 4, 4), 0.44F, 0.62F));
    for (int layer = 0; layer < 2; layer++) {
        Cell crater = scattered_cell(84 + layer, u, v, 6 + 7 * layer);
        float size = roll_in(crater.id, 0, -0.2F, 0.36F);
        if (radius_of(crater.x, crater.y) < size)
            color *= 0.92F + 0.14F * crater.x / size;
    }
    return with_alpha(color * (1 - 0.2F * ramp(out + u - 0.5F, 0.7F, 1.4F)),
                      ramp(out, 0.98F, 0.95F));
}

/* Rings round a rosette of twelve circles. */
static Vec sigil(float u, float v) {
    static const float rings[] = {0.48F, 0.455F, 0.39F, 0.13F};
    float x = u - 0.5F, y = v - 0.5F, line = 1;
    for (int i = 0; i < 4; i++)
        line = fminf(line, fabsf(radius_of(x, y) - rings[i]));
    for (int i = 0; i < 12; i++) {
        Vec way = around(30 * (float)i, 1, 0);
        line = fminf(line, fabsf(radius_of(x - way[0] * 0.26F, y - way[2] * 0.26F) - 0.13F));
        line = fminf(line, fabsf(radius_of(x - way[0] * 0.422F, y - way[2] * 0.422F) - 0.012F));
    }
    return with_alpha((Vec){255, 255, 255},
                      0.75F * ramp(line, 0.005F, 0.001F) + 0.25F * ramp(line, 0.02F, 0));
}

const Paint paint_plain = {"plain", 0, 0, 0, 0, TWO_SIDED};
const Paint paint_cloud = {"cloud", cloud, 256, 128, 0, DECAL};
const Paint paint_glow = {"glow", glow, 64, 64, 0, DECAL};
const Paint paint_flame = {"flame", flame, 64, 64, 0, DECAL};
const Paint paint_moon = {"moon", moon, 256, 256, 0, DECAL};
const Paint paint_sigil = {"sigil", sigil, 256, 256, 0, DECAL};
