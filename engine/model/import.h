/* Loading a model's file, through the importer. */
#pragma once

#include "engine/map/kind.h"
#include "engine/model/model.h"

/* Fills a zeroed model, which the caller frees whatever the result. Its textures and its warnings
 * go to the source's map. */
bool model_import(Model *model, const Source *source, const File *file, Error *error);
