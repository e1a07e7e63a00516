/* One buffer that holds everything a batch samples, so that any pixel can read any texture.
 *
 * Images fill it from the bottom and stay, found again by serial. Copies of targets fill it from
 * the top and last for one batch. When the two meet, the images used most lately move to a new
 * buffer, which is larger if the budget allows, and the rest are forgotten. */
#pragma once

#include "render/gl/uploader.h"
#include "render/image/image.h"
#include "render/support/memory.h"

/* Something to sample: an image, or else the first `bytes` of a buffer. */
typedef struct {
    const Image *image;
    GLuint buffer;
    size_t bytes;
    size_t offset; /* in the heap, in bytes, once placed */
} GlSource;

typedef struct {
    uint64_t serial, last_batch;
    size_t offset, bytes;
} GlResident;

typedef struct {
    size_t budget; /* exceeded only while a single draw needs more */
    size_t limit;  /* the device's */
    GLuint view;   /* the buffer texture that the shaders read */
    GlBuffer buffer;
    size_t used;
    ARRAY(GlResident) residents; /* by serial */
    uint64_t batch;
    size_t bytes_sent;
} GlHeap;

/* `max_elements` is the device's limit on a buffer texture. */
bool gl_heap_init(GlHeap *heap, GLuint view, size_t max_elements, size_t budget, Error *error);
/* The buffer goes with the context. */
void gl_heap_release(GlHeap *heap);

/* Puts a batch's sources in the heap and sets their offsets. Earlier offsets no longer hold. */
bool gl_heap_place(GlHeap *heap, GlUploader *uploader, GlSource *sources, size_t count,
                   Error *error);

/* Brings a heap that has outgrown its budget back within it. */
bool gl_heap_trim(GlHeap *heap, Error *error);
