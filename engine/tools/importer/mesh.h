/* From a mesh as any format has it to the model's vertices.
 *
 * The result depends on the triangles' corners alone: not on how the file numbers its vertices, nor
 * on which corners share one, nor on vertices that no triangle uses. */
#pragma once

#include "engine/tools/importer/column.h"
#include "engine/tools/importer/look.h"

/* Vertex numbers, three to a triangle. */
typedef ARRAY(uint32_t) Corners;

typedef struct {
    Column positions, normals; /* to add to the mesh's own; either may be missing */
} MorphTarget;

/* Every column has a row for each position, and every corner is one of those. */
typedef struct {
    const char *place; /* in the file, for messages */
    Corners corners;
    Column positions, normals, colors;
    Column base_uvs, glow_uvs; /* the sets that the look's coats ask for */
    const MorphTarget *targets;
    uint32_t target_count;
    Slice bones;
    /* With bones: a vertex's joints and weights, by way of add_weight. */
    void (*weigh)(const void *skin, uint32_t vertex, Influence *influence);
    const void *skin;
} SourceMesh;

/* Fails if the model would be past its limit with that many more. */
void need_room_for_triangles(const Builder *b, size_t count);

/* Adds the mesh for each of the look's coats, and their rows to `rows`. A lit corner whose normal
 * is missing, zero or not a number takes its triangle's. */
void add_mesh(Builder *b, const SourceMesh *source, const Look *look, MeshRows *rows);

/* Keeps the heaviest, first; of two equals, the lower bone. */
void add_weight(Influence *influence, uint32_t bone, float weight);
