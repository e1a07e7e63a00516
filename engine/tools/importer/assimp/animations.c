#include "engine/tools/importer/assimp/assimp.h"

#include <assimp/cimport.h>

static void push(Model *model, const float *numbers, size_t count, const char *what) {
    assimp_check_numbers(numbers, count, what);
    for (size_t i = 0; i < count; i++)
        need_memory(ARRAY_PUSH(model->numbers, numbers[i]));
}

static Vec vector_of(struct aiVector3D v) {
    return (Vec){v.x, v.y, v.z};
}

static Vec rotation_of(struct aiQuaternion q) {
    return quaternion_normalized((Vec){q.x, q.y, q.z, q.w});
}

/* Keys replace the parts of a transform, so a node that has any must be at rest in parts. */
static void take_apart(ModelNode *node) {
    const Vec *c = node->matrix.columns;
    const struct aiMatrix4x4 m = {c[0][0], c[1][0], c[2][0], c[3][0], c[0][1], c[1][1],
                                  c[2][1], c[3][1], c[0][2], c[1][2], c[2][2], c[3][2],
                                  0,       0,       0,       1};
    struct aiVector3D scale, position;
    struct aiQuaternion rotation;
    aiDecomposeMatrix(&m, &scale, &rotation, &position);
    node->rest = (Trs){vector_of(position), rotation_of(rotation), vector_of(scale)};
    node->has_matrix = false;
}

static void add_channel(Model *model, const struct aiNodeAnim *keys, Channel channel, double rate) {
    const struct aiVectorKey *vectors =
        channel.target == MOVES_SCALE ? keys->mScalingKeys : keys->mPositionKeys;
    const bool turns = channel.target == MOVES_ROTATION;
    const uint32_t count = turns                           ? keys->mNumRotationKeys
                           : channel.target == MOVES_SCALE ? keys->mNumScalingKeys
                                                           : keys->mNumPositionKeys;
    channel.times = (Slice){(uint32_t)model->numbers.count, count};
    channel.values = (Slice){channel.times.first + count, count * channel_width(model, &channel)};
    for (uint32_t k = 0; k < count; k++) {
        const double ticks = turns ? keys->mRotationKeys[k].mTime : vectors[k].mTime;
        push(model, &(float){(float)(ticks / rate)}, 1, keys->mNodeName.data);
    }
    for (uint32_t k = 0; k < count; k++) {
        const Vec v =
            turns ? rotation_of(keys->mRotationKeys[k].mValue) : vector_of(vectors[k].mValue);
        push(model, (float[]){v[0], v[1], v[2], v[3]}, turns ? 4 : 3, keys->mNodeName.data);
    }
    need_memory(count == 0 || ARRAY_PUSH(model->channels, channel));
}

void assimp_add_animations(const Assimp *a) {
    enum { USUAL_RATE = 25 };
    Model *model = &a->b->model;
    for (unsigned i = 0; i < a->scene->mNumAnimations; i++) {
        const struct aiAnimation *animation = a->scene->mAnimations[i];
        const double rate =
            animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : USUAL_RATE;
        const size_t first = model->channels.count;
        for (unsigned c = 0; c < animation->mNumChannels; c++) {
            const struct aiNodeAnim *keys = animation->mChannels[c];
            const json_t *row = json_object_get(a->nodes, keys->mNodeName.data);
            const uint32_t node = (uint32_t)json_integer_value(row);
            if (row && model->nodes.items[node].has_matrix)
                take_apart(&model->nodes.items[node]);
            for (ChannelTarget target = 0; row && target <= MOVES_SCALE; target++)
                add_channel(model, keys, (Channel){node, target, KEYS_LINEAR}, rate);
        }
        if (model->channels.count > first)
            add_animation(a->b, animation->mName.data, first);
    }
}
