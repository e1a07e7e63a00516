/* Sends bytes to GL buffers through a ring of mapped memory.
 *
 * glBufferSubData would be simpler, but NVIDIA's driver (580) can let it overtake a dispatch that
 * is still to read the old bytes through a buffer texture. A copy between buffers keeps its turn.
 */
#pragma once

#include "render/gl/buffers.h"

enum { UPLOADER_SEGMENTS = 8 };

/* Its buffer and fences go with the context. */
typedef struct {
    GlBuffer ring;
    GLsync emptied[UPLOADER_SEGMENTS]; /* when each segment may be filled again */
    size_t segment, used;
} GlUploader;

bool gl_uploader_init(GlUploader *uploader, Error *error);

/* `data` is not needed after the call. */
void gl_upload(GlUploader *uploader, GLuint buffer, size_t offset, const void *data, size_t size);
