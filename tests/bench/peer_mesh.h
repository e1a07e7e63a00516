/* A draw list's geometry as GL wants it: clip-space vertices, and indices in batches. */
#pragma once

#include "render/list/drawlist.h"

#include <epoxy/gl.h>

typedef struct {
    float position[4];
    float uv[2];
    uint32_t color;
    float fog;
} PeerVertex;

typedef struct {
    const DrawState *state;
    size_t pass;
    GLenum mode;
    size_t first, count; /* indices */
} PeerBatch;

typedef struct {
    ARRAY(PeerVertex) vertices;
    ARRAY(uint32_t) indices;
    ARRAY(PeerBatch) batches;
} PeerMesh;

/* Fills a zeroed mesh. False if memory ran out. */
bool peer_mesh_build(PeerMesh *mesh, const DrawList *list);
void peer_mesh_free(PeerMesh *mesh);
