#include "engine/tools/importer/look.h"

Look default_look(void) {
    const Coat coat = {.material = {.picture = NO_ROW,
                                    .opacity_picture = NO_ROW,
                                    .filter = FILTER_LINEAR,
                                    .min_filter = FILTER_LINEAR,
                                    .mip = MIP_LINEAR,
                                    .cutoff = 64,
                                    .sides = SIDES_EACH,
                                    .lit = true},
                       .uv_matrix = {{1, 0, 0}, {0, 1, 0}}};
    Look look = {coat, coat};
    look.base.color = (Vec){1, 1, 1, 1};
    return look;
}

void coat_set_upward_uvs(Coat *coat, const float scale[2], const float offset[2]) {
    const float matrix[2][3] = {{scale[0], 0, offset[0]}, {0, -scale[1], 1 - offset[1]}};
    memcpy(coat->uv_matrix, matrix, sizeof matrix);
}

static bool have_same_uvs(const Coat *a, const Coat *b) {
    bool same = a->uv_set == b->uv_set;
    for (int i = 0; i < 6; i++)
        same &= a->uv_matrix[i / 3][i % 3] == b->uv_matrix[i / 3][i % 3];
    return same;
}

static void complete_glow(Coat *glow, const Coat *base) {
    if (glow->material.picture == NO_ROW) {
        const Vec color = glow->color;
        *glow = *base;
        glow->color = color;
        glow->material.picture = NO_ROW;
    }
    Material *material = &glow->material;
    glow->color[3] = base->color[3];
    glow->is_linear = base->is_linear;
    material->is_glow = true;
    material->lit = false;
    material->sides = base->material.sides;
    material->alpha_mode = base->material.alpha_mode;
    material->cutoff = base->material.cutoff;
    const bool has_map = base->material.opacity_picture != NO_ROW;
    material->opacity_picture = has_map ? base->material.opacity_picture : base->material.picture;
    material->opacity_may_be_grey = has_map;
    if (material->alpha_mode == ALPHA_OPAQUE || !have_same_uvs(glow, base))
        material->opacity_picture = NO_ROW;
    if (material->alpha_mode != ALPHA_OPAQUE && !have_same_uvs(glow, base))
        leave_out("a texture's alpha, in emission that has other UVs");
}

static void add_coat(Builder *b, Coat *coat) {
    coat->row = (uint32_t)b->model.materials.count;
    need_memory(ARRAY_PUSH(b->model.materials, coat->material));
}

void add_look(Builder *b, Look *look) {
    add_coat(b, &look->base);
    if (look_glows(look)) {
        complete_glow(&look->glow, &look->base);
        add_coat(b, &look->glow);
    }
}

/* x^(5/12) is x^(1/4) times the cube root of x^(1/2); Newton's method finds that without pow. */
static double srgb_of(double linear) {
    if (linear <= 0.0031308)
        return 12.92 * linear;
    double root = sqrt(linear), fourth = sqrt(root), sixth = sqrt(fourth);
    for (int i = 0; i < 5; i++)
        sixth = (2 * sixth + root / (sixth * sixth)) / 3;
    return 1.055 * fourth * sixth - 0.055;
}

uint32_t baked_color(const Coat *coat, Vec of_vertex) {
    const Vec tint = coat->material.is_glow ? (Vec){1, 1, 1, of_vertex[3]} : of_vertex;
    int out[4];
    for (int c = 0; c < 4; c++) {
        double value = clamp_float(coat->color[c] * tint[c], 0, 1);
        out[c] =
            (int)(0.5 + (c == 3 ? 128 * value : 255 * (coat->is_linear ? srgb_of(value) : value)));
    }
    return rgba(out[0], out[1], out[2], coat->material.alpha_mode == ALPHA_OPAQUE ? 128 : out[3]);
}
