/* NumPy's .npy files, version 1. */
#pragma once

#include "render/image/image.h"
#include "render/support/memory.h"

static inline bool npy_is_file(Bytes file) {
    return bytes_start_with(file, "\x93NUMPY");
}

/* Appends the header of an array of `type`, such as "<u4". One channel makes it two-dimensional. */
void npy_begin(Buffer *out, const char *type, int width, int height, int channels);

/* A two-dimensional array of "<u4", as a depth buffer is. NULL on failure. */
Image *npy_decode_words(Bytes file, Error *error);
