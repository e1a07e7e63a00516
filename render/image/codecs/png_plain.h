/* Screenshots are nearly all 8-bit RGB or RGBA and not interlaced. Comparing two is mostly
 * inflating them, which libdeflate does three times as fast as libpng's zlib. */
#pragma once

#include "render/image/image.h"
#include "render/support/memory.h"

/* NULL for any other kind of PNG, and for one that is at all damaged. */
Image *png_decode_plain(Bytes file);
