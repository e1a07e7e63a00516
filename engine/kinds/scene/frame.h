/* One frame of a scene, while it is built.
 *
 * Tasks send packets to layers; each packet is one draw. Vertices go into the list first, and the
 * draws follow when every task has run and the packets have been put in order. */
#pragma once

#include "engine/kinds/scene/mesh_shading.h"

typedef enum {
    PACKET_PLAIN,
    PACKET_COPIES,
    PACKET_SCALES,
    PACKET_SHADOWS,
    PACKET_EMPTY
} PacketType;

typedef struct {
    Draw draw;
    uint32_t layer;
    int task;
    bool sorted; /* by `key`, after the layer's other packets */
    float key;
    PacketType type;
    int box[4]; /* x, y, width and height of the frame that it takes as its texture */
} Packet;

/* What the latest cue, if any, made of a switch. */
typedef struct {
    bool is_set, on;
} Cued;

/* An object at this step. */
typedef struct {
    Matrix to_world;
    float opacity;
    bool hidden;
    bool switches[SWITCH_COUNT];
    Cued cued[2][SWITCH_COUNT]; /* for all of its name: before this step's cues, and after them */
} Placed;

typedef struct {
    int alpha;
    Draw draw;
} ShadowFaces;

typedef struct {
    MeshShading shading;
    size_t packet;
} QueuedMesh;

typedef struct {
    const Scene *scene;
    const View *view;
    DrawList *list;
    Lens lens;
    Fog fog;
    Vec ambient;
    Placed *placed;
    ARRAY(Packet) packets;
    ARRAY(ShadowFaces) shadows;
    Pose pose;
    unsigned meshes_posed;
    ARRAY(QueuedMesh) queue;
    size_t queued_batches;
} Frame;

/* Notes that memory ran out unless `allocated`, and returns it. */
static inline bool frame_allocated(Frame *frame, bool allocated) {
    frame->list->failed |= !allocated;
    return allocated;
}

static inline bool placed_has(const Placed *placed, ActionType which) {
    return placed->switches[which - ACTION_Z_WRITE];
}

static inline bool part_is_hidden(const Frame *frame, const Object *object, size_t node) {
    return object->parts && view_hides(frame->view, HIDES_OBJECT, object->parts[node].name);
}

/* layers.c */

bool layer_is_hidden(const Scene *scene, const View *view, uint32_t layer);
void frame_send(Frame *frame, const Packet *packet);
/* The same for a packet whose vertices are not yet in the list. */
void frame_send_vertices(Frame *frame, Packet packet, const Vertex *vertices, size_t count);
void frame_draw_layers(Frame *frame);

/* place.c */

/* Fills `placed`. Billboards are turned later, once there is a camera. */
void frame_place_objects(Frame *frame);
/* Sets the frame's pose to that of the asset, as the object plays it. */
bool frame_pose(Frame *frame, const Object *object, const Asset *asset);
/* A node's nth mesh in that pose. False once memory or time has run out. */
bool frame_pose_mesh(Frame *frame, size_t node, uint32_t n, PosedMesh *posed);
/* From the asset's units to the world. */
Matrix asset_to_world(const Asset *asset, const Placed *placed);
/* Sets the lens, and the fog and ambient light where the camera is. Returns the background. */
uint32_t frame_set_camera(Frame *frame);
/* Grows a box round the frame's pose. */
void frame_add_bounds(Frame *frame, const Matrix *to_world, Box *bounds);
/* A box round every model. */
Box frame_bounds(Frame *frame);

/* objects.c, shadow.c and screen.c */

void frame_send_objects(Frame *frame);
void frame_cast_shadow(Frame *frame, const Object *object, const Placed *placed);
void frame_draw_shadows(Frame *frame, const Draw *label);
void frame_send_shades(Frame *frame);
void frame_send_effects(Frame *frame);
