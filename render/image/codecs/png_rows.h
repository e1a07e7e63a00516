/* A picture's words as the compressed rows of a PNG. */
#pragma once

#include "render/image/codecs/png.h"

/* Appends a zlib stream. Its bytes do not depend on the header's pool. */
void png_pack_rows(Buffer *out, const PngHeader *header, const uint32_t *words);
