/* Cutting a face into triangles, by a rule that is the same everywhere.
 *
 * The face is seen along the axis nearest to its normal. A convex one fans from its first corner.
 * From any other, ears are cut off, going round from its second corner: an ear is a corner that
 * turns the face's way, and whose triangle has no other corner in it or on it. */
#pragma once

#include "engine/tools/importer/mesh.h"

/* Appends the triangles of a face whose corners are those rows of `positions`. */
void cut_face(const Column *positions, const uint32_t *corners, size_t count, Corners *out);
