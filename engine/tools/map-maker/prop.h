/* A prop is a model under construction: one mesh for each paint used, and a pen that says where,
 * in what paint and in what tint the next shapes go. Front faces are counter-clockwise. */
#pragma once

#include "engine/tools/map-maker/paint.h"
#include "render/support/memory.h"

#define WHITE ((Vec){1, 1, 1})

typedef struct {
    Vec position, normal;
    Vec tint; /* 1 leaves a texel as it is; w is how clear the vertex is */
    float u, v;
} PropVertex;

typedef struct {
    const Paint *paint;
    ARRAY(PropVertex) vertices;
    ARRAY(int) indices;
} PropMesh;

enum { PROP_MOST_MESHES = 16 };

typedef struct {
    PropMesh meshes[PROP_MOST_MESHES], *mesh;
    size_t mesh_count;
    ARRAY(Box) blockers; /* what casts shade when light is baked */
    Matrix origin, pen;
    Vec tint;
    float grain; /* flat faces are divided to about this size, to carry light and fog */
    bool is_lit; /* by the scene's lights, so it keeps its normals */
} Prop;

/* Ends the program with the message unless `ok`. A maker that fails only fails the build. */
void require(bool ok, const char *message);

Prop *prop_create(float grain);
void prop_free(Prop *prop);

void prop_dip(Prop *prop, const Paint *paint, Vec tint);
/* Moves the origin, turned about Y, and puts the pen there. */
void prop_origin(Prop *prop, Vec position, float degrees);
/* Places the pen relative to the origin. */
void prop_pen(Prop *prop, Vec position, Vec degrees, Vec scale);
void prop_pen_at(Prop *prop, Vec position);

/* The result lasts until the next vertex is added. */
PropVertex *prop_vertex(Prop *prop, Vec position, float u, float v);
/* Joins the latest vertices, in rows from the bottom left, into a smooth sheet of that many
 * squares. Returns the first of them. */
PropVertex *prop_stitch(Prop *prop, int columns, int rows);
void prop_block(Prop *prop, Vec low, Vec high);

/* Takes whole repeats off each triangle's texture coordinates, since the GS's stop at 2,048 texels.
 */
void prop_rewind_paint(Prop *prop);
