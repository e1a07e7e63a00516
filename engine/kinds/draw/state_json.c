#include "engine/kinds/draw/state_json.h"

#include <math.h>

const char *const prim_names[] = {"points", "lines", "line_strip", "triangles",
                                  "strip",  "fan",   "sprite",     NULL};
const char *const color_format_names[] = {"rgba32", "rgb24", "rgba16", NULL};
const char *const depth_format_names[] = {"z32",       "z24",      "z16",      "gx16_linear",
                                          "gx16_near", "gx16_mid", "gx16_far", NULL};
const char *const filter_names[] = {"nearest", "linear", NULL};
const char *const wrap_names[] = {"repeat", "clamp", "mirror", NULL};

static const char *const region_names[] = {"region_clamp", "region_repeat", NULL};
static const char *const test_names[] = {"always", "never",   "less",     "lequal", "equal",
                                         "gequal", "greater", "notequal", NULL};
static const char *const fail_names[] = {"keep", "fb_only", "zb_only", "rgb_only", NULL};
static const char *const mip_names[] = {"none", "nearest", "linear", NULL};
static const char *const function_names[] = {"modulate", "decal", "highlight", "highlight2", NULL};
static const char *const z_op_names[] = {"disable", "add", "replace", NULL};
static const char *const fog_names[] = {"off", "vertex", "z", "distance", NULL};
static const char *const input_names[] = {"src", "dst", "zero", NULL};
static const char *const factor_names[] = {"src_alpha", "dst_alpha", "fix", NULL};
static const char *const antialias_names[] = {"off", "all", "opaque", NULL};
static const char *const row_names[] = {"none", "even", "odd", NULL};
static const char *const dest_alpha_names[] = {"off", "clear", "set", NULL};

typedef enum { IS_FLAG, IS_CHOICE, IS_WHOLE, IS_REAL, IS_COLOR } Type;

/* One 32-bit member of DrawState. */
typedef struct {
    const char *key;
    size_t offset;
    Type type;
    double otherwise, low, high;
    const char *const *names;
} Member;

#define AT(member) offsetof(DrawState, member)

static const Member draw_members[] = {
    {"gouraud", AT(gouraud), IS_FLAG, true},
    {"overlay", AT(overlay), IS_FLAG},
    {"skip_rows", AT(skip_rows), IS_CHOICE, .names = row_names},
    {"antialias", AT(antialias), IS_CHOICE, .names = antialias_names},
    {"dest_alpha", AT(dest_alpha), IS_CHOICE, .names = dest_alpha_names},
    {"wrap_color", AT(output.wrap), IS_FLAG},
    {"set_alpha_bit", AT(output.set_alpha_bit), IS_FLAG},
    {"keep_bits", AT(output.keep_bits), IS_WHOLE, 0, 0, UINT32_MAX},
    {0},
};

static const Member texture_members[] = {
    {"filter", AT(texture.filter), IS_CHOICE, .names = filter_names},
    {"function", AT(texture.function), IS_CHOICE, .names = function_names},
    {"alpha", AT(texture.use_alpha), IS_FLAG, true},
    {"saturate", AT(texture.saturates), IS_FLAG},
    {"mip", AT(texture.mip), IS_CHOICE, .names = mip_names},
    {"max_level", AT(texture.max_level), IS_WHOLE, -1, 0, IMAGE_MAX_LEVELS - 1},
    {"lod_k", AT(texture.lod_k), IS_WHOLE, 0, -2048, 2047},
    {"lod_l", AT(texture.lod_l), IS_WHOLE, 0, 0, 3},
    {"lod_fixed", AT(texture.lod_fixed), IS_FLAG},
    {0},
};

static const Member z_texture_members[] = {
    {"op", AT(z_texture.op), IS_CHOICE, ZTEX_ADD, .names = z_op_names},
    {"bias", AT(z_texture.bias), IS_WHOLE, 0, 0, 0xffffff},
    {0},
};

static const Member fog_members[] = {
    {"color", AT(fog.color), IS_COLOR},
    {"mode", AT(fog.mode), IS_CHOICE, FOG_VERTEX, .names = fog_names},
    {"scale", AT(fog.scale), IS_REAL, 0, -0x1p60, 0x1p60},
    {"offset", AT(fog.offset), IS_REAL, 0, -0x1p60, 0x1p60},
    {"z_offset", AT(fog.z_offset), IS_REAL, 0, -0x1p60, 0x1p60},
    {"min", AT(fog.low), IS_REAL, 0, 0, 255},
    {"max", AT(fog.high), IS_REAL, 255, 0, 255},
    {0},
};

