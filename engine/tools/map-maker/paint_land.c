/* Ground, plants and water. */
#include "engine/tools/map-maker/paint.h"

/* Under 1 inside a pointed leaf at the cell's centre, turned by that angle. */
static float leaf_distance(Cell cell, float degrees, float length, float width) {
    float sine = sine_of(degrees), cosine = cosine_of(degrees);
    float along = (cell.x * sine + cell.y * cosine) / length;
    return along * along + fabsf(cell.x * cosine - cell.y * sine) / width;
}

static Vec grass(float u, float v) {
    float patch = ramp(fractal(1, u, v, 4, 4), 0.3F, 0.7F);
    Vec base = mix((Vec){72, 112, 52}, (Vec){108, 138, 62}, patch), color = base * 0.84F;
    for (int layer = 0; layer < 4; layer++) {
        Cell blade = scattered_cell(2 + layer, u, v, 26 + 3 * layer);
        if (leaf_distance(blade, roll_in(blade.id, 0, -40, 40), 0.62F, 0.17F) < 1)
            color = base * (roll_in(blade.id, 1, 0.85F, 1.25F) - blade.y * 0.3F);
    }
    return color;
}

static Vec grit(float u, float v) {
    Vec color = mix((Vec){150, 118, 78}, (Vec){204, 176, 124}, fractal(10, u, v, 6, 4));
    color *= 0.9F + 0.2F * noise(11, u, v, 96, 96);
    for (int layer = 0; layer < 2; layer++) {
        Cell pebble = scattered_cell(12 + layer, u, v, 14 + 17 * layer);
        float size = roll_in(pebble.id, 0, -0.5F, 0.3F);
        if (radius_of(pebble.x, pebble.y) < size)
            color = (Vec){186, 174, 150} * (1 - pebble.y * 0.9F - pebble.x * 0.4F);
        else if (radius_of(pebble.x - 0.06F, pebble.y - 0.1F) < size)
            color *= 0.7F;
    }
    return color;
}

/* It runs down the texture, with two ruts and ragged verges. */
static Vec trail(float u, float v) {
    float out = fabsf(u - 0.5F) + (fractal(14, u, v, 8, 6) - 0.5F) * 0.26F;
    float shade = 1 - 0.13F * ramp(fabsf(out - 0.14F), 0.06F, 0) - 0.25F * ramp(out, 0.24F, 0.36F);
    return with_alpha(grit(u, v) * shade, ramp(out + 0.1F * noise(15, u, v, 90, 50), 0.42F, 0.34F));
}

static Vec rock(float u, float v) {
    float warp = fractal(20, u, v, 4, 4), relief = warp - fractal(20, u, v + 0.012F, 4, 4);
    Cell slab = scattered_cell(21, u + warp * 0.2F, v + warp * 0.2F, 4);
    Vec color = mix((Vec){126, 122, 118}, (Vec){172, 164, 148}, roll(slab.id, 0));
    color = mix(color, (Vec){104, 124, 72}, ramp(fractal(22, u, v, 3, 3), 0.55F, 0.72F));
    return color * (0.72F + 0.28F * ramp(slab.edge, 0, 0.05F) - 2 * relief - 0.2F * slab.y);
}

static Vec bark(float u, float v) {
    return mix((Vec){52, 38, 28}, (Vec){136, 106, 74}, ramp(fractal(30, u, v, 12, 2), 0.3F, 0.7F));
}

/* A round spray, in layers that grow smaller and lighter toward the viewer. */
static Vec leaves(float u, float v) {
    enum { LAYERS = 7, CELLS = 10 };
    Vec color = cut_out((Vec){44, 84, 36}, radius_of(u - 0.5F, v - 0.5F) < 0.24F);
    for (int layer = 0; layer < LAYERS; layer++) {
        Cell leaf = scattered_cell(40 + layer, u, v, CELLS);
        float x = u - leaf.x / CELLS - 0.5F, y = v - leaf.y / CELLS - 0.5F;
        float reach = roll_in(leaf.id, 0, 0.3F, 0.45F) - 0.022F * (float)layer;
        float distance = leaf_distance(leaf, roll_in(leaf.id, 1, -70, 70), 0.52F, 0.3F);
        float light = ratio(layer, 2 * LAYERS) + 0.3F * roll(leaf.id, 2) - y * 0.7F + 0.15F;
        if (radius_of(x, y) < reach && distance < 1)
            color = mix((Vec){40, 84, 38}, (Vec){148, 186, 70}, light - 0.3F * leaf.y);
    }
    return color;
}

/* One tier of a conifer, to go round a cone. */
static Vec needles(float u, float v) {
    float bough = fabsf(fraction(u * 8) - 0.5F), streak = noise(50, u, v, 64, 5);
    Vec color = mix((Vec){20, 52, 40}, (Vec){84, 134, 72}, v * (0.5F + 0.7F * streak - bough / 2));
    return cut_out(color, v < 0.98F - 0.5F * bough - 0.16F * streak);
}

static Vec blades(int seed, float u, float v, int count) {
    Vec color = with_alpha((Vec){100, 142, 54}, 0);
    for (int i = 0; i < count; i++) {
        float root = roll_in(seed, i, -0.26F, 0.26F);
        float up = (1 - v) / roll_in(seed + 1, i, 0.4F, 0.95F);
        float x = 0.5F + root + (root * 0.5F + roll_in(seed + 2, i, -0.1F, 0.1F)) * up * up;
        if (fabsf(u - x) < 0.02F * (1 - up * up))
            color =
                mix((Vec){66, 108, 42}, (Vec){160, 188, 80}, up * roll_in(seed + 3, i, 0.4F, 1));
    }
    return color;
}

static Vec tuft(float u, float v) {
    return blades(60, u, v, 34);
}

static Vec flowers(float u, float v) {
    static const Vec petals[] = {{255, 250, 236}, {255, 214, 80}, {255, 250, 236}, {236, 140, 176}};
    Vec color = blades(64, u, v, 22);
    for (int i = 0; i < 9; i++) {
        float out =
            radius_of(u - 0.14F - 0.09F * (float)i,
                      (v - roll_in(68, i, 0.1F, 0.26F) - 0.15F * (float)(i * 2 % 3)) * 0.9F);
        if (out < 0.042F)
            color = out < 0.015F ? (Vec){232, 170, 40} : petals[i % 4];
    }
    return color;
}

/* Grey ripples, for the vertices to tint. The crests are the least clear. */
static Vec water(float u, float v) {
    float wave = fractal(70, u + 0.1F * noise(71, u, v, 4, 6), v, 4, 10);
    float crest = ramp(wave, 0.56F, 0.72F);
    return with_alpha((Vec){1, 1, 1} * (90 + 70 * wave + 110 * crest), 0.66F + 0.34F * crest);
}

const Paint paint_grass = {"grass", grass, 256, 256, 520, SOLID};
const Paint paint_trail = {"trail", trail, 256, 256, 440, "'wrap':['clamp','repeat']"};
const Paint paint_rock = {"rock", rock, 128, 128, 260, SOLID};
const Paint paint_bark = {"bark", bark, 64, 64, 160, SOLID};
const Paint paint_leaves = {"leaves", leaves, 128, 128, 0, CUT_OUT};
const Paint paint_needles = {"needles", needles, 128, 64, 0, CUT_OUT};
const Paint paint_tuft = {"tuft", tuft, 128, 64, 0, CUT_OUT};
const Paint paint_flowers = {"flowers", flowers, 128, 64, 0, CUT_OUT};
const Paint paint_water = {"water", water, 128, 128, 700, "'alpha_ref':16"};
