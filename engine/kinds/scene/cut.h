/* Cutting a triangle at the planes that it crosses. */
#pragma once

#include "engine/kinds/scene/mesh_shading.h"

/* `outside` is the bounds that any of its three vertices is beyond. */
void cut_triangle(const Lens *lens, const MeshShading *s, const uint32_t *index, uint32_t outside,
                  Yield *out);
