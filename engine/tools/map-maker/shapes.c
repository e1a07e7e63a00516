#include "engine/tools/map-maker/shapes.h"

#include "render/support/integer.h"

enum { ARCH_SIDES = 10 };

static int pieces_in(const Prop *prop, float length) {
    return max_int((int)(length / prop->grain + 0.5F), 1);
}

/* `uv` is u and v at the corner, and then their growth across and up. */
static void add_face(Prop *prop, Vec corner, Vec across, Vec up, Vec uv) {
    int columns = pieces_in(prop, length_of(across)), rows = pieces_in(prop, length_of(up));
    for (int row = 0; row <= rows; row++) {
        for (int column = 0; column <= columns; column++) {
            float x = ratio(column, columns), y = ratio(row, rows);
            prop_vertex(prop, corner + across * x + up * y, uv[0] + uv[2] * x, uv[1] + uv[3] * y);
        }
    }
    prop_stitch(prop, columns, rows);
}

static float span_of(const Prop *prop) {
    return prop->mesh->paint->span > 0 ? prop->mesh->paint->span : 100;
}

void shape_panel(Prop *prop, Vec corner, Vec across, Vec up) {
    Vec uv = {dot(corner, normalized(across)), -dot(corner, normalized(up)), length_of(across),
              -length_of(up)};
    add_face(prop, corner, across, up, uv / span_of(prop));
}

void shape_facade(Prop *prop, Vec corner, Vec across, Vec up, float repeats_across,
                  float repeats_up) {
    add_face(prop, corner, across, up, (Vec){0, repeats_up, repeats_across, -repeats_up});
}

void shape_card(Prop *prop, Vec corner, Vec across, Vec up) {
    shape_facade(prop, corner, across, up, 1, 1);
}

void shape_gable(Prop *prop, Vec corner, Vec across, float height) {
    float width = length_of(across) / span_of(prop);
    for (int i = 0; i < 3; i++)
        prop_vertex(prop, corner + across * ratio(i, 2), width * ratio(i, 2), 0);
    for (int i = 0; i < 3; i++)
        prop_vertex(prop, corner + across / 2 + (Vec){0, height}, width / 2,
                    -height / span_of(prop));
    prop_stitch(prop, 2, 1);
}

void shape_box(Prop *prop, Vec low, Vec high) {
    Vec size = high - low, x = {size[0]}, y = {0, size[1]}, z = {0, 0, size[2]};
    shape_panel(prop, low + z, x, y);
    shape_panel(prop, low + x + z, -z, y);
    shape_panel(prop, low + x, -x, y);
    shape_panel(prop, low, z, y);
    shape_panel(prop, low + y + z, x, -z);
    if (low[1] > 0)
        shape_panel(prop, low, x, z);
}

void shape_block(Prop *prop, Vec low, Vec high) {
    shape_box(prop, low, high);
    prop_block(prop, low, high);
}

PropVertex *shape_lathe(Prop *prop, int sides, const Ring *rings, int count) {
    float span = prop->mesh->paint->span, widest = 0, along = 0;
    for (int i = 0; i < count; i++)
        widest = fmaxf(widest, rings[i].radius);
    float turns = span > 0 ? ceilf(widest * 24 / span) / 4 : 1;
    for (int i = 0; i < count; i++) {
        Ring ring = rings[i], before = rings[max_int(i - 1, 0)], top = rings[count - 1];
        along += radius_of(ring.radius - before.radius, ring.y - before.y);
        float v = span > 0 ? -along / span : divide(top.y - ring.y, top.y - rings[0].y);
        for (int side = 0; side <= sides; side++)
            prop_vertex(prop, around(360 * ratio(side % sides, sides) + 180, ring.radius, ring.y),
                        turns * ratio(side, sides), v);
    }
    return prop_stitch(prop, sides, count - 1);
}

