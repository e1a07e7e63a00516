/* Reading JPEG files, by the integer transform, whose output is the same on every CPU. */
#pragma once

#include "render/image.h"
#include "render/support/memory.h"

static inline bool jpeg_is_file(Bytes file) {
    return bytes_start_with(file, "\xff\xd8\xff");
}

/* RGBA with alpha 255. NULL on failure. */
Image *jpeg_decode(Bytes file, Error *error);
