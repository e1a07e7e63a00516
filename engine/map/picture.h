/* From a picture's file to an image that a map owns. */
#pragma once

#include "engine/map/kind.h"

/* Any format that file_type_is_picture, with alpha rescaled so that 128 is opaque. NULL on failure.
 * The name is for a warning. */
const Image *picture_load(const Source *source, const char *name, Bytes file, bool mipmaps,
                          Error *error);

/* Hands the image, which may be NULL after a failure, to the map; NULL on failure. */
const Image *picture_keep(Map *map, Image *image, bool mipmaps, Error *error);

/* Adds to `total` what a PNG will take, going by its first bytes. False if that is too much. A few
 * kilobytes of one can stand for a gigabyte, so a map's are added up before any is decoded. */
bool picture_expect(size_t *total, Bytes start, Error *error);
