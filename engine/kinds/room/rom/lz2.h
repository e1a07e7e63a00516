/* The compression of a ROM's sheets: the LC_LZ2 family, with little-endian offsets. */
#pragma once

#include "render/support/error.h"
#include "render/support/memory.h"

/* Expands the stream at offset `at` into exactly `size` bytes, padding it with zeros or cutting
 * it. An error names an offset in `bytes`. */
bool lz2_expand(Bytes bytes, size_t at, uint8_t *out, size_t size, Error *error);
