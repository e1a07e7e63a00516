/* A few hundred of a mesh's triangles: projected, culled, lit, fogged and cut. */
#pragma once

#include "engine/kinds/scene/mesh_shading.h"

enum { PIECE_TRIANGLES = 512 };

/* Whether none of the box can be in the frame. */
bool box_is_out_of_sight(const Lens *lens, const Matrix *to_clip, const Box *box);

/* Fills an empty yield from up to PIECE_TRIANGLES triangles, starting at the mesh's `first`. */
void piece_make(const Lens *lens, const Surfacing *s, size_t first, Yield *out);
