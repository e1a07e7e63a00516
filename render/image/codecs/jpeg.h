/* Reading JPEG files, by the integer transform, whose output is the same on every CPU. */
#pragma once

#include "render/image/image.h"
#include "render/support/memory.h"

/* RGBA with alpha 255. NULL on failure. Of a damaged file, it gives what can be read. */
Image *jpeg_decode(Bytes file, bool *is_damaged, Error *error);
