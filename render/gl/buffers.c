#include "render/gl/buffers.h"

#include "render/support/job.h"

#include <string.h>

enum { SPARES_MAX_BYTES = 192 << 20, SMALLEST_SIZE = 64 << 10 };

bool gl_buffer_create(GlBuffer *buffer, GlBufferKind kind, size_t size, Error *error) {
    const GLbitfield mapping =
        GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    bool is_mapped = kind == BUFFER_MAPPED;
    *buffer = (GlBuffer){.kind = kind, .size = size};
    glCreateBuffers(1, &buffer->name);
    glNamedBufferStorage(buffer->name, (GLsizeiptr)size, NULL,
                         is_mapped ? mapping | GL_CLIENT_STORAGE_BIT : 0);
    if (is_mapped)
        buffer->mapped = glMapNamedBufferRange(buffer->name, 0, (GLsizeiptr)size, mapping);
    GLenum code = glGetError();
    if (code == GL_NO_ERROR && !job_is_stopped())
        return true;
    gl_buffer_delete(buffer);
    return job_check(error) &&
           FAIL(error, ERROR_NO_MEMORY, "the GL device has no room for %zu bytes (GL error 0x%x)",
                size, code);
}

void gl_buffer_delete(GlBuffer *buffer) {
    glDeleteBuffers(1, &buffer->name);
    *buffer = (GlBuffer){0};
}

/* Four sizes to each doubling, so that frames of much the same size share buffers. */
static size_t size_class(size_t size) {
    size_t step = SMALLEST_SIZE;
    while (8 * step < size)
        step *= 2;
    return size > step ? (size + step - 1) / step * step : step;
}

static GlBuffer remove_spare(GlSpares *spares, size_t index) {
    GlBuffer buffer = spares->items[index];
    spares->count--;
    spares->bytes -= buffer.size;
    memmove(&spares->items[index], &spares->items[index + 1],
            (spares->count - index) * sizeof buffer);
    return buffer;
}

bool gl_spares_take(GlSpares *spares, GlBuffer *buffer, GlBufferKind kind, size_t size,
                    Error *error) {
    size = size_class(size);
    if (buffer->size == size && buffer->kind == kind)
        return true;
    gl_spares_give(spares, buffer);
    for (size_t i = 0; i < spares->count; i++) {
        if (spares->items[i].size == size && spares->items[i].kind == kind) {
            *buffer = remove_spare(spares, i);
            return true;
        }
    }
    return gl_buffer_create(buffer, kind, size, error);
}

void gl_spares_give(GlSpares *spares, GlBuffer *buffer) {
    if (!buffer->name)
        return;
    spares->items[spares->count++] = *buffer;
    spares->bytes += buffer->size;
    *buffer = (GlBuffer){0};
    while (spares->count == SPARES_MAX_COUNT || spares->bytes > SPARES_MAX_BYTES) {
        GlBuffer oldest = remove_spare(spares, 0);
        gl_buffer_delete(&oldest);
    }
}
