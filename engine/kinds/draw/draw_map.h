/* The `draw` kind: a draw list as JSON, one frame for each step. */
#pragma once

#include "engine/map/kind.h"
#include "render/list/capture.h"

typedef enum { FROM_IMAGE, FROM_TARGET, FROM_FRAME, FROM_SCALED, FROM_PREVIOUS } Origin;

/* What a texture stage samples. */
typedef struct {
    Origin origin;
    const Image *image;
    size_t target;
    int box[4]; /* x, y, width and height; for FROM_FRAME a width of 0 means the whole frame */
} Sampled;

typedef struct {
    Draw draw; /* if it is indexed, its indices are the map's, and count from `first_vertex` */
    uint32_t first_vertex, vertex_count; /* of the map's */
    Sampled texture, z_texture;
    size_t target; /* one more than the off-screen target that it draws to; 0 for the frame */
} StoredDraw;

typedef struct {
    uint32_t clear_color, clear_depth;
    size_t first_draw, draw_count;
    TargetSetup *targets;
    size_t target_count;
    bool reads_previous;
    MemoryFrame *in_memory; /* in place of the rest, if the map has local memory */
} StoredFrame;

typedef struct {
    Map map;
    ColorFormat color_format;
    DepthFormat depth_format;
    Projection projection;
    const Image *previous; /* at step 0; may be NULL */
    const Image *memory;   /* likewise */
    StoredFrame *frames;
    ARRAY(StoredDraw) draws;
    ARRAY(Vertex) vertices;
    ARRAY(uint32_t) indices;
} DrawMap;

/* What a draw map becomes once it is seen to have `memory`. */
extern const MapKind draw_in_memory_kind;

void draw_map_load(const Source *source, const Field *document);
/* Adds those of a draw, whose `prim` has been read, to the map. */
void draw_map_read_vertices(DrawMap *map, StoredDraw *stored, const Field *field);
