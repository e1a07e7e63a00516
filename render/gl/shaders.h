/* The compute programs, and the numbers that they and the C code agree on. */
#pragma once

#include "render/gl/context.h"

enum {
    TILE_SIDE = 8,
    GROUP_PRIMITIVES = 256, /* set up by one work group */
    BATCH_PRIMITIVES = GROUP_PRIMITIVES * TILE_SIDE * TILE_SIDE,
    TRANSFER_INVOCATIONS = 256, /* in a work group */
    /* Sizes of the structs in geometry.glsl. */
    EDGE_SETUP_BYTES = 64,
    ATTRIBUTES_BYTES = 144,
};

/* Storage blocks. */
enum {
    BINDING_DRAWS,
    BINDING_EDGE_SETUPS,
    BINDING_ATTRIBUTES,
    BINDING_MASKS,
    BINDING_COLOR,
    BINDING_DEPTH,
    BINDING_TAGS,
    BINDING_MEMORY,
};

/* Buffer textures, which may be far larger than a storage block. */
enum { UNIT_VERTICES, UNIT_INDICES, UNIT_HEAP, UNIT_LOD_TABLES, UNIT_STREAM, UNIT_COUNT };

/* Each returns a program in the current context, or 0 with the driver's log in the error. */
GLuint gl_compile_setup(Error *error);
GLuint gl_compile_tile(Error *error);
GLuint gl_compile_transfer(Error *error);
