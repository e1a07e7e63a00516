#include "engine/kinds/dump/census.h"

#include "engine/gs/inspect/registers.h"
#include "engine/gs/memory/layout_json.h"
#include "engine/kinds/draw/state_json.h"

#define FEATURES(X, s)                                                                             \
    X("gouraud", (s)->gouraud)                                                                     \
    X("perspective", (s)->stq)                                                                     \
    X("bilinear", (s)->texture.filter == FILTER_LINEAR)                                            \
    X("mipmaps", (s)->texture.mip != MIP_NONE && (s)->texture.max_level > 0)                       \
    X("region_clamp", has_wrap(s, WRAP_REGION_CLAMP))                                              \
    X("region_repeat", has_wrap(s, WRAP_REGION_REPEAT))                                            \
    X("highlight", (s)->texture.function >= TFX_HIGHLIGHT)                                         \
    X("fog", (s)->fog.mode != FOG_OFF)                                                             \
    X("antialiasing", (s)->antialias != ANTIALIAS_OFF)                                             \
    X("alpha_test", (s)->alpha_test.test != TEST_ALWAYS)                                           \
    X("alpha_fail_writes", (s)->alpha_test.test != TEST_ALWAYS && (s)->alpha_test.fail)            \
    X("dest_alpha_test", (s)->dest_alpha != DEST_ALPHA_OFF)                                        \
    X("depth_test", (s)->depth.test != TEST_ALWAYS)                                                \
    X("blend", (s)->blend.enabled)                                                                 \
    X("pabe", (s)->blend.per_pixel)                                                                \
    X("color_wrap", (s)->output.wrap)                                                              \
    X("dither", (s)->output.dither)                                                                \
    X("fba", (s)->output.set_alpha_bit)                                                            \
    X("frame_mask", (s)->output.keep_bits != 0)                                                    \
    X("scan_mask", (s)->skip_rows != SKIP_NO_ROWS)

#define NAME(name, is_used) name,
#define IS_USED(name, is_used) is_used,

static const char *const feature_names[] = {FEATURES(NAME, _)};
_Static_assert(COUNT_OF(feature_names) <= CENSUS_FEATURES, "");

static bool has_wrap(const DrawState *state, WrapMode mode) {
    return state->texture.wrap[0].mode == mode || state->texture.wrap[1].mode == mode;
}

void census_note(Census *census, const MemoryOp *op) {
    if (op->kind == OP_UPLOAD)
        census->uploads[op->transfer.layout.psm]++;
    if (op->kind != OP_DRAW)
        return;
    const DrawState *state = &op->draw.draw.state;
    const BlendState *blend = &state->blend;
    const bool is_used[] = {FEATURES(IS_USED, state)};
    for (size_t i = 0; i < COUNT_OF(is_used); i++)
        census->features[i] += is_used[i];
    census->prims[op->draw.draw.prim]++;
    census->frames[op->draw.frame.psm]++;
    census->depths[op->draw.z.psm] += state_uses_z(state);
    census->textures[op->draw.texels.levels[0].psm] += state->texture.enabled;
    census->blends[blend->a][blend->b][blend->c][blend->d] += blend->enabled;
}

static void add_count(json_t *object, const char *name, uint64_t count) {
    if (count)
        json_object_set_new(object, name, json_integer((json_int_t)count));
}

static json_t *counts_json(const uint64_t *counts, const char *const *names, uint32_t size) {
    json_t *json = json_object();
    for (uint32_t i = 0; i < size; i++)
        add_count(json, names ? names[i] : psm_name(i), counts[i]);
    return json;
}

json_t *census_json(const Census *c) {
    json_t *blends = json_object();
    for (int i = 0; i < 3 * 3 * 3 * 3; i++) {
        const BlendState blend = {true, i / 27, i / 9 % 3, i / 3 % 3, i % 3, .fix = -1};
        add_count(blends, blend_formula(&blend).text,
                  c->blends[blend.a][blend.b][blend.c][blend.d]);
    }
    return json_pack("{sososososososo}", "primitives",
                     counts_json(c->prims, prim_names, COUNT_OF(c->prims)), "frames",
                     counts_json(c->frames, NULL, CENSUS_FORMATS), "z_buffers",
                     counts_json(c->depths, NULL, CENSUS_FORMATS), "textures",
                     counts_json(c->textures, NULL, CENSUS_FORMATS), "uploads",
                     counts_json(c->uploads, NULL, CENSUS_FORMATS), "blends", blends, "features",
                     counts_json(c->features, feature_names, COUNT_OF(feature_names)));
}

json_t *totals_json(const GsTotals *t) {
    return json_pack("{sIsIsIsIsIsIsI}", "draws", (json_int_t)t->events[OP_DRAW], "vertices",
                     (json_int_t)t->vertices, "uploads", (json_int_t)t->events[OP_UPLOAD],
                     "upload_bytes", (json_int_t)t->upload_bytes, "copies",
                     (json_int_t)t->events[OP_COPY], "palettes", (json_int_t)t->events[OP_PALETTE],
                     "readbacks", (json_int_t)t->events[OP_READBACK]);
}
