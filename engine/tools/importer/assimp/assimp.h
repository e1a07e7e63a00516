/* COLLADA, FBX, PLY and STL, as Assimp parses them. It is asked for no processing. */
#pragma once

#include "engine/tools/importer/look.h"

#include <assimp/scene.h>

typedef struct {
    Builder *b;
    const struct aiScene *scene;
    json_t *nodes;     /* each name's first row */
    Look *looks;       /* by material; zeroed until one is used */
    int32_t *embedded; /* by texture: one more than its picture's row, or 0 */
} Assimp;

const Look *assimp_look(const Assimp *a, unsigned material);
void assimp_add_animations(const Assimp *a);

/* Fails unless each is a model's number. `what` names their place. */
void assimp_check_numbers(const void *floats, size_t count, const char *what);
