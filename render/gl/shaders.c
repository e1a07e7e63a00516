#include "render/gl/shaders.h"

#include "render/gs/formats.h"
#include "render/list/canvas.h"
#include "render/support/embed.h"

EMBED(state_glsl, "render/gl/shaders/state.glsl")
EMBED(geometry_glsl, "render/gl/shaders/geometry.glsl")
EMBED(coverage_glsl, "render/gl/shaders/coverage.glsl")
EMBED(sampler_glsl, "render/gl/shaders/sampler.glsl")
EMBED(pixel_glsl, "render/gl/shaders/pixel.glsl")
EMBED(memory_glsl, "render/gl/shaders/memory.glsl")
EMBED(setup_comp, "render/gl/shaders/setup.comp")
EMBED(tile_comp, "render/gl/shaders/tile.comp")
EMBED(transfer_comp, "render/gl/shaders/transfer.comp")

#define CONSTANT(name)                                                                             \
    { #name, name }

static const struct {
    const char *name;
    int value;
} constants[] = {
    CONSTANT(TILE_SIDE),        CONSTANT(GROUP_PRIMITIVES),    CONSTANT(BATCH_PRIMITIVES),
    CONSTANT(BINDING_DRAWS),    CONSTANT(BINDING_EDGE_SETUPS), CONSTANT(BINDING_ATTRIBUTES),
    CONSTANT(BINDING_MASKS),    CONSTANT(BINDING_COLOR),       CONSTANT(BINDING_DEPTH),
    CONSTANT(BINDING_TAGS),     CONSTANT(UNIT_VERTICES),       CONSTANT(UNIT_INDICES),
    CONSTANT(UNIT_HEAP),        CONSTANT(UNIT_LOD_TABLES),     CONSTANT(IMAGE_MAX_LEVELS),
    CONSTANT(COORDINATE_LIMIT), CONSTANT(LOD_TABLE_SIZE),      CONSTANT(TAG_NOTHING),
    CONSTANT(UNIT_STREAM),      CONSTANT(MEMORY_WORDS),        CONSTANT(MEMORY_SIDE),
    CONSTANT(MERGE_BY_PIXEL),   CONSTANT(BINDING_MEMORY),      CONSTANT(TRANSFER_INVOCATIONS),
    CONSTANT(SURFACE_COLOR),    CONSTANT(SURFACE_DEPTH),
};

static GLuint link_source(const char *source, Error *error) {
    GLuint program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source);
    GLint is_linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    if (is_linked)
        return program;
    char log[1024] = "";
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    error_set(error, ERROR_NO_GL, "the GL driver refused a shader: %s", log);
    return 0;
}

/* The driver's log names a file by its place in `files`, from 1. */
static GLuint compile(const Bytes *files, size_t count, Error *error) {
    Buffer source = {0};
    buffer_printf(&source, "#version 450 core\n");
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        buffer_printf(&source, "#define %s %d\n", constants[i].name, constants[i].value);
    for (size_t i = 0; i < count; i++)
        buffer_printf(&source, "#line 1 %zu\n%s", i + 1, (const char *)files[i].data);
    GLuint program =
        source.failed ? error_no_memory(error) : link_source((const char *)source.data, error);
    buffer_free(&source);
    return program;
}

GLuint gl_compile_setup(Error *error) {
    const Bytes files[] = {state_glsl(), geometry_glsl(), setup_comp()};
    return compile(files, COUNT_OF(files), error);
}

GLuint gl_compile_tile(Error *error) {
    const Bytes files[] = {state_glsl(), geometry_glsl(), coverage_glsl(), sampler_glsl(),
                           pixel_glsl(), memory_glsl(),   tile_comp()};
    return compile(files, COUNT_OF(files), error);
}

GLuint gl_compile_transfer(Error *error) {
    const Bytes files[] = {memory_glsl(), transfer_comp()};
    return compile(files, COUNT_OF(files), error);
}
