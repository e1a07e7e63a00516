/* What a map may ask of the machine. Each is well above what real levels need. */
#pragma once

#define MIB ((size_t)1 << 20)

#define LIMIT_FILE_BYTES (768 * MIB)      /* one file, unless it is a dump or a draw map */
#define LIMIT_UNPACKED_BYTES (2048 * MIB) /* all the files of one map */
#define LIMIT_JSON_BYTES (256 * MIB)      /* a document, or one frame of a draw map */
#define LIMIT_DRAW_MAP_BYTES (2048 * MIB) /* the draws and vertices of all its frames */
#define LIMIT_JSON_MEMORY (640 * MIB)     /* that, once parsed */
#define LIMIT_TEXTURE_BYTES (2048 * MIB)  /* all the decoded textures of one map */
#define LIMIT_IMPORT_MEMORY (4096 * MIB)
#define LIMIT_DUMP_BYTES (4096 * MIB)     /* packed or unpacked; also a draw map's text */
#define LIMIT_DUMP_STEP_BYTES (256 * MIB) /* of one step's draws, vertices and uploads */

enum {
    LIMIT_ARCHIVE_FILES = 100000,
    LIMIT_IMPORT_SECONDS = 60,
    LIMIT_CONCAVE_CORNERS = 50000, /* of one face */
    LIMIT_WARNINGS = 200,          /* that one map keeps */
    LIMIT_STEPS = 1000000,
    LIMIT_PIXEL_FRAGMENTS = 100000,
    LIMIT_DUMP_STEPS = 100000,
    LIMIT_MEMORY_PASSES = 1000000, /* in one list */
    LIMIT_TRIANGLES = 20000000,    /* in a scene, counting each use of a model */
    LIMIT_OBJECTS = 1000000,       /* likewise, counting each node and mesh */
};
