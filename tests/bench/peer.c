#include "tests/bench/peer.h"

#include "render/gl/buffers.h"
#include "render/support/integer.h"
#include "tests/bench/peer_mesh.h"
#include "tests/bench/peer_state.h"

#include <stdio.h>
#include <stdlib.h>

struct Peer {
    const DrawList *list;
    Arena arena;
    PeerMesh mesh;
    PeerPrograms programs;
    PeerState *states;    /* by batch */
    GLuint *textures;     /* by surface */
    GLuint *framebuffers; /* by pass */
    GLuint vertex_array, buffers[2];
    bool is_streamed;
    /* A GPU reads back fastest into a mapped buffer, and llvmpipe into plain memory. */
    GlBuffer mapped;
    uint32_t *pixels;
};

bool peer_open_llvmpipe(GlContext *context, int threads, Error *error) {
    char count[16];
    snprintf(count, sizeof count, "%d", threads);
    setenv("LP_NUM_THREADS", count, 1);
    return gl_context_open(context, "llvmpipe", error);
}

static uint32_t with_gl_alpha(uint32_t color) {
    return (color & 0xffffff) | rgba(0, 0, 0, min_int(2 * channel_of(color, 3), 255));
}

static bool send_image(GLuint texture, const Image *image) {
    Image *copy = image_copy(image);
    if (!copy)
        return false;
    for (int i = 0; i < copy->offsets[copy->levels]; i++)
        copy->pixels[i] = with_gl_alpha(copy->pixels[i]);
    for (int level = 0; level < copy->levels; level++)
        glTextureSubImage2D(texture, level, 0, 0, image_level_side(copy->width, level),
                            image_level_side(copy->height, level), GL_RGBA, GL_UNSIGNED_BYTE,
                            copy->pixels + copy->offsets[level]);
    image_release(copy);
    return true;
}

static bool is_depth(const DrawList *list, size_t surface) {
    for (size_t i = 0; i < list->passes.count; i++)
        if (list->passes.items[i].has_depth && list->passes.items[i].depth == surface)
            return true;
    return false;
}

static bool make_textures(Peer *peer) {
    const DrawList *list = peer->list;
    glCreateTextures(GL_TEXTURE_2D, (GLsizei)list->surfaces.count, peer->textures);
    for (size_t i = 0; i < list->surfaces.count; i++) {
        const Surface *surface = &list->surfaces.items[i];
        glTextureStorage2D(peer->textures[i], surface->image ? surface->image->levels : 1,
                           is_depth(list, i) ? GL_DEPTH_COMPONENT32F : GL_RGBA8, surface->width,
                           surface->height);
        if (surface->image && !send_image(peer->textures[i], surface->image))
            return false;
    }
    return true;
}

static void make_framebuffers(Peer *peer) {
    glCreateFramebuffers((GLsizei)peer->list->passes.count, peer->framebuffers);
    for (size_t i = 0; i < peer->list->passes.count; i++) {
        const Pass *pass = &peer->list->passes.items[i];
        GLuint framebuffer = peer->framebuffers[i];
        glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, peer->textures[pass->color],
                                  0);
        if (pass->has_depth)
            glNamedFramebufferTexture(framebuffer, GL_DEPTH_ATTACHMENT, peer->textures[pass->depth],
                                      0);
    }
}

static void add_attribute(GLuint index, GLint size, GLenum type, size_t offset) {
    glEnableVertexAttribArray(index);
    glVertexAttribFormat(index, size, type, type != GL_FLOAT, (GLuint)offset);
    glVertexAttribBinding(index, 0);
}

static void send_mesh(const Peer *peer) {
    const PeerMesh *mesh = &peer->mesh;
    glNamedBufferSubData(peer->buffers[0], 0,
                         (GLsizeiptr)(mesh->vertices.count * sizeof(PeerVertex)),
                         mesh->vertices.items);
    glNamedBufferSubData(peer->buffers[1], 0, (GLsizeiptr)(mesh->indices.count * sizeof(uint32_t)),
                         mesh->indices.items);
}

static void make_buffers(Peer *peer) {
    const PeerMesh *mesh = &peer->mesh;
    const GLenum usage = peer->is_streamed ? GL_STREAM_DRAW : GL_STATIC_DRAW;
    glCreateBuffers(2, peer->buffers);
    glNamedBufferData(peer->buffers[0], (GLsizeiptr)(mesh->vertices.count * sizeof(PeerVertex)),
                      mesh->vertices.items, usage);
    glNamedBufferData(peer->buffers[1], (GLsizeiptr)(mesh->indices.count * sizeof(uint32_t)),
                      mesh->indices.items, usage);
    glCreateVertexArrays(1, &peer->vertex_array);
    glBindVertexArray(peer->vertex_array);
    glBindVertexBuffer(0, peer->buffers[0], 0, sizeof(PeerVertex));
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, peer->buffers[1]);
    add_attribute(0, 4, GL_FLOAT, offsetof(PeerVertex, position));
    add_attribute(1, 2, GL_FLOAT, offsetof(PeerVertex, uv));
    add_attribute(2, 4, GL_UNSIGNED_BYTE, offsetof(PeerVertex, color));
    add_attribute(3, 1, GL_FLOAT, offsetof(PeerVertex, fog));
}

