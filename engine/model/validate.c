/* The importer runs other people's code on other people's files, so nothing it says is trusted. */
#include "engine/model/model.h"

static bool fits(Slice slice, size_t count) {
    return (size_t)slice.first + slice.count <= count;
}

bool are_model_numbers(const void *floats, size_t count) {
    for (size_t i = 0; i < count; i++) {
        float value;
        memcpy(&value, (const char *)floats + i * sizeof value, sizeof value);
        if (!is_model_number(value))
            return false;
    }
    return true;
}

static bool are_indices(const Model *model, Slice slice, size_t limit) {
    bool valid = fits(slice, model->indices.count);
    for (uint32_t i = 0; valid && i < slice.count; i++)
        valid = model->indices.items[slice.first + i] < limit;
    return valid;
}

static bool is_node(const Model *model, size_t i) {
    const ModelNode *node = &model->nodes.items[i];
    return node->parent >= NO_ROW && node->parent < (int64_t)i && node->name < model->text.count &&
           are_model_numbers(&node->rest, 12) && are_model_numbers(&node->matrix, 16) &&
           are_indices(model, node->meshes, model->meshes.count) &&
           fits(node->weights, model->numbers.count) &&
           (!node->is_instance ||
            (node->parent != NO_ROW &&
             node->weights.count == model->nodes.items[node->parent].weights.count));
}

static bool is_skin(const Model *model, const ModelMesh *mesh) {
    bool valid =
        fits(mesh->bones, model->bones.count) &&
        fits((Slice){mesh->first_influence, mesh->vertices.count}, model->influences.count);
    for (uint32_t v = 0; valid && v < mesh->vertices.count; v++) {
        const Influence *influence = &model->influences.items[mesh->first_influence + v];
        valid = are_model_numbers(influence->weights, INFLUENCES);
        for (int i = 0; i < INFLUENCES; i++)
            valid &= influence->bones[i] < mesh->bones.count;
    }
    return valid;
}

static bool is_mesh(const Model *model, size_t i) {
    const ModelMesh *mesh = &model->meshes.items[i];
    return fits(mesh->vertices, model->vertices.count) && mesh->indices.count % 3 == 0 &&
           are_indices(model, mesh->indices, mesh->vertices.count) &&
           mesh->material < model->materials.count &&
           (!mesh->bones.count || is_skin(model, mesh)) &&
           mesh->first_delta + (uint64_t)mesh->morph_targets * mesh->vertices.count <=
               model->deltas.count;
}

static bool is_vertex(const Model *model, size_t i) {
    const ModelVertex *v = &model->vertices.items[i];
    return are_model_numbers(v->position, 3) && are_model_numbers(v->normal, 3) &&
           are_model_numbers(v->uv, 2);
}

static bool is_bone(const Model *model, size_t i) {
    const Bone *bone = &model->bones.items[i];
    return bone->node < model->nodes.count && are_model_numbers(&bone->from_mesh, 16);
}

static bool is_material(const Model *model, size_t i) {
    const Material *m = &model->materials.items[i];
    return m->picture >= NO_ROW && m->picture < (int64_t)model->pictures.count &&
           m->opacity_picture >= NO_ROW && m->opacity_picture < (int64_t)model->pictures.count &&
           m->wrap[0] <= WRAP_MIRROR && m->wrap[1] <= WRAP_MIRROR && m->filter <= FILTER_LINEAR &&
           m->min_filter <= FILTER_LINEAR && m->mip <= MIP_LINEAR &&
           m->alpha_mode <= ALPHA_BY_TEXTURE && m->cutoff >= 0 && m->cutoff <= 255 &&
           m->sides <= SIDES_EACH;
}

static bool is_picture(const Model *model, size_t i) {
    const Picture *picture = &model->pictures.items[i];
    return picture->name < model->text.count && fits(picture->content, model->text.count);
}

static bool is_animation(const Model *model, size_t i) {
    const Animation *a = &model->animations.items[i];
    return a->name < model->text.count && are_model_numbers(&a->seconds, 1) && a->seconds >= 0 &&
           fits(a->channels, model->channels.count);
}

static bool is_channel(const Model *model, size_t i) {
    const Channel *c = &model->channels.items[i];
    return c->node < model->nodes.count && c->target <= MOVES_WEIGHTS && c->shape <= KEYS_CUBIC &&
           c->times.count > 0 && fits(c->times, model->numbers.count) &&
           fits(c->values, model->numbers.count) && c->values.count == channel_numbers(model, c);
}

static bool is_camera(const Model *model, size_t i) {
    const ModelCamera *c = &model->cameras.items[i];
    return c->name < model->text.count && c->node < model->nodes.count && c->y_fov > 0 &&
           c->y_fov < PI_FLOAT && c->aspect >= 0 && are_model_numbers(&c->aspect, 1);
}

static bool all(const Model *model, size_t count, bool (*is_valid)(const Model *, size_t)) {
    for (size_t i = 0; i < count; i++)
        if (!is_valid(model, i))
            return false;
    return true;
}

bool model_is_valid(const Model *m) {
    return m->text.count > 0 && m->text.items[m->text.count - 1] == 0 &&
           are_model_numbers(m->numbers.items, m->numbers.count) &&
           are_model_numbers(m->deltas.items, 6 * m->deltas.count) &&
           all(m, m->nodes.count, is_node) && all(m, m->meshes.count, is_mesh) &&
           all(m, m->vertices.count, is_vertex) && all(m, m->bones.count, is_bone) &&
           all(m, m->materials.count, is_material) && all(m, m->pictures.count, is_picture) &&
           all(m, m->animations.count, is_animation) && all(m, m->channels.count, is_channel) &&
           all(m, m->cameras.count, is_camera);
}
