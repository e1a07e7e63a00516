/* Which of an archive's files is its map. */
#pragma once

#include "engine/input/files.h"

/* It may unpack archives within the archive. NULL if there is none, or more than one. */
const File *map_among(Files *files, Error *error);
