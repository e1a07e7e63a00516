/* A model: tables of plain records that refer to each other by number.
 *
 * Having no pointers, the tables cross from the importer's process as they are, and are then
 * checked. Inline meshes and terrain are models too. */
#pragma once

#include "engine/model/algebra.h"
#include "render/image/image.h"
#include "render/list/state.h"
#include "render/support/memory.h"

/* Some rows of a table. */
typedef struct {
    uint32_t first, count;
} Slice;

enum { NO_ROW = -1, INFLUENCES = 4 };

/* A model's floats stay within this, so that products of a few do not overflow. */
#define MODEL_MAX_NUMBER 1e12F
#define NOT_A_MODEL_NUMBER "infinite, NaN or beyond 1e12"

static inline bool is_model_number(float value) {
    return fabsf(value) <= MODEL_MAX_NUMBER;
}

bool are_model_numbers(const void *floats, size_t count);

typedef struct {
    Vec position, rotation, scale; /* the rotation is a quaternion */
} Trs;

typedef struct {
    Trs rest;
    Matrix matrix; /* used in place of `rest` if `has_matrix` */
    Flag has_matrix;
    Flag is_instance; /* one of many copies of its parent, with that one's name and morph weights */
    int32_t parent;   /* an earlier node, or NO_ROW */
    uint32_t name;    /* in `text` */
    Slice meshes;     /* of `indices` */
    Slice weights;    /* of `numbers`: the morph weights at rest */
} ModelNode;

typedef struct {
    float position[3];
    uint32_t color; /* the GS's: 128 leaves a texel as it is */
    float normal[3];
    float uv[2];
} ModelVertex;

typedef struct {
    uint32_t bones[INFLUENCES]; /* of the mesh's own */
    float weights[INFLUENCES];
} Influence;

typedef struct {
    float position[3], normal[3];
} MorphDelta;

typedef struct {
    Matrix from_mesh; /* the inverse bind matrix */
    uint32_t node;
} Bone;

typedef struct {
    Slice vertices;
    Slice indices; /* three to a triangle, from the mesh's first vertex */
    Slice bones;
    uint32_t first_influence; /* one for each vertex, if there are bones */
    uint32_t first_delta;     /* one for each vertex, for each morph target in turn */
    uint32_t morph_targets;
    uint32_t material;
    /* Worked out by model_finish. */
    float texel_density; /* along one unit */
    Box box;
} ModelMesh;

/* ALPHA_BY_TEXTURE is for a file that does not say, and becomes one of the others on loading. */
typedef enum { ALPHA_OPAQUE, ALPHA_MASK, ALPHA_BLEND, ALPHA_BY_TEXTURE } AlphaMode;

/* SIDES_BOTH is the game's way; SIDES_EACH also turns a back face's normal round. */
typedef enum { SIDES_BOTH, SIDES_FRONT, SIDES_EACH } Sides;

typedef struct {
    int32_t picture;          /* or NO_ROW */
    int32_t opacity_picture;  /* or NO_ROW. On loading, its alpha replaces the other's */
    Flag opacity_may_be_grey; /* if that picture is opaque, its brightness is its alpha */
    WrapMode wrap[2];
    Filter filter, min_filter;
    MipMode mip;
    AlphaMode alpha_mode;
    int32_t cutoff; /* alphas below it are left out, or when blending write no Z */
    Sides sides;
    Flag lit;
    Flag is_glow; /* emitted light, added to the mesh that follows it in its node's list */
} Material;

/* A texture's file: named, or embedded. */
typedef struct {
    uint32_t name; /* in `text` */
    Slice content; /* of `text`; empty if the name is a path */
} Picture;

typedef enum { MOVES_POSITION, MOVES_ROTATION, MOVES_SCALE, MOVES_WEIGHTS } ChannelTarget;
typedef enum { KEYS_LINEAR, KEYS_STEP, KEYS_CUBIC } KeyShape;

typedef struct {
    uint32_t node;
    ChannelTarget target;
    KeyShape shape;
    Slice times;  /* of `numbers`, in seconds */
    Slice values; /* of `numbers`; a cubic key has a tangent before and after its value */
} Channel;

typedef struct {
    uint32_t name; /* in `text` */
    float seconds;
    Slice channels;
} Animation;

typedef struct {
    uint32_t name; /* in `text` */
    uint32_t node;
    float y_fov;  /* in radians */
    float aspect; /* 0 if it has none of its own */
} ModelCamera;

typedef struct {
    ARRAY(ModelNode) nodes;
    ARRAY(ModelMesh) meshes;
    ARRAY(ModelVertex) vertices;
    ARRAY(uint32_t) indices;
    ARRAY(Influence) influences;
    ARRAY(MorphDelta) deltas;
    ARRAY(Bone) bones;
    ARRAY(Material) materials;
    ARRAY(Picture) pictures;
    ARRAY(Animation) animations;
    ARRAY(Channel) channels;
    ARRAY(ModelCamera) cameras;
    ARRAY(float) numbers;
    ARRAY(char) text;

    ARRAY(const Image *) images; /* by picture; NULL where one is missing. The map owns them. */
    size_t triangles, parts;     /* that one frame draws, and its nodes and their meshes */
} Model;

static inline const char *model_text(const Model *model, uint32_t offset) {
    return model->text.items + offset;
}

static inline const Image *model_image(const Model *model, const Material *material) {
    return material->picture == NO_ROW ? NULL : model->images.items[material->picture];
}

static inline const ModelMesh *node_mesh(const Model *model, const ModelNode *node, uint32_t n) {
    return &model->meshes.items[model->indices.items[node->meshes.first + n]];
}

/* How many numbers make one value of the channel. */
static inline uint32_t channel_width(const Model *model, const Channel *channel) {
    if (channel->target == MOVES_WEIGHTS)
        return model->nodes.items[channel->node].weights.count;
    return channel->target == MOVES_ROTATION ? 4 : 3;
}

/* How many numbers its values must have in all. */
static inline uint64_t channel_numbers(const Model *model, const Channel *channel) {
    return (uint64_t)channel->times.count * channel_width(model, channel) *
           (channel->shape == KEYS_CUBIC ? 3 : 1);
}

/* Works out what follows from the tables and the images. */
void model_finish(Model *model);

size_t model_bytes(const Model *model);
void model_free(Model *model);

enum { MODEL_TABLES = 14 };

/* One table as bytes, and back. The model takes the buffer's memory. */
Bytes model_table(const Model *model, size_t number);
void model_take_table(Model *model, size_t number, Buffer *bytes);
/* Checks every reference and number of tables that came from elsewhere. */
bool model_is_valid(const Model *model);
