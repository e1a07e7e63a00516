#include "tests/bench/peer_state.h"

#include "render/support/integer.h"

#include <stdio.h>
#include <string.h>

__asm__(".pushsection .rodata\n"
        "peer_glsl: .incbin \"tests/bench/peer.glsl\"\n"
        ".byte 0\n"
        ".popsection");
extern const char peer_glsl[];

static bool cuts_out(const AlphaTestState *alpha) {
    bool needs_more =
        alpha->test == TEST_GREATER || (alpha->test == TEST_GEQUAL && alpha->reference);
    return needs_more && alpha->fail == AFAIL_KEEP;
}

static void attach_shader(GLuint program, GLenum type, const char *definitions) {
    const char *texts[] = {"#version 450 core\n",
                           type == GL_VERTEX_SHADER ? "#define VERTEX 1\n" : "#define VERTEX 0\n",
                           definitions, peer_glsl};
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, COUNT_OF(texts), texts, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static GLuint program_for(const DrawState *state, PeerPrograms *programs) {
    const struct {
        const char *name;
        bool is_on;
    } stages[PEER_STAGE_COUNT] = {
        {"GOURAUD", state->gouraud},
        {"TEXTURED", state->texture.enabled},
        {"DECAL", state->texture.function == TFX_DECAL},
        {"TEXTURE_ALPHA", state->texture.use_alpha},
        {"Z_TEXTURED", !state->texture.enabled && state->z_texture.op != ZTEX_DISABLE},
        {"Z_IS_COUNT", state->z_texture.surface > SURFACE_DEPTH}, /* of shadow volumes */
        {"FOGGED", state->fog.mode == FOG_VERTEX},
        {"CUT_OUT", cuts_out(&state->alpha_test)},
    };
    char definitions[256];
    int key = 0, length = 0;
    for (int i = 0; i < PEER_STAGE_COUNT; i++) {
        key = 2 * key + (stages[i].is_on ? 1 : 0);
        length += snprintf(definitions + length, sizeof definitions - (size_t)length,
                           "#define %s %d\n", stages[i].name, stages[i].is_on);
    }
    GLuint *program = &programs->programs[key];
    if (!*program) {
        *program = glCreateProgram();
        attach_shader(*program, GL_VERTEX_SHADER, definitions);
        attach_shader(*program, GL_FRAGMENT_SHADER, definitions);
        glLinkProgram(*program);
    }
    return *program;
}

static GLuint make_sampler(const TextureState *texture) {
    static const GLint wraps[] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE,
                                  GL_REPEAT};
    static const GLint filters[][2] = {
        [MIP_NONE] = {GL_NEAREST, GL_LINEAR},
        [MIP_NEAREST] = {GL_NEAREST_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_NEAREST},
        [MIP_LINEAR] = {GL_NEAREST_MIPMAP_LINEAR, GL_LINEAR_MIPMAP_LINEAR},
    };
    GLint magnified = filters[MIP_NONE][texture->filter];
    GLuint sampler;
    glCreateSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wraps[texture->wrap[0].mode]);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, wraps[texture->wrap[1].mode]);
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, magnified);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER,
                        texture->max_level ? filters[texture->mip][texture->min_filter]
                                           : magnified);
    return sampler;
}

bool peer_state_prepare(PeerState *out, const DrawState *state, const GLuint *textures,
                        PeerPrograms *programs, Error *error) {
    *out = (PeerState){state, program_for(state, programs),
                       state_is_textured(state) ? textures[state_sized_surface(state)] : 0,
                       make_sampler(&state->texture)};
    GLint is_linked = 0;
    char log[1024] = "";
    glGetProgramiv(out->program, GL_LINK_STATUS, &is_linked);
    glGetProgramInfoLog(out->program, sizeof log, NULL, log);
    return is_linked || FAIL(error, ERROR_INTERNAL, "the peer's shader did not link: %s", log);
}

static void set_enabled(GLenum capability, bool is_on) {
    if (is_on)
        glEnable(capability);
    else
        glDisable(capability);
}

