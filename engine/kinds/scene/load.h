/* Reading a scene from JSON. */
#pragma once

#include "engine/kinds/scene/scene.h"

void scene_load(const Source *source, const Field *document);

/* Sets the bounds of a scene whose objects are loaded. False if memory ran out. */
bool scene_measure(Scene *scene);

/* The scene that a bare model file stands for. Its one object's model is the map's own file. */
json_t *bare_model_scene(void);