static bool prepare_read_back(Peer *peer, const GlContext *context, Error *error) {
    size_t bytes = sizeof(uint32_t) * (size_t)peer->list->width * (size_t)peer->list->height;
    if (!context->is_software)
        return gl_buffer_create(&peer->mapped, BUFFER_MAPPED, bytes, error);
    peer->pixels = arena_alloc(&peer->arena, bytes, 1);
    return peer->pixels || error_no_memory(error);
}

static bool prepare(Peer *peer, const GlContext *context, Error *error) {
    const DrawList *list = peer->list;
    if (!peer_mesh_build(&peer->mesh, list))
        return error_no_memory(error);
    peer->textures = arena_alloc(&peer->arena, list->surfaces.count, sizeof(GLuint));
    peer->framebuffers = arena_alloc(&peer->arena, list->passes.count, sizeof(GLuint));
    peer->states = arena_alloc(&peer->arena, peer->mesh.batches.count, sizeof(PeerState));
    if (!peer->textures || !peer->framebuffers || !peer->states || !make_textures(peer))
        return error_no_memory(error);
    make_framebuffers(peer);
    make_buffers(peer);
    for (size_t i = 0; i < peer->mesh.batches.count; i++)
        if (!peer_state_prepare(&peer->states[i], peer->mesh.batches.items[i].state, peer->textures,
                                &peer->programs, error))
            return false;
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glDisable(GL_DITHER);
    return prepare_read_back(peer, context, error);
}

Peer *peer_create(const GlContext *context, const DrawList *list, Error *error) {
    Peer *peer = calloc(1, sizeof *peer);
    if (!peer) {
        error_no_memory(error);
        return NULL;
    }
    peer->list = list;
    peer->is_streamed = !context->is_software;
    if (prepare(peer, context, error))
        return peer;
    peer_destroy(peer);
    return NULL;
}

void peer_destroy(Peer *peer) {
    if (!peer)
        return;
    for (size_t i = 0; peer->states && i < peer->mesh.batches.count; i++)
        glDeleteSamplers(1, &peer->states[i].sampler);
    for (size_t i = 0; i < COUNT_OF(peer->programs.programs); i++)
        glDeleteProgram(peer->programs.programs[i]);
    if (peer->framebuffers)
        glDeleteFramebuffers((GLsizei)peer->list->passes.count, peer->framebuffers);
    if (peer->textures)
        glDeleteTextures((GLsizei)peer->list->surfaces.count, peer->textures);
    glDeleteVertexArrays(1, &peer->vertex_array);
    glDeleteBuffers(2, peer->buffers);
    gl_buffer_delete(&peer->mapped);
    peer_mesh_free(&peer->mesh);
    arena_free(&peer->arena);
    free(peer);
}

static void begin_pass(const Peer *peer, size_t number) {
    const Pass *pass = &peer->list->passes.items[number];
    const Surface *target = &peer->list->surfaces.items[pass->color];
    glBindFramebuffer(GL_FRAMEBUFFER, peer->framebuffers[number]);
    glViewport(0, 0, target->width, target->height);
    if (!pass->clear)
        return;
    float color[4];
    for (int c = 0; c < 4; c++)
        color[c] = (float)channel_of(with_gl_alpha(pass->clear_color), c) / 255;
    glColorMask(true, true, true, true);
    glDepthMask(true);
    glDisable(GL_SCISSOR_TEST);
    glClearColor(color[0], color[1], color[2], color[3]);
    glClearDepth(pass->clear_depth * 0x1p-32);
    glClear(GL_COLOR_BUFFER_BIT | (pass->has_depth ? GL_DEPTH_BUFFER_BIT : 0));
}

static const uint32_t *read_back(const Peer *peer) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, peer->framebuffers[0]);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, peer->mapped.name);
    glReadPixels(0, 0, peer->list->width, peer->list->height, GL_RGBA, GL_UNSIGNED_BYTE,
                 peer->pixels);
    if (peer->pixels)
        return peer->pixels;
    glFinish();
    return peer->mapped.mapped;
}

const uint32_t *peer_draw(Peer *peer, Error *error) {
    const PeerBatch *batches = peer->mesh.batches.items;
    if (peer->is_streamed)
        send_mesh(peer);
    for (size_t pass = 0, i = 0; pass < peer->list->passes.count; pass++) {
        begin_pass(peer, pass);
        const PeerState *last = NULL;
        for (; i < peer->mesh.batches.count && batches[i].pass == pass; last = &peer->states[i++]) {
            peer_state_apply(&peer->states[i], last);
            /* NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes the offset as a pointer */
            const void *offset = (const void *)(batches[i].first * sizeof(uint32_t));
            glDrawElements(batches[i].mode, (GLsizei)batches[i].count, GL_UNSIGNED_INT, offset);
        }
    }
    const uint32_t *pixels = read_back(peer);
    GLenum code = glGetError();
    if (code == GL_NO_ERROR)
        return pixels;
    error_set(error, ERROR_INTERNAL, "the peer met GL error 0x%x", code);
    return NULL;
}