/* In (a - b) * c + d, a colour is multiplied by `slope` * c + `constant`. */
static GLenum blend_factor(const BlendState *blend, BlendColor color, bool *is_subtracted) {
    static const GLenum factors[][2] = {
        [BLEND_SRC_ALPHA] = {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA},
        [BLEND_DST_ALPHA] = {GL_DST_ALPHA, GL_ONE_MINUS_DST_ALPHA},
        [BLEND_FIX] = {GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA},
    };
    int slope = (blend->a == color) - (blend->b == color);
    bool constant = blend->d == color;
    *is_subtracted = slope < 0 && !constant;
    if (constant)
        return slope < 0 ? factors[blend->c][1] : GL_ONE;
    return slope ? factors[blend->c][0] : GL_ZERO;
}

static void apply_blend(const BlendState *blend) {
    set_enabled(GL_BLEND, blend->enabled);
    if (!blend->enabled)
        return;
    bool less_source, less_dest;
    GLenum source = blend_factor(blend, BLEND_SRC, &less_source);
    GLenum dest = blend_factor(blend, BLEND_DST, &less_dest);
    glBlendFuncSeparate(source, dest, GL_ONE, GL_ZERO);
    glBlendEquationSeparate(less_source ? GL_FUNC_REVERSE_SUBTRACT
                            : less_dest ? GL_FUNC_SUBTRACT
                                        : GL_FUNC_ADD,
                            GL_FUNC_ADD);
    glBlendColor(0, 0, 0, (float)blend->fix / 128);
}

static DepthState depth_of(const DrawState *state) {
    bool never_writes =
        state->alpha_test.test == TEST_NEVER && state->alpha_test.fail != AFAIL_ZB_ONLY;
    return (DepthState){state->depth.test, state->depth.write && !never_writes};
}

static void apply_depth(DepthState depth) {
    static const GLenum tests[] = {GL_ALWAYS, GL_NEVER,  GL_LESS,    GL_LEQUAL,
                                   GL_EQUAL,  GL_GEQUAL, GL_GREATER, GL_NOTEQUAL};
    set_enabled(GL_DEPTH_TEST, depth.test != TEST_ALWAYS || depth.write);
    glDepthFunc(tests[depth.test]);
    glDepthMask(depth.write != 0);
}

static void apply_color_mask(uint32_t keep_bits) {
    glColorMask(channel_of(keep_bits, 0) != 255, channel_of(keep_bits, 1) != 255,
                channel_of(keep_bits, 2) != 255, channel_of(keep_bits, 3) != 255);
}

static void apply_scissor(Rect box) {
    box = rect_intersect(box, (Rect){0, 0, TARGET_MAX_SIDE, TARGET_MAX_SIDE});
    set_enabled(GL_SCISSOR_TEST,
                box.x1 - box.x0 < TARGET_MAX_SIDE || box.y1 - box.y0 < TARGET_MAX_SIDE);
    glScissor(box.x0, box.y0, max_int(box.x1 - box.x0, 0), max_int(box.y1 - box.y0, 0));
}

static void apply_uniform(const DrawState *state) {
    const AlphaTestState *alpha = &state->alpha_test;
    float least = (float)alpha->reference + (alpha->test == TEST_GREATER ? 0.5F : -0.5F);
    uint32_t fog = state->fog.color;
    if (state->fog.mode == FOG_VERTEX || cuts_out(alpha))
        glUniform4f(0, (float)channel_of(fog, 0) / 255, (float)channel_of(fog, 1) / 255,
                    (float)channel_of(fog, 2) / 255, least / 128);
}

static bool differs(const void *next, const void *last, size_t size) {
    return !last || memcmp(next, last, size) != 0;
}

#define CHANGED(field) differs(&next->field, last ? &last->field : NULL, sizeof next->field)

void peer_state_apply(const PeerState *next, const PeerState *last) {
    const DrawState *state = next->state;
    if (CHANGED(program))
        glUseProgram(next->program);
    if (CHANGED(program) || CHANGED(state->fog.color) || CHANGED(state->alpha_test))
        apply_uniform(state);
    if (CHANGED(state->scissor))
        apply_scissor(state->scissor);
    if (CHANGED(texture))
        glBindTextureUnit(0, next->texture);
    if (CHANGED(state->texture))
        glBindSampler(0, next->sampler);
    if (CHANGED(state->blend))
        apply_blend(&state->blend);
    if (CHANGED(state->depth) || CHANGED(state->alpha_test))
        apply_depth(depth_of(state));
    if (CHANGED(state->output.keep_bits))
        apply_color_mask(state->output.keep_bits);
}
