/* GL buffers, and a store of idle ones, since making one can take longer than drawing a frame. */
#pragma once

#include "render/gl/context.h"

#include <stddef.h>

typedef enum {
    BUFFER_ON_DEVICE,
    BUFFER_MAPPED, /* in host memory that the GPU can reach */
} GlBufferKind;

/* Zeroed is none. */
typedef struct {
    GLuint name;
    GlBufferKind kind;
    size_t size;
    void *mapped;
} GlBuffer;

enum { SPARES_MAX_COUNT = 64 };

typedef struct {
    GlBuffer items[SPARES_MAX_COUNT]; /* the longest idle first */
    size_t count, bytes;
} GlSpares;

/* The content is undefined. */
bool gl_buffer_create(GlBuffer *buffer, GlBufferKind kind, size_t size, Error *error);
void gl_buffer_delete(GlBuffer *buffer);

/* Makes `buffer`, which may be none, one of at least `size` bytes with undefined content. */
bool gl_spares_take(GlSpares *spares, GlBuffer *buffer, GlBufferKind kind, size_t size,
                    Error *error);
/* Leaves `buffer` as none, which it may be already. */
void gl_spares_give(GlSpares *spares, GlBuffer *buffer);
