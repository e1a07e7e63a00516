/* A few hundred of a mesh's triangles: projected, culled, lit, fogged and cut. */
#pragma once

#include "engine/kinds/scene/mesh_shading.h"

enum { BATCH_TRIANGLES = 512 };

/* How much of a box can be in the frame. If that is all, nothing in it needs cutting either. */
typedef enum { SIGHT_NONE, SIGHT_PART, SIGHT_WHOLE } Sight;

Sight box_sight(const Lens *lens, const Matrix *to_clip, const Box *box);

/* Fills an empty yield from up to BATCH_TRIANGLES triangles, starting at the mesh's `first`. */
void triangle_batch_make(const Lens *lens, const MeshShading *s, size_t first, Yield *out);