static const Member alpha_test_members[] = {
    {"test", AT(alpha_test.test), IS_CHOICE, TEST_GEQUAL, .names = test_names},
    {"ref", AT(alpha_test.reference), IS_WHOLE, 64, 0, 255},
    {"fail", AT(alpha_test.fail), IS_CHOICE, AFAIL_FB_ONLY, .names = fail_names},
    {0},
};

static const Member depth_members[] = {
    {"test", AT(depth.test), IS_CHOICE, TEST_GEQUAL, .names = test_names},
    {"write", AT(depth.write), IS_FLAG, true},
    {0},
};

static const Member blend_members[] = {
    {"a", AT(blend.a), IS_CHOICE, BLEND_SRC, .names = input_names},
    {"b", AT(blend.b), IS_CHOICE, BLEND_DST, .names = input_names},
    {"c", AT(blend.c), IS_CHOICE, BLEND_SRC_ALPHA, .names = factor_names},
    {"d", AT(blend.d), IS_CHOICE, BLEND_DST, .names = input_names},
    {"fix", AT(blend.fix), IS_WHOLE, 128, 0, 255},
    {"per_pixel", AT(blend.per_pixel), IS_FLAG},
    {0},
};

static uint32_t read_word(const Member *m, const Field *object) {
    if (m->type == IS_FLAG)
        return get_flag(object, m->key, m->otherwise != 0);
    if (m->type == IS_CHOICE)
        return (uint32_t)get_choice(object, m->key, m->names, (int)m->otherwise);
    if (m->type == IS_COLOR)
        return get_color(object, m->key, 0) & 0xffffff;
    if (m->type == IS_WHOLE)
        return (uint32_t)get_whole(object, m->key, (int64_t)m->low, (int64_t)m->high,
                                   (int64_t)m->otherwise);
    float real = (float)get_number(object, m->key, m->low, m->high, m->otherwise);
    uint32_t word = 0;
    if (fabsf(real) >= 0x1p-60F)
        memcpy(&word, &real, sizeof word);
    return word;
}

static void read_members(DrawState *state, const Field *object, const Member *members) {
    for (const Member *m = members; m->key; m++)
        memcpy((char *)state + m->offset, &(uint32_t){read_word(m, object)}, sizeof(uint32_t));
}

/* False if the stage is left out. */
static bool read_stage(DrawState *state, const Field *draw, const char *key, const Member *members,
                       const char *required, const char *keys) {
    Field stage = field_at(draw, key);
    if (!field_is_object(&stage, required, keys))
        return false;
    read_members(state, &stage, members);
    return true;
}

static Wrap read_axis(const Field *field) {
    if (!json_is_object(field->json))
        return (Wrap){.mode = get_choice(field, NULL, wrap_names, WRAP_REPEAT)};
    field_is_object(field, "mode min max", "");
    Wrap wrap = {WRAP_REGION_CLAMP + get_choice(field, "mode", region_names, 0),
                 get_int(field, "min", 0, IMAGE_MAX_SIDE - 1, 0), 0};
    wrap.high = get_int(field, "max", wrap.mode == WRAP_REGION_CLAMP ? wrap.low : 0,
                        IMAGE_MAX_SIDE - 1, wrap.low);
    return wrap;
}

static void read_wraps(Wrap wrap[2], const Field *draw, const char *key) {
    Field stage = field_at(draw, key), field = field_at(&stage, "wrap");
    bool by_axis = json_is_array(field.json) && field_length(&field, 2, 2);
    for (size_t i = 0; i < 2; i++) {
        Field axis = by_axis ? field_item(&field, i) : field;
        wrap[i] = read_axis(&axis);
    }
}

static void read_textures(DrawState *state, const Field *draw) {
    if (read_stage(state, draw, "texture", texture_members, "source",
                   "rect size saturate filter min_filter wrap function alpha mip max_level lod_k "
                   "lod_l lod_fixed " MEMORY_TEXTURE_KEYS)) {
        Field texture = field_at(draw, "texture");
        state->texture.enabled = true;
        state->texture.min_filter =
            get_choice(&texture, "min_filter", filter_names, (int)state->texture.filter);
        read_wraps(state->texture.wrap, draw, "texture");
    }
    if (read_stage(state, draw, "z_texture", z_texture_members, "source", "op bias wrap bits"))
        read_wraps(state->z_texture.wrap, draw, "z_texture");
}

