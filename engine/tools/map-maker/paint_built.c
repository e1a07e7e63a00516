/* Walls, floors, roofs and fabrics. */
#include "engine/tools/map-maker/paint.h"

/* A worn stone with a bevel, lit from above, in dark joints of that width. */
static Vec stone(Cell cell, float u, float v, Vec color, float joint) {
    float wear = fractal(100, u, v, 8, 8), edge = cell.edge + (wear - 0.5F) * joint * 2.4F;
    float bevel = ramp(edge, joint * 3.5F, joint) * (-cell.y - cell.x * 0.4F);
    color = mix(color, color * (Vec){0.86F, 0.9F, 0.96F}, roll(cell.id, 1));
    color *= roll_in(cell.id, 0, 0.68F, 0.92F) + 0.4F * wear + 0.5F * bevel +
             1.1F * (wear - fractal(100, u, v + 0.008F, 8, 8));
    return mix((Vec){66, 58, 50}, color, ramp(edge, joint * 0.3F, joint * 1.3F));
}

static Vec masonry(float u, float v) {
    Vec color = stone(brick_cell(101, u, v, 4, 8), u, v, (Vec){182, 170, 150}, 0.055F);
    return mix(color, color * (Vec){0.66F, 0.72F, 0.6F},
               ramp(fractal(102, u, v, 6, 2), 0.5F, 0.75F));
}

static Vec cobbles(float u, float v) {
    return stone(scattered_cell(103, u, v, 9), u, v, (Vec){180, 166, 146}, 0.05F);
}

static Vec flagstones(float u, float v) {
    Vec color = stone(brick_cell(104, u, v, 3, 4), u, v, (Vec){164, 160, 152}, 0.028F);
    float crack = scattered_cell(105, u + 0.06F * fractal(106, u, v, 8, 8), v, 3).edge;
    return color * (1 - 0.4F * ramp(crack, 0.016F, 0) * ramp(noise(107, u, v, 4, 4), 0.4F, 0.7F));
}

static Vec tiles(float u, float v) {
    Cell tile = brick_cell(108, u, v, 8, 6);
    float lip = tile.y + tile.x * tile.x * 0.9F;
    Vec color = mix((Vec){170, 78, 48}, (Vec){208, 128, 76}, roll(tile.id, 0));
    color *= (0.55F + 0.5F * ramp(tile.y, -0.5F, 0.2F)) * (1 - tile.x * tile.x * 1.2F);
    return color * (0.75F + 0.5F * fractal(109, u, v, 4, 4)) * (1 - 0.5F * ramp(lip, 0.42F, 0.52F));
}

static Vec planks(float u, float v) {
    int board = (int)floorf(u * 6);
    Vec color = mix((Vec){88, 60, 38}, (Vec){166, 124, 80}, fractal(110 + board, u, v, 24, 2));
    return color * roll_in(111, board, 0.8F, 1.1F) *
           (1 - 0.55F * ramp(fabsf(fraction(u * 6) - 0.5F), 0.4F, 0.5F));
}

static Vec limewash(float u, float v) {
    return mix((Vec){190, 172, 142}, (Vec){248, 238, 216}, fractal(112, u, v, 5, 3));
}

/* Fallen away here and there. */
static Vec plaster(float u, float v) {
    Vec brick = stone(brick_cell(113, u, v, 7, 18), u, v, (Vec){186, 136, 104}, 0.08F);
    return mix(limewash(u, v), brick, ramp(fractal(114, u, v, 3, 3), 0.66F, 0.69F));
}

/* Distance outside an opening centred on x = 0, whose head is round if `arched`. */
static float outside(float x, float v, float half, float top, float bottom, bool arched) {
    if (arched && v < top + half)
        return radius_of(x, v - top - half) - half;
    return fmaxf(fabsf(x) - half, fmaxf(top - v, v - bottom));
}

static Vec with_window(Vec wall, float u, float v, float half, bool arched) {
    float x = u - 0.5F, out = outside(x, v, half, 0.2F, 0.7F, arched);
    float lead = fminf(fabsf(fraction((x + v) * 11) - 0.5F), fabsf(fraction((x - v) * 11) - 0.5F));
    if (outside(x, v, half + 0.06F, 0.7F, 0.745F, false) < 0)
        return (Vec){214, 200, 176} * (1.1F - (v - 0.7F) * 9);
    if (out > 0.028F)
        return wall * (1 - 0.45F * ramp(outside(x, v, half + 0.03F, 0.3F, 0.74F, false), 0.07F, 0));
    if (out > 0 || fabsf(x) < 0.01F || fabsf(v - 0.42F) < 0.01F)
        return (Vec){104, 72, 46};
    Vec glass = mix((Vec){22, 28, 42}, (Vec){104, 132, 150}, ramp(v - x, 0.25F, 0.85F));
    return glass * (lead < 0.1F ? 0.6F : 1) * (0.5F + 0.5F * ramp(out, 0, -0.04F));
}

