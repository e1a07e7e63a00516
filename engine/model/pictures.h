/* Giving an imported model its images, and settling what depends on them. */
#pragma once

#include "engine/map/kind.h"
#include "engine/model/model.h"

/* A picture that is damaged is a warning; one past a limit is an error. */
bool model_load_pictures(Model *model, const Source *source, Error *error);