void shape_rod(Prop *prop, int sides, Vec from, Vec to, float from_radius, float to_radius) {
    Matrix pen = prop->pen;
    Vec y = normalized(to - from),
        x = normalized(cross(y, fabsf(y[2]) < 0.9F ? (Vec){0, 0, 1} : (Vec){1}));
    Matrix along = {{x, y, cross(x, y), {from[0], from[1], from[2], 1}}};
    prop->pen = multiply(&pen, &along);
    LATHE(prop, sides, {from_radius, 0}, {to_radius, length_of(to - from)});
    prop->pen = pen;
}

void shape_boulder(Prop *prop, int seed, float radius) {
    enum { SIDES = 7, ROWS = 3 };
    for (int row = 0; row <= ROWS; row++) {
        for (int side = 0; side <= SIDES; side++) {
            float up = 105 * ratio(row, ROWS) - 15;
            float size =
                radius * roll_in(seed, row < ROWS ? row * SIDES + side % SIDES : -1, 0.75F, 1.15F);
            Vec at = around(360 * ratio(side % SIDES, SIDES), size * cosine_of(up),
                            size * sine_of(up) * 0.8F);
            prop_vertex(prop, at, at[0] / span_of(prop), (at[2] - at[1]) / span_of(prop));
        }
    }
    prop_stitch(prop, SIDES, ROWS);
}

/* From the left foot to the right one. */
static Vec arch_point(Arch arch, int n, float beyond) {
    float degrees = 180 * ratio(n, ARCH_SIDES);
    return (Vec){-(arch.half_width + beyond) * cosine_of(degrees),
                 arch.spring + (arch.rise + beyond) * sine_of(degrees)};
}

static float arch_repeats(const Prop *prop, Arch arch, int n) {
    return (arch.half_width + arch.rise) * PI_FLOAT / 2 * ratio(n, ARCH_SIDES) / span_of(prop);
}

void shape_vault(Prop *prop, Arch arch) {
    int columns = pieces_in(prop, arch.depth);
    for (int n = 0; n <= ARCH_SIDES; n++) {
        for (int column = 0; column <= columns; column++) {
            float back = arch.depth * ratio(column, columns);
            prop_vertex(prop, arch_point(arch, n, 0) - (Vec){0, 0, back}, back / span_of(prop),
                        -arch_repeats(prop, arch, n));
        }
    }
    prop_stitch(prop, columns, ARCH_SIDES);
}

void shape_arch(Prop *prop, Arch arch, float top) {
    int rows = pieces_in(prop, top - arch.spring - arch.rise / 2);
    shape_vault(prop, arch);
    for (int back = 0; back < 2; back++) {
        for (int i = 0; i < (rows + 1) * (ARCH_SIDES + 1); i++) {
            int n = i % (ARCH_SIDES + 1);
            Vec at = arch_point(arch, back ? ARCH_SIDES - n : n, 0);
            at[1] += (top - at[1]) * ratio(i / (ARCH_SIDES + 1), rows);
            at[2] = back ? -arch.depth : 0;
            prop_vertex(prop, at, (back ? -at[0] : at[0]) / span_of(prop), -at[1] / span_of(prop));
        }
        prop_stitch(prop, ARCH_SIDES, rows);
    }
}

void shape_rib(Prop *prop, Arch arch, float width) {
    shape_vault(prop, arch);
    for (int back = 0; back < 2; back++) {
        for (int i = 0; i < 2 * (ARCH_SIDES + 1); i++) {
            int n = i % (ARCH_SIDES + 1);
            float beyond = i > ARCH_SIDES ? width : 0;
            Vec at = arch_point(arch, back ? ARCH_SIDES - n : n, beyond);
            at[2] = back ? -arch.depth : 0;
            prop_vertex(prop, at, beyond / span_of(prop), arch_repeats(prop, arch, n));
        }
        prop_stitch(prop, ARCH_SIDES, 1);
    }
}
