/* Loading a glTF, GLB or OBJ file, through `refshot-import`, which lies beside the program. */
#pragma once

#include "engine/kind.h"
#include "engine/model/model.h"
#include "engine/model/protocol.h"

/* Fills a zeroed model, which the caller frees whatever the result. Its textures, and warnings
 * about any that are missing, go to the source's map. */
bool model_import(Model *model, const Source *source, const File *file, Error *error);