void state_read(DrawState *state, const Field *draw) {
    read_members(state, draw, draw_members);
    int box[4];
    if (get_ints(draw, "scissor", 4, -65536, 65536, box))
        state->scissor = (Rect){box[0], box[1], box[2] + 1, box[3] + 1};
    read_textures(state, draw);
    if (json_is_array(field_at(draw, "fog").json))
        state->fog = (FogState){FOG_VERTEX, get_color(draw, "fog", 0) & 0xffffff};
    else
        read_stage(state, draw, "fog", fog_members, "color", "mode scale offset z_offset min max");
    read_stage(state, draw, "alpha_test", alpha_test_members, "", "test ref fail");
    read_stage(state, draw, "depth", depth_members, "", "test write");
    state->blend.enabled =
        read_stage(state, draw, "blend", blend_members, "", "a b c d fix per_pixel");
    state->output.dither = get_ints(draw, "dither", 16, -4, 3, state->output.dither_matrix);
}

static json_t *member_json(const Member *m, const DrawState *state) {
    union {
        uint32_t word;
        int32_t whole;
        float real;
    } value;
    memcpy(&value, (const char *)state + m->offset, sizeof value);
    if (m->type == IS_FLAG)
        return json_boolean(value.word);
    if (m->type == IS_CHOICE)
        return json_string(m->names[value.word]);
    if (m->type == IS_COLOR)
        return json_color(value.word, 3);
    if (m->type == IS_REAL)
        return json_plain_number(value.real);
    return json_integer(m->low < 0 ? (json_int_t)value.whole : (json_int_t)value.word);
}

static json_t *write_stage(const DrawState *state, json_t *draw, const char *key,
                           const Member *members) {
    json_t *stage = json_object();
    for (const Member *m = members; m->key; m++)
        json_object_set_new(stage, m->key, member_json(m, state));
    return json_object_set_new(draw, key, stage) == 0 ? stage : NULL;
}

static json_t *axis_json(Wrap wrap) {
    if (wrap.mode < WRAP_REGION_CLAMP)
        return json_string(wrap_names[wrap.mode]);
    return json_pack("{sssisi}", "mode", region_names[wrap.mode - WRAP_REGION_CLAMP], "min",
                     wrap.low, "max", wrap.high);
}

static void write_wraps(json_t *stage, const Wrap wrap[2]) {
    json_object_set_new(stage, "wrap",
                        memcmp(&wrap[0], &wrap[1], sizeof *wrap) == 0
                            ? axis_json(wrap[0])
                            : json_pack("[oo]", axis_json(wrap[0]), axis_json(wrap[1])));
}

static void write_textures(const DrawState *state, json_t *draw) {
    if (state->texture.enabled) {
        json_t *stage = write_stage(state, draw, "texture", texture_members);
        json_object_set_new(stage, "min_filter",
                            json_string(filter_names[state->texture.min_filter]));
        write_wraps(stage, state->texture.wrap);
    }
    if (state->z_texture.op != ZTEX_DISABLE) {
        json_t *stage = write_stage(state, draw, "z_texture", z_texture_members);
        json_object_set_new(stage, "bits", json_integer(__builtin_popcount(state->z_texture.mask)));
        write_wraps(stage, state->z_texture.wrap);
    }
}

void state_write(const DrawState *state, json_t *draw) {
    const DrawState plain = draw_plain(PRIM_POINTS).state;
    for (const Member *m = draw_members; m->key; m++)
        if (m == draw_members || memcmp((const char *)state + m->offset,
                                        (const char *)&plain + m->offset, sizeof(uint32_t)) != 0)
            json_object_set_new(draw, m->key, member_json(m, state));
    Rect box = state->scissor;
    if (memcmp(&box, &plain.scissor, sizeof box) != 0)
        json_object_set_new(draw, "scissor",
                            json_pack("[iiii]", box.x0, box.y0, box.x1 - 1, box.y1 - 1));
    write_textures(state, draw);
    if (state->fog.mode == FOG_VERTEX)
        json_object_set_new(draw, "fog", json_color(state->fog.color, 3));
    else if (state->fog.mode != FOG_OFF)
        write_stage(state, draw, "fog", fog_members);
    if (state->alpha_test.test != TEST_ALWAYS)
        write_stage(state, draw, "alpha_test", alpha_test_members);
    if (state->depth.test != TEST_ALWAYS || state->depth.write)
        write_stage(state, draw, "depth", depth_members);
    if (state->blend.enabled)
        write_stage(state, draw, "blend", blend_members);
    if (state->output.dither) {
        json_t *matrix = json_array();
        for (size_t i = 0; i < COUNT_OF(state->output.dither_matrix); i++)
            json_array_append_new(matrix, json_integer(state->output.dither_matrix[i]));
        json_object_set_new(draw, "dither", matrix);
    }
}
