/* A model at one moment of its animations. */
#pragma once

#include "engine/model/model.h"

/* A vertex after morphing and skinning. */
typedef struct {
    Vec position, normal;
} Deformed;

/* Zeroed, it is ready; its memory serves one model after another. */
typedef struct {
    const Model *model;
    ARRAY(Trs) locals;
    ARRAY(Matrix) matrices; /* by node: from its space to the model's */
    ARRAY(float) weights;
    ARRAY(uint32_t) first_weights; /* by node */
    ARRAY(Matrix) bones;
    ARRAY(Deformed) deformed;
} Pose;

/* Begin at rest, play any animations, and finish. False if memory ran out. */
bool pose_begin(Pose *pose, const Model *model);
void pose_play(Pose *pose, const Animation *animation, float seconds);
void pose_finish(Pose *pose);
void pose_free(Pose *pose);

/* One mesh of one node, posed. */
typedef struct {
    const ModelMesh *mesh;
    const ModelVertex *vertices;
    const uint32_t *indices;
    const Deformed *deformed; /* NULL if the mesh is rigid; valid until the next call */
    Matrix to_model;
    Box box;
} PosedMesh;

/* The node's nth mesh. False if memory ran out. */
bool pose_mesh(Pose *pose, size_t node, uint32_t n, PosedMesh *out);

static inline Vec posed_position(const PosedMesh *posed, uint32_t vertex) {
    return posed->deformed ? posed->deformed[vertex].position
                           : vec_of(posed->vertices[vertex].position);
}

static inline Vec posed_normal(const PosedMesh *posed, uint32_t vertex) {
    return posed->deformed ? posed->deformed[vertex].normal
                           : vec_of(posed->vertices[vertex].normal);
}
