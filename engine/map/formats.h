/* Which format a map is in. */
#pragma once

#include "engine/input/file_type.h"
#include "engine/map/kind.h"

/* What a file is. If it is in one of the kinds' own formats, its type is FILE_UNKNOWN. */
typedef struct {
    const MapFormat *format;
    FileType type;
} Recognised;

Recognised map_recognise(Bytes content);

/* The format that a JSON document's `kind` names. Failure is reported at the field. */
const MapFormat *map_format_named(const Field *document);

/* The format that the archive is as a whole, or NULL. */
const MapFormat *map_format_of_archive(Files *files);
