#include "render/gl/uploader.h"

#include <string.h>

enum { SEGMENT_BYTES = 1 << 20, ALIGNMENT = 256 };

bool gl_uploader_init(GlUploader *uploader, Error *error) {
    *uploader = (GlUploader){0};
    return gl_buffer_create(&uploader->ring, BUFFER_MAPPED,
                            (size_t)UPLOADER_SEGMENTS * SEGMENT_BYTES, error);
}

static void next_segment(GlUploader *uploader) {
    uploader->emptied[uploader->segment] = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush(); /* so that the GPU empties this segment while the next is filled */
    uploader->segment = (uploader->segment + 1) % UPLOADER_SEGMENTS;
    uploader->used = 0;
    GLsync emptied = uploader->emptied[uploader->segment];
    if (!emptied)
        return;
    while (glClientWaitSync(emptied, 0, UINT32_MAX) == GL_TIMEOUT_EXPIRED)
        continue;
    glDeleteSync(emptied);
}

void gl_upload(GlUploader *uploader, GLuint buffer, size_t offset, const void *data, size_t size) {
    for (size_t done = 0, part; done < size; done += part) {
        if (uploader->used == SEGMENT_BYTES)
            next_segment(uploader);
        size_t at = uploader->segment * SEGMENT_BYTES + uploader->used;
        size_t room = SEGMENT_BYTES - uploader->used;
        part = size - done < room ? size - done : room;
        memcpy((char *)uploader->ring.mapped + at, (const char *)data + done, part);
        glCopyNamedBufferSubData(uploader->ring.name, buffer, (GLintptr)at,
                                 (GLintptr)(offset + done), (GLsizeiptr)part);
        uploader->used += (part + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    }
}
