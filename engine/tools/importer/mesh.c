#include "engine/tools/importer/mesh.h"

#include "engine/input/limits.h"

#include <stdlib.h>

/* Where one of the model's vertices comes from. */
typedef struct {
    uint32_t corner : 31; /* the first to use it */
    uint32_t is_flat : 1; /* it has that triangle's normal, and so no other uses it */
} Origin;

typedef ARRAY(Origin) Origins;

void need_room_for_triangles(const Builder *b, size_t count) {
    if (b->model.triangles + count > LIMIT_TRIANGLES)
        fail_as(ERROR_TOO_LARGE, "the model has over the limit of %d triangles", LIMIT_TRIANGLES);
}

static void store(float out[3], Vec v) {
    for (int i = 0; i < 3; i++)
        out[i] = v[i];
}

/* Exporters leave NaN in the normals of degenerate faces. */
static Vec unit_normal(Vec normal) {
    return isfinite(dot(normal, normal)) ? normalized(normal) : (Vec){0};
}

static Vec morphed(const Column *base, const Column *target, uint32_t vertex) {
    return column_at(base, vertex, (Vec){0}) + column_at(target, vertex, (Vec){0});
}

/* The target may be NULL. */
static Vec position_at(const SourceMesh *s, const MorphTarget *target, size_t corner) {
    const uint32_t vertex = s->corners.items[corner];
    const Vec at = target ? morphed(&s->positions, &target->positions, vertex)
                          : column_at(&s->positions, vertex, (Vec){0});
    if (!is_model_number(at[0]) || !is_model_number(at[1]) || !is_model_number(at[2]))
        fail("%s: vertex %u has a number that is " NOT_A_MODEL_NUMBER, s->place, vertex);
    return at;
}

static Vec normal_at(const SourceMesh *s, const MorphTarget *target, Origin origin) {
    const uint32_t vertex = s->corners.items[origin.corner];
    if (!origin.is_flat)
        return unit_normal(target ? morphed(&s->normals, &target->normals, vertex)
                                  : column_at(&s->normals, vertex, (Vec){0}));
    const size_t first = (size_t)origin.corner / 3 * 3;
    const Vec a = position_at(s, target, first);
    return unit_normal(
        cross(position_at(s, target, first + 1) - a, position_at(s, target, first + 2) - a));
}

static void store_uv(float out[2], const SourceMesh *s, const Coat *coat, uint32_t vertex) {
    const Column *uvs = coat->material.is_glow ? &s->glow_uvs : &s->base_uvs;
    const Vec uv = column_at(uvs, vertex, (Vec){0});
    for (int i = 0; uvs->width && i < 2; i++) {
        const float *row = coat->uv_matrix[i], value = row[0] * uv[0] + row[1] * uv[1] + row[2];
        if (is_model_number(value))
            out[i] = value;
        else
            warn("%s: a UV that is " NOT_A_MODEL_NUMBER " is taken as 0", s->place);
    }
}

/* Vertices are put in the order of their first use, so that drawing reads memory straight through.
 */
static Origins add_vertices(Model *model, const SourceMesh *s, const Coat *coat) {
    Origins origins = {0};
    uint32_t *numbers = allocate(s->positions.count, sizeof *numbers); /* one more than ours */
    const uint32_t plain = baked_color(coat, (Vec){1, 1, 1, 1});
    need_memory(ARRAY_RESERVE(model->indices, s->corners.count));
    for (uint32_t corner = 0; corner < s->corners.count; corner++) {
        const uint32_t from = s->corners.items[corner];
        if (numbers[from]) {
            model->indices.items[model->indices.count++] = numbers[from] - 1;
            continue;
        }
        Origin origin = {corner};
        const Vec normal = normal_at(s, NULL, origin);
        origin.is_flat = coat->material.lit && dot(normal, normal) == 0;
        ModelVertex vertex = {
            .color = s->colors.width
                         ? baked_color(coat, column_at(&s->colors, from, (Vec){1, 1, 1, 1}))
                         : plain};
        store(vertex.position, position_at(s, NULL, corner));
        store(vertex.normal, origin.is_flat ? normal_at(s, NULL, origin) : normal);
        store_uv(vertex.uv, s, coat, from);
        model->indices.items[model->indices.count++] = (uint32_t)origins.count;
        need_memory(ARRAY_PUSH(model->vertices, vertex) && ARRAY_PUSH(origins, origin));
        numbers[from] = origin.is_flat ? 0 : (uint32_t)origins.count;
    }
    free(numbers);
    return origins;
}

