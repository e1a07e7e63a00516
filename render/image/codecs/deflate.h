/* Deflate for the rows of a picture.
 *
 * A general compressor spends more time looking for repeats than drawing the frame took, and the
 * fastest give other bytes on other CPUs. This one looks only where a picture has them. */
#pragma once

#include "render/support/memory.h"

/* Rows that follow one another, each a filter byte and then pixels. */
typedef struct {
    const uint8_t *data; /* DEFLATE_PADDING bytes may be read past the last */
    size_t stride, count, pixel_bytes;
    bool has_repeats; /* otherwise only runs of zeros are worth finding */
} Rows;

enum { DEFLATE_PADDING = 32 };

/* Appends blocks that refer to nothing before them and end on a byte, so that they can be joined.
 */
void deflate_rows(const Rows *rows, bool is_last, Buffer *out);