/* The next three are each one bay of one storey. */
static Vec shutters(float u, float v) {
    Vec wall = limewash(u, v) * (0.7F + 0.3F * ramp(v, 0, 0.16F));
    float out = outside(fabsf(u - 0.5F) - 0.24F, v, 0.07F, 0.25F, 0.69F, false);
    if (v > 0.94F)
        return (Vec){200, 186, 160} * (1.15F - (v - 0.94F) * 7);
    if (out < 0)
        return (Vec){70, 116, 104} * (out > -0.016F ? 0.8F : 0.6F + 0.6F * fraction(v * 24));
    return with_window(wall * (0.7F + 0.3F * ramp(out, 0, 0.03F)), u, v, 0.135F, true);
}

static Vec timbers(float u, float v) {
    float x = fabsf(u - 0.5F), beam = fminf(0.5F - x, fminf(v, 1 - v) - 0.02F);
    beam = fminf(beam, fabsf(v - 0.74F) + 0.01F);
    beam = fminf(beam, v < 0.74F ? fabsf(x - 0.5F + v * 0.36F) + 0.012F : fabsf(x - 0.17F) + 0.01F);
    Vec wood = mix((Vec){58, 38, 26}, (Vec){112, 78, 50}, fractal(115, u, v, 12, 12));
    Vec wall = limewash(u, v) * (0.72F + 0.28F * ramp(beam, 0.03F, 0.08F));
    return with_window(beam < 0.038F ? wood : wall, u, v, 0.16F, false);
}

/* Two bays: a door, and a window. */
static Vec doorway(float u, float v) {
    float bay = fraction(u * 2), out = outside(bay - 0.5F, v, 0.23F, 0.2F, 2, true);
    Vec wall = masonry(bay, v);
    if (u > 0.5F)
        return with_window(wall, bay, v, 0.22F, true);
    if (out > 0)
        return out < 0.07F
                   ? stone(brick_cell(116, bay, v, 7, 9), bay, v, (Vec){226, 210, 182}, 0.05F)
                   : wall * (0.7F + 0.3F * ramp(out, 0.07F, 0.1F));
    bool is_iron =
        fabsf(fabsf(v - 0.66F) - 0.2F) < 0.014F || radius_of(bay - 0.64F, v - 0.66F) < 0.02F;
    return (is_iron ? (Vec){40, 38, 40} : planks(fraction(bay * 2), v)) *
           (0.4F + 0.6F * ramp(out, 0, -0.07F));
}

static Vec awning(float u, float v) {
    float stripe = fraction(u * 8) - 0.5F;
    Vec color = fraction(u * 4) < 0.5F ? (Vec){190, 58, 44} : (Vec){240, 226, 196};
    return cut_out(color * (0.8F + 0.3F * fractal(117, u, v, 8, 2)),
                   v < 0.99F - stripe * stripe * 0.4F);
}

static Vec banner(float u, float v) {
    float x = fabsf(u - 0.5F), hem = fminf(0.5F - x, (1 - v - x * 0.4F) * 2);
    float ring = radius_of(x, (v - 0.38F) * 2), star = sqrtf(x) + sqrtf(fabsf(v - 0.38F) * 1.3F);
    bool is_gold = fabsf(hem - 0.08F) < 0.025F || fabsf(ring - 0.27F) < 0.022F || star < 0.58F;
    return cut_out((is_gold ? (Vec){236, 190, 88} : (Vec){156, 34, 40}) *
                       (0.7F + 0.45F * noise(118, u, v, 6, 1)),
                   hem > 0);
}

/* A windmill's lattice, with canvas over most of it. */
static Vec sail(float u, float v) {
    bool is_lath = u < 0.12F || fraction(u * 3) > 0.88F || fraction(v * 8) < 0.16F;
    return cut_out(is_lath ? (Vec){112, 80, 52} : (Vec){244, 234, 210}, is_lath || u > 0.33F);
}

static Vec embers(float u, float v) {
    float heat = fractal(119, u, v, 4, 4);
    float crust = ramp(scattered_cell(120, u + heat * 0.15F, v, 6).edge, 0, heat * 0.42F);
    Vec molten = mix((Vec){255, 224, 96}, (Vec){236, 72, 12}, ramp(crust, 0, 0.5F));
    return mix(molten, (Vec){70, 18, 12}, ramp(crust, 0.5F, 1));
}

const Paint paint_masonry = {"masonry", masonry, 256, 256, 340, SOLID};
const Paint paint_cobbles = {"cobbles", cobbles, 128, 128, 240, SOLID};
const Paint paint_flagstones = {"flagstones", flagstones, 256, 256, 360, SOLID};
const Paint paint_tiles = {"tiles", tiles, 128, 128, 260, TWO_SIDED};
const Paint paint_planks = {"planks", planks, 64, 64, 120, TWO_SIDED};
const Paint paint_plaster = {"plaster", plaster, 128, 128, 420, SOLID};
const Paint paint_shutters = {"shutters", shutters, 128, 128, 280, SOLID};
const Paint paint_timbers = {"timbers", timbers, 128, 128, 280, SOLID};
const Paint paint_doorway = {"doorway", doorway, 256, 128, 560, SOLID};
const Paint paint_awning = {"awning", awning, 64, 64, 0, CUT_OUT};
const Paint paint_banner = {"banner", banner, 64, 128, 0, CUT_OUT};
const Paint paint_sail = {"sail", sail, 64, 128, 0, CUT_OUT};
const Paint paint_embers = {"embers", embers, 128, 128, 380, SOLID};