static void add_deltas(Model *model, const SourceMesh *s, const MorphTarget *target,
                       const ModelVertex *vertices, const Origins *origins) {
    for (size_t v = 0; v < origins->count; v++) {
        const Origin origin = origins->items[v];
        MorphDelta delta;
        store(delta.position, position_at(s, target, origin.corner) - vec_of(vertices[v].position));
        store(delta.normal, normal_at(s, target, origin) - vec_of(vertices[v].normal));
        need_memory(ARRAY_PUSH(model->deltas, delta));
    }
}

void add_weight(Influence *influence, uint32_t bone, float weight) {
    for (int i = 0; i < INFLUENCES && weight > 0 && is_model_number(weight); i++) {
        if (weight < influence->weights[i] ||
            (weight == influence->weights[i] && bone >= influence->bones[i]))
            continue;
        const uint32_t lighter_bone = influence->bones[i];
        const float lighter = influence->weights[i];
        influence->bones[i] = bone;
        influence->weights[i] = weight;
        bone = lighter_bone;
        weight = lighter;
    }
}

static void add_influences(Model *model, const SourceMesh *s, const Origins *origins) {
    for (size_t v = 0; v < origins->count; v++) {
        const uint32_t vertex = s->corners.items[origins->items[v].corner];
        Influence influence = {0};
        s->weigh(s->skin, vertex, &influence);
        float *weights = influence.weights, sum = weights[0] + weights[1] + weights[2] + weights[3];
        for (int i = 0; sum > 0 && i < INFLUENCES; i++) {
            weights[i] /= sum;
            if (influence.bones[i] >= s->bones.count)
                fail("%s: vertex %u follows joint %u, and its skin has only %u", s->place, vertex,
                     influence.bones[i], s->bones.count);
        }
        need_memory(ARRAY_PUSH(model->influences, influence));
    }
}

static void add_coated(Model *model, const SourceMesh *s, const Coat *coat, MeshRows *rows) {
    ModelMesh mesh = {.vertices.first = (uint32_t)model->vertices.count,
                      .indices = {(uint32_t)model->indices.count, (uint32_t)s->corners.count},
                      .bones = s->bones,
                      .first_influence = (uint32_t)model->influences.count,
                      .first_delta = (uint32_t)model->deltas.count,
                      .morph_targets = s->target_count,
                      .material = coat->row};
    const Origins origins = add_vertices(model, s, coat);
    mesh.vertices.count = (uint32_t)origins.count;
    for (uint32_t t = 0; t < s->target_count; t++)
        add_deltas(model, s, &s->targets[t], model->vertices.items + mesh.vertices.first, &origins);
    if (s->bones.count)
        add_influences(model, s, &origins);
    need_memory(ARRAY_PUSH(*rows, (uint32_t)model->meshes.count) &&
                ARRAY_PUSH(model->meshes, mesh));
    free(origins.items);
}

void add_mesh(Builder *b, const SourceMesh *source, const Look *look, MeshRows *rows) {
    if (source->corners.count == 0)
        return;
    need_room_for_triangles(b, source->corners.count / 3);
    b->model.triangles += source->corners.count / 3;
    if (look->base.material.picture != NO_ROW && !source->base_uvs.width)
        warn("%s has a texture but no UVs, so it shows one texel", source->place);
    /* What is sent later is drawn earlier. */
    if (look_glows(look))
        add_coated(&b->model, source, &look->glow, rows);
    add_coated(&b->model, source, &look->base, rows);
}
