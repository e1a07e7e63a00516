#include "engine/model/pose.h"

#include <stdlib.h>

/* Where a moment lies among a channel's keys. */
typedef struct {
    uint32_t before, after;
    float t, span; /* 0..1, of that many seconds */
} Moment;

static Moment moment_of(const Model *model, const Channel *channel, float seconds) {
    const float *times = model->numbers.items + channel->times.first;
    uint32_t low = 0, high = channel->times.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(times[middle] <= seconds ? &low : &high) = middle;
    }
    if (high == channel->times.count || seconds <= times[low] || channel->shape == KEYS_STEP)
        return (Moment){low, low, 0, 0};
    float span = times[high] - times[low];
    return (Moment){low, high, divide(seconds - times[low], span), span};
}

static void sample(const Model *model, const Channel *channel, Moment m, float *out) {
    size_t width = channel_width(model, channel), stride = channel->shape == KEYS_CUBIC ? 3 : 1;
    const float *values = model->numbers.items + channel->values.first + stride / 2 * width;
    const float *a = values + m.before * stride * width, *b = values + m.after * stride * width;
    float t = m.t, rest = 1 - t;
    for (size_t i = 0; i < width; i++) {
        if (channel->shape == KEYS_CUBIC)
            out[i] = a[i] + t * t * (3 - 2 * t) * (b[i] - a[i]) +
                     m.span * t * rest * (rest * (a + width)[i] - t * (b - width)[i]);
        else
            out[i] = a[i] + (b[i] - a[i]) * t;
    }
}

static Vec sample_vector(const Model *model, const Channel *channel, Moment m) {
    float v[4] = {0};
    sample(model, channel, m, v);
    return (Vec){v[0], v[1], v[2], v[3]};
}

static Vec sample_rotation(const Model *model, const Channel *channel, Moment m) {
    if (channel->shape != KEYS_LINEAR)
        return quaternion_normalized(sample_vector(model, channel, m));
    return quaternion_slerp(sample_vector(model, channel, (Moment){m.before, m.before}),
                            sample_vector(model, channel, (Moment){m.after, m.after}), m.t);
}

static void apply(Pose *pose, const Channel *channel, float seconds) {
    const Model *model = pose->model;
    Moment m = moment_of(model, channel, seconds);
    Trs *local = &pose->locals.items[channel->node];
    if (channel->target == MOVES_WEIGHTS)
        sample(model, channel, m, pose->weights.items + pose->first_weights.items[channel->node]);
    else if (channel->target == MOVES_ROTATION)
        local->rotation = sample_rotation(model, channel, m);
    else
        *(channel->target == MOVES_SCALE ? &local->scale : &local->position) =
            sample_vector(model, channel, m);
}

bool pose_begin(Pose *pose, const Model *model) {
    size_t count = model->nodes.count;
    pose->model = model;
    pose->weights.count = 0;
    if (!ARRAY_RESERVE(pose->locals, count) || !ARRAY_RESERVE(pose->matrices, count) ||
        !ARRAY_RESERVE(pose->first_weights, count) || !ARRAY_RESERVE(pose->weights, 1))
        return false;
    for (size_t i = 0; i < count; i++) {
        const ModelNode *node = &model->nodes.items[i];
        pose->locals.items[i] = node->rest;
        pose->first_weights.items[i] = node->is_instance ? pose->first_weights.items[node->parent]
                                                         : (uint32_t)pose->weights.count;
        for (uint32_t w = 0; !node->is_instance && w < node->weights.count; w++)
            if (!ARRAY_PUSH(pose->weights, model->numbers.items[node->weights.first + w]))
                return false;
    }
    return true;
}

void pose_play(Pose *pose, const Animation *animation, float seconds) {
    for (uint32_t i = 0; i < animation->channels.count; i++)
        apply(pose, &pose->model->channels.items[animation->channels.first + i], seconds);
}

void pose_finish(Pose *pose) {
    const Model *model = pose->model;
    for (size_t i = 0; i < model->nodes.count; i++) {
        const ModelNode *node = &model->nodes.items[i];
        const Trs *trs = &pose->locals.items[i];
        Matrix local = node->has_matrix
                           ? node->matrix
                           : placement_by_quaternion(trs->position, trs->rotation, trs->scale);
        pose->matrices.items[i] =
            node->parent == NO_ROW ? local : multiply(&pose->matrices.items[node->parent], &local);
    }
}

void pose_free(Pose *pose) {
    free(pose->locals.items);
    free(pose->matrices.items);
    free(pose->weights.items);
    free(pose->first_weights.items);
    free(pose->bones.items);
    free(pose->deformed.items);
}

static void morph(Pose *pose, size_t node, const ModelMesh *mesh) {
    const float *weights = pose->weights.items + pose->first_weights.items[node];
    uint32_t weight_count = pose->model->nodes.items[node].weights.count;
    for (size_t target = 0; target < mesh->morph_targets && target < weight_count; target++) {
        const MorphDelta *deltas =
            pose->model->deltas.items + mesh->first_delta + target * mesh->vertices.count;
        for (uint32_t v = 0; weights[target] != 0 && v < mesh->vertices.count; v++) {
            pose->deformed.items[v].position += vec_of(deltas[v].position) * weights[target];
            pose->deformed.items[v].normal += vec_of(deltas[v].normal) * weights[target];
        }
    }
}

static void skin(Pose *pose, const ModelMesh *mesh) {
    const Model *model = pose->model;
    for (uint32_t i = 0; i < mesh->bones.count; i++) {
        const Bone *bone = &model->bones.items[mesh->bones.first + i];
        pose->bones.items[i] = multiply(&pose->matrices.items[bone->node], &bone->from_mesh);
    }
    for (uint32_t v = 0; v < mesh->vertices.count; v++) {
        const Influence *influence = &model->influences.items[mesh->first_influence + v];
        Deformed from = pose->deformed.items[v], sum = {0};
        for (int i = 0; i < INFLUENCES && influence->weights[i] != 0; i++) {
            const Matrix *bone = &pose->bones.items[influence->bones[i]];
            sum.position += transform_point(bone, from.position) * influence->weights[i];
            sum.normal += transform_direction(bone, from.normal) * influence->weights[i];
        }
        pose->deformed.items[v] = influence->weights[0] != 0 ? sum : from;
    }
}

bool pose_mesh(Pose *pose, size_t node, uint32_t n, PosedMesh *out) {
    const Model *model = pose->model;
    const ModelMesh *mesh = node_mesh(model, &model->nodes.items[node], n);
    *out = (PosedMesh){.mesh = mesh,
                       .vertices = model->vertices.items + mesh->vertices.first,
                       .indices = model->indices.items + mesh->indices.first,
                       .to_model = mesh->bones.count ? IDENTITY : pose->matrices.items[node],
                       .box = mesh->box};
    if (!mesh->bones.count && !mesh->morph_targets)
        return true;
    if (!ARRAY_RESERVE(pose->deformed, mesh->vertices.count) ||
        !ARRAY_RESERVE(pose->bones, mesh->bones.count))
        return false;
    Deformed *deformed = pose->deformed.items;
    for (uint32_t v = 0; v < mesh->vertices.count; v++)
        deformed[v] = (Deformed){posed_position(out, v), posed_normal(out, v)};
    morph(pose, node, mesh);
    if (mesh->bones.count)
        skin(pose, mesh);
    out->box = EMPTY_BOX;
    for (uint32_t v = 0; v < mesh->vertices.count; v++) {
        deformed[v].normal = normalized(deformed[v].normal);
        box_add(&out->box, deformed[v].position);
    }
    out->deformed = deformed;
    return true;
}
