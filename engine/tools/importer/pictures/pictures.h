/* The formats of picture that are decoded in the sandbox. Alpha runs to 255. */
#pragma once

#include "engine/tools/importer/importer.h"

/* A WebP, DDS, BMP or TGA file. */
Image *decode_picture(Bytes file);
Image *decode_dds(Bytes file);

/* Fails past the limit. */
Image *new_picture(int64_t width, int64_t height);
